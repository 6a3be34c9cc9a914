package terminal

import (
	"cmp"
	"slices"

	"clsuite/harness/internal/record"
)

// mostChunksListed keeps a sweep's table readable.
const mostChunksListed = 200

func chunksOf(c *record.Case) []record.Stage {
	return slices.DeleteFunc(slices.Clone(c.Stages), func(s record.Stage) bool { return s.Bytes == 0 })
}

func countChunks(result *record.Result) (count int) {
	for _, c := range result.Cases {
		count += len(chunksOf(c))
	}
	return count
}

// stagesShown returns all of a case's stages if they were asked for. Else it returns its chunks or,
// in a run with many, the slowest.
func stagesShown(c *record.Case, asked, fewChunks bool) []record.Stage {
	if asked {
		return c.Stages
	}
	chunks := chunksOf(c)
	if fewChunks || len(chunks) < 2 {
		return chunks
	}
	slowest := slices.MinFunc(chunks, func(a, b record.Stage) int { return cmp.Compare(a.GBPerS, b.GBPerS) })
	slowest.Name = "slowest: " + slowest.Name
	return []record.Stage{slowest}
}
