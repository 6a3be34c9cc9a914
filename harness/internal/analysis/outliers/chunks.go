// Package outliers finds what stands out within one case: the chunks of a device's memory that are
// slower than the rest.
package outliers

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// A chunk is slow if, in every round, it lags that round's typical chunk by more than all of these.
const (
	// Healthy memory is not perfectly even.
	leastLag = 1.05
	// The lag, compounded over the rounds, must reach this: 41% with two rounds, 10% with seven.
	compoundedLag = 2.0
	// This many times the noise.
	noiseMultiple = 3
	// A shorter delay can come from starting a launch or from the state of a cache.
	leastDelayNS = 20e3
)

const slowChunksNamed = 8

// ChunkWarnings names the slow chunks of a summarised case in one warning, or returns none.
func ChunkWarnings(c *record.Case) []record.Warning {
	var slow []string
	for _, chunk := range SlowChunks(c) {
		lost := math.Floor(100 * chunk.Lost)
		slow = append(slow, fmt.Sprintf("%s (%.4g GB/s, at least %.0f%% lower)", chunk.Name, chunk.GBPerS, lost))
	}
	if len(slow) == 0 {
		return nil
	}
	if more := len(slow) - slowChunksNamed; more > 0 {
		slow = append(slow[:slowChunksNamed], fmt.Sprintf("and %d more", more))
	}
	text := fmt.Sprintf("slower than the other chunks in all %d rounds: %s", len(c.Rounds), strings.Join(slow, ", "))
	return []record.Warning{{Code: record.SlowChunks, Text: text}}
}

// A SlowChunk is a chunk that was slower than the typical chunk in every round, with the least share that it lost.
type SlowChunk struct {
	record.Stage
	Lost float64
}

// SlowChunks returns the chunks that are consistently slower than the others.
//
// A chunk is compared within its own round, since whole processes differ in speed. Chunks that
// overlap are not judged: their rates tell how the device was shared among them.
func SlowChunks(c *record.Case) (slow []SlowChunk) {
	chunks := slices.DeleteFunc(slices.Clone(c.Stages), func(s record.Stage) bool {
		return s.Bytes <= 0 || s.Overlaps
	})
	lags := chunkLags(chunks, c.Rounds)
	if len(lags) == 0 || len(lags[0]) < 2 {
		return nil
	}
	// The noise is how far a lag typically moves between rounds. A chunk that is steadily slow adds nothing to it.
	var moves []float64
	for _, series := range lags {
		moves = append(moves, stats.Moves(series)...)
	}
	noise, rounds := stats.LowQuantile(moves, 0.5), float64(len(lags[0]))
	threshold := max(math.Log(leastLag), math.Log(compoundedLag)/rounds, noiseMultiple*noise)
	for i, chunk := range chunks {
		least := slices.Min(lags[i])
		if lost := 1 - math.Exp(-least); least > threshold && lost*chunk.NS > leastDelayNS {
			slow = append(slow, SlowChunk{chunk, lost})
		}
	}
	return slow
}

// chunkLags returns, for each chunk and each round that timed all chunks, the logarithm of the chunk's time per
// byte over the typical chunk's. The typical one is the lower median, so that one of two chunks can be slow.
func chunkLags(chunks []record.Stage, rounds []record.Round) [][]float64 {
	lags := make([][]float64, len(chunks))
	for _, round := range rounds {
		var logs []float64
		for _, chunk := range chunks {
			if ns := round.StagesNS[chunk.Name]; ns > 0 {
				logs = append(logs, math.Log(ns/float64(chunk.Bytes)))
			}
		}
		if len(logs) < max(2, len(chunks)) {
			continue
		}
		typical := stats.LowQuantile(logs, 0.5)
		for i := range logs {
			lags[i] = append(lags[i], logs[i]-typical)
		}
	}
	return lags
}
