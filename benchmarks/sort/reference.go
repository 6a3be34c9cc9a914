package sort

import (
	"clsuite/datasets"
	"clsuite/harness/verify"
)

// The check sorts nothing. Each value names the place of its pair in the input. If those places
// exist, and the pairs (input key, place) rise strictly, then no pair is there twice, so none is
// lost, and the order is the one that a stable sort gives.

// keysOf returns the key that came with each value, or 0 for a value that no pair has.
func keysOf(values, inputKeys []uint32) []uint32 {
	keys := make([]uint32, len(values))
	datasets.Parallel(len(values), func(start, end int) {
		for i := start; i < end; i++ {
			if origin := originOf(values[i]); origin < len(inputKeys) {
				keys[i] = inputKeys[origin]
			}
		}
	})
	return keys
}

// checkOrder requires values to be those of a stable sort. keys are the ones that came with them.
func checkOrder(values, keys []uint32) verify.Result {
	var result verify.Result
	faults := 0
	for i := range values {
		if fault := faultAt(i, values, keys); fault != "" {
			if faults++; faults == 1 {
				result = verify.Fail("[%d] got %d, %s", i, values[i], fault)
			}
		}
	}
	result.Elements, result.Mismatches = len(values), faults
	return result
}

func faultAt(i int, values, keys []uint32) string {
	switch {
	case originOf(values[i]) >= len(values):
		return "which no pair of the input has"
	case i == 0 || keys[i-1] < keys[i]:
		return ""
	case keys[i-1] > keys[i]:
		return "whose key is less than the one before"
	case values[i-1] == values[i]:
		return "which is there twice"
	case originOf(values[i-1]) > originOf(values[i]):
		return "whose pair was overtaken by one with the same key: the sort is not stable"
	}
	return ""
}
