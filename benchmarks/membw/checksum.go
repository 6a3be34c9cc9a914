package membw

import (
	"sync/atomic"

	"clsuite/datasets"
	"clsuite/harness"
)

// checksums returns what chunk_read gives for each span of a chunk.
func checksums(contents harness.Pattern, words, spanWords, elementBytes int) []uint32 {
	const vectorWords = widestElement / wordBytes
	sums := make([]uint32, harness.CeilDiv(words, spanWords))
	// Every size is a whole number of vectors.
	datasets.Parallel(words/vectorWords, func(start, end int) {
		for i, end := start*vectorWords, end*vectorWords; i < end; {
			span := i / spanWords
			stop := min(end, (span+1)*spanWords)
			atomic.AddUint32(&sums[span], total(contents, i, stop, elementBytes))
			i = stop
		}
	})
	return sums
}

// total adds up the elements in some vectors, with the weights of pattern.cl for the lanes of wide ones.
func total(contents harness.Pattern, start, end, elementBytes int) (sum uint32) {
	if elementBytes < wordBytes {
		for i := start; i < end; i++ {
			if word := contents.Word(i); elementBytes == 1 {
				sum += word&0xff + word>>8&0xff + word>>16&0xff + word>>24
			} else {
				sum += word&0xffff + word>>16
			}
		}
		return sum
	}
	var x, y, z, w uint32
	for i := start; i < end; i += 4 {
		x, y, z, w = x+contents.Word(i), y+contents.Word(i+1), z+contents.Word(i+2), w+contents.Word(i+3)
	}
	for lane, part := range [...]uint32{x, y, z, w} {
		sum += part * uint32(2*(lane%(elementBytes/wordBytes))+1)
	}
	return sum
}
