package bfs

import (
	"slices"

	"clsuite/harness/verify"
)

func (in input) check(want []int32) func(got []int32) verify.Result {
	return func(got []int32) verify.Result {
		result := verify.Exact(got, want)
		if in.stored == nil {
			return result
		}
		return result.And("the dataset's output", verify.Exact(got, in.stored))
	}
}

// reference returns each node's distance from the source.
func (g graph) reference() []int32 {
	distances := slices.Repeat([]int32{unreached}, g.size())
	distances[g.source] = 0
	for queue := []int{g.source}; len(queue) > 0; queue = queue[1:] {
		for _, neighbour := range g.neighbours(queue[0]) {
			if distances[neighbour] == unreached {
				distances[neighbour] = distances[queue[0]] + 1
				queue = append(queue, int(neighbour))
			}
		}
	}
	return distances
}

// reached counts the nodes and the edges that a search must look at.
func (g graph) reached(distances []int32) (nodes, edges int) {
	for node, distance := range distances {
		if distance != unreached {
			nodes, edges = nodes+1, edges+len(g.neighbours(node))
		}
	}
	return nodes, edges
}
