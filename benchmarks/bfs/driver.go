// Package bfs finds, by breadth-first search, how many edges lead from one source to each node of
// a directed graph.
package bfs

import (
	"fmt"
	"io"
	"math"

	"clsuite/harness"
)

const (
	maxNodes       = 1 << 28
	unreached      = math.MaxInt32
	startGroupSize = 256
)

// A graph is in Parboil's layout: nodes holds each node's first edge and its number of edges, and
// targets holds where each edge leads.
type graph struct {
	nodes, targets []uint32
	source         int
}

func (g graph) size() int { return len(g.nodes) / 2 }

func (g graph) neighbours(node int) []uint32 { return g.targets[g.nodes[2*node]:][:g.nodes[2*node+1]] }

type input struct {
	graph
	// stored is the folder's own output, if it has one for this source.
	stored []int32
}

// Drive declares one case.
func Drive(c *harness.Case) error {
	load := generate
	if c.Folder() != nil {
		load = read
	}
	in, err := load(c)
	if err != nil {
		return err
	}
	source := c.Int("source")
	if source < -1 || source >= in.size() {
		return fmt.Errorf("parameter source is %d, and must be from 0 to %d, or -1 for the graph's own", source, in.size()-1)
	}
	if source != -1 && source != in.source {
		in.source, in.stored = source, nil
	}
	if len(in.targets) == 0 {
		in.targets = []uint32{0} // OpenCL has no empty buffers
	}

	distances := harness.Output[int32](c, "distances", in.size())
	search(c, in.graph, distances)
	want := harness.Cached(c, "distances", in.reference)()
	distances.Expect(in.check(want))
	c.Save("bfs.out", func(w io.Writer) error { return writeDistances(w, distances.Result()) })

	nodes, edges := in.reached(want)
	c.Work(harness.Work{Bytes: 4*in.size() + 8*nodes + 4*edges, Items: edges})
	return nil
}

// search declares the launches. search.cl explains the queues and the counters.
func search(c *harness.Case, g graph, distances *harness.Buffer[int32]) {
	n := g.size()
	nodes := harness.InputFrom(c, "nodes", g.nodes)
	targets := harness.InputFrom(c, "targets", g.targets)
	source := harness.InputFrom(c, "source", []uint32{uint32(g.source)})
	// cpu.cl writes one place past the last node that it queues.
	queues := []*harness.Buffer[uint32]{harness.Scratch[uint32](c, "even_queue", n+1), harness.Scratch[uint32](c, "odd_queue", n)}
	counters := harness.Scratch[uint32](c, "counters", 3)

	size := c.GroupSize("WGS")
	wide := harness.Groups(min(c.DefinedSize("GROUPS_PER_UNIT")*c.Device().ComputeUnits, harness.CeilDiv(n, size)), size)
	narrow := narrowGroupSize(c)
	levels := c.DefinedSize("LEVELS")

	everyNode := harness.Cover(n, min(startGroupSize, c.Device().MaxGroupSize))
	c.Launch("start", everyNode, source, uint32(n), distances, queues[0], counters)
	c.Loop(counters, harness.CeilDiv(n, levels), func(int) {
		if narrow > 0 {
			c.Launch("search_narrow", harness.Groups(1, narrow), nodes, targets, distances, queues[0], counters)
		}
		for turn := range levels {
			c.Launch("expand", wide, nodes, targets, distances, queues[turn%2], queues[1-turn%2], counters, uint32(turn))
		}
	})
}

// narrowGroupSize returns how many work-items search narrow frontiers, or 0 if the variant has no
// kernel for that.
func narrowGroupSize(c *harness.Case) int {
	switch c.Variant() {
	case "cpu":
		return 1
	case "gpu":
		const counterBytes = 64
		free := c.Device().LocalMemory - counterBytes
		free -= 2 * 8 * c.Fit("NARROW", free/(2*8))
		c.Fit("RECENT", free/4)
		return c.GroupSize("NARROW_WGS")
	}
	return 0
}
