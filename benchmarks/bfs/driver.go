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
	maxNodes  = 1 << 28
	unreached = math.MaxInt32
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
	if c.SecondInput() {
		in = input{graph: in.redrawn(c.Seed(numberSeed))}
	}
	if len(in.targets) == 0 {
		in.targets = []uint32{0} // OpenCL has no empty buffers
	}

	distances := harness.Output[int32](c, "distances", in.size())
	search(c, in.graph, distances)
	c.Save("bfs.out", func(w io.Writer) error { return writeDistances(w, distances.Result()) })
	c.AfterBuild(func() {
		want := harness.Cached(c, "distances", in.reference)()
		distances.Expect(in.check(want))
		nodes, edges := in.reached(want)
		c.Work(harness.Work{Bytes: 4*in.size() + 8*nodes + 4*edges, Items: edges})
	})
	return nil
}
