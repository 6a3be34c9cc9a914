package bfs

import (
	"slices"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

// The edges are 0→2, 1→0, 1→1 and 3→0, and the source is 1.
const (
	graphText     = "4\n0 1\n1 2\n3 0\n3 1\n\n1\n\n4\n2 9\n0 9\n1 9\n0 9\n"
	distancesText = "4\n0 1\n1 0\n2 2\n3 2147483647\n"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := []int32{1, 0, 2, unreached}
	for how, text := range suitetest.Resaved(graphText) {
		if g, err := readGraph(suitetest.File(t, "graph.dat", text)); err != nil || !slices.Equal(g.reference(), want) {
			t.Errorf("%s: got %v, %v", how, g, err)
		}
	}
	for how, text := range suitetest.Resaved(distancesText) {
		if got, err := readDistances(suitetest.File(t, "bfs.out", text), 4); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", how, got, err)
		}
	}
}

var badGraphs = map[string]string{
	"":                       "ends before the number of nodes",
	"0 0 0":                  "the number of nodes is 0",
	"200000000\n0 0":         "claims 200000000 nodes",
	"1\n0 0\n0\n2000000000":  "claims 2000000000 edges",
	"1\n0 -1\n0\n0":          ":2: a node's degree is -1",
	"1\n0 0\n1\n0":           "the source is 1",
	"1\n0 1\n0\n1\n1 5":      ":5: an edge's target is 1",
	"1\n0 1\n0\n1\n0,5":      "not a whole number",
	"1\n0 1\n0\n1\n0":        "ends before an edge's weight",
	"1\n1 1\n0\n1\n0 5":      "node 0 has 1 edges from number 1 on",
	"2\n0 1\n0 1\n0\n1\n0 5": "the degrees add up to 2",
	"1\n0 1\n0\n1\n0 5\n0 5": "follows the end",
}

func TestBadGraphsAreRefused(t *testing.T) {
	for text, cause := range badGraphs {
		_, err := readGraph(suitetest.File(t, "graph.dat", text))
		suitetest.Mentions(t, err, "graph.dat", cause)
	}
}

func TestBadDistancesAreRefused(t *testing.T) {
	for text, cause := range map[string]string{
		"3\n0 0\n1 1\n2 2":   "the number of nodes is 3",
		"2\n1 0\n0 1":        "the next node is 1",
		"2\n0 0":             "ends before",
		"2\n0 0\n1 -1":       "a distance is -1",
		"2\n0 0\n1 1\nthere": "follows the end",
	} {
		_, err := readDistances(suitetest.File(t, "bfs.out", text), 2)
		suitetest.Mentions(t, err, "bfs.out", cause)
	}
}

func FuzzGraph(f *testing.F) {
	f.Add(graphText)
	for text := range badGraphs {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, err := readGraph(suitetest.File(t, "graph.dat", text))
		if err != nil {
			suitetest.Mentions(t, err, "graph.dat")
		} else if _, edges := g.reached(g.reference()); edges > len(g.targets) {
			t.Errorf("the search follows %d of %d edges", edges, len(g.targets))
		}
	})
}

func FuzzDistances(f *testing.F) {
	f.Add(distancesText)
	f.Fuzz(func(t *testing.T, text string) {
		distances, err := readDistances(suitetest.File(t, "bfs.out", text), 4)
		if err != nil {
			suitetest.Mentions(t, err, "bfs.out")
		} else if slices.Min(distances) < 0 {
			t.Errorf("got %v", distances)
		}
	})
}
