package bfs

import (
	"bufio"
	"fmt"
	"io"
	"math"

	"clsuite/datasets"
	"clsuite/harness"
)

func read(c *harness.Case) (in input, err error) {
	folder := c.Folder()
	if in.graph, err = readGraph(folder.Inputs[0]); err == nil && folder.Output != "" {
		in.stored, err = readDistances(folder.Output, in.size())
	}
	return in, err
}

// numbers reads whole numbers. After the first error it reads no more, and keeps that error.
type numbers struct {
	*datasets.Text
	err error
}

func (r *numbers) next(what string, least, most int) int {
	if r.err != nil {
		return 0
	}
	value, err := r.NextInt(what)
	if r.err = err; err == nil && (value < least || value > most) {
		r.err = r.Errorf("%s is %d, and must be from %d to %d", what, value, least, most)
	}
	return value
}

// pairs reads the length of a list of pairs.
func (r *numbers) pairs(what string, least, most int) int {
	count := r.next("the number of "+what, least, most)
	if r.err == nil {
		r.err = r.Claim(count, 2, what)
	}
	return count
}

func (r *numbers) finish() error {
	if r.err != nil {
		return r.err
	}
	return r.End()
}

func readGraph(path string) (graph, error) {
	text, err := datasets.OpenText(path)
	if err != nil {
		return graph{}, err
	}
	defer text.Close()
	r := numbers{Text: text}

	var g graph
	n := r.pairs("nodes", 1, maxNodes)
	for r.err == nil && g.size() < n {
		g.nodes = append(g.nodes, uint32(r.next("a node's first edge", 0, math.MaxInt32)), uint32(r.next("a node's degree", 0, math.MaxInt32)))
	}
	g.source = r.next("the source", 0, n-1)
	edges := r.pairs("edges", 0, math.MaxInt32)
	for r.err == nil && len(g.targets) < edges {
		g.targets = append(g.targets, uint32(r.next("an edge's target", 0, n-1)))
		r.next("an edge's weight", math.MinInt, math.MaxInt)
	}
	if err := r.finish(); err != nil {
		return graph{}, err
	}
	if err := g.validate(); err != nil {
		return graph{}, fmt.Errorf("%s: %w", path, err)
	}
	return g, nil
}

func (g graph) validate() error {
	total := 0
	for node := range g.size() {
		first, degree := int(g.nodes[2*node]), int(g.nodes[2*node+1])
		if first+degree > len(g.targets) {
			return fmt.Errorf("node %d has %d edges from number %d on, but the file has %d", node, degree, first, len(g.targets))
		}
		total += degree
	}
	// Nodes that shared their edges could make a search take n times as long as the file is.
	if total > len(g.targets) {
		return fmt.Errorf("the degrees add up to %d, but the file has %d edges", total, len(g.targets))
	}
	return nil
}

func readDistances(path string, n int) ([]int32, error) {
	text, err := datasets.OpenText(path)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	r := numbers{Text: text}

	distances := make([]int32, n)
	r.next("the number of nodes", n, n)
	for node := range distances {
		r.next("the next node", node, node)
		distances[node] = int32(r.next("a distance", 0, unreached))
	}
	return distances, r.finish()
}

func writeDistances(w io.Writer, distances []int32) error {
	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriter(w)
	_, _ = fmt.Fprintln(out, len(distances))
	for node, distance := range distances {
		_, _ = fmt.Fprintln(out, node, distance)
	}
	return out.Flush()
}
