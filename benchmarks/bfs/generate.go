package bfs

import (
	"math"

	"clsuite/datasets"
	"clsuite/harness"
)

const (
	linkSeed datasets.Seed = iota + 830
	degreeSeed
	targetSeed
	numberSeed
)

// A shape appends a node's neighbours to targets.
type shape func(targets []uint32, node int) []uint32

func generate(c *harness.Case) (input, error) {
	n := c.SizeUpTo("n", maxNodes)
	source := n / 3
	var neighbours shape
	switch c.Text("graph") {
	case "streets":
		neighbours = lattice(n, true)
	case "grid":
		neighbours, source = lattice(n, false), 0
	case "random":
		neighbours = random(n)
	case "web":
		neighbours = web(n)
	default:
		neighbours, source = hubs(n), 0
	}
	g := graph{nodes: make([]uint32, 2*n), source: source}
	c.Generate(func() { g = neighbours.graph(n, source) })
	return input{graph: g}, nil
}

func (neighbours shape) graph(n, source int) graph {
	g := graph{nodes: make([]uint32, 0, 2*n), source: source}
	for node := range n {
		first := len(g.targets)
		g.targets = neighbours(g.targets, node)
		g.nodes = append(g.nodes, uint32(first), uint32(len(g.targets)-first))
	}
	return g
}

// lattice sets the nodes in the rows of a square, and links each to those beside it. As streets,
// some links are missing and some are one-way, which leaves a few nodes out of reach.
func lattice(n int, streets bool) shape {
	const percentMissing, percentEachWay = 20, 4
	side := int(math.Ceil(math.Sqrt(float64(n))))
	passable := func(from, to int) bool {
		if !streets {
			return true
		}
		// The sum tells the two links of the lower node apart.
		draw := linkSeed.Below(min(from, to)<<32+from+to, 100) - percentMissing
		return draw >= 2*percentEachWay || draw >= 0 && (draw < percentEachWay) == (from < to)
	}
	return func(targets []uint32, node int) []uint32 {
		for _, to := range [...]int{node - side, node - 1, node + 1, node + side} {
			beside := to >= 0 && to < n && (to/side == node/side || to%side == node%side)
			if beside && passable(node, to) {
				targets = append(targets, uint32(to))
			}
		}
		return targets
	}
}

// random links each node to about six others anywhere, which gives few levels and wide frontiers.
func random(n int) shape {
	const leastDegree, degrees = 2, 9
	return func(targets []uint32, node int) []uint32 {
		for range leastDegree + degreeSeed.Below(node, degrees) {
			targets = append(targets, uint32(targetSeed.Below(len(targets), n)))
		}
		return targets
	}
}

// web is like random, but its degrees follow a power law. So its hubs lie in wide frontiers.
func web(n int) shape {
	const finest, scale = 1 << 20, 1.25
	return func(targets []uint32, node int) []uint32 {
		// The mean of u^-¾, for u uniform in (0, 1], is 4. Square roots are the same on every machine.
		root := math.Sqrt(finest / float64(1+degreeSeed.Below(node, finest)))
		for range 1 + int(scale*root*math.Sqrt(root)) {
			targets = append(targets, uint32(targetSeed.Below(len(targets), n)))
		}
		return targets
	}
}

// hubs is a chain of bursts: a path leads to a hub, whose many spokes all lead to the next path.
// So the frontier swings between one node and thousands.
func hubs(n int) shape {
	const path, period = 20, 4500
	return func(targets []uint32, node int) []uint32 {
		nextPath := node - node%period + period
		first, end := node+1, node+2
		switch {
		case node%period == path:
			end = nextPath
		case node%period > path:
			first, end = nextPath, nextPath+1
		}
		for to := first; to < min(end, n); to++ {
			targets = append(targets, uint32(to))
		}
		return targets
	}
}
