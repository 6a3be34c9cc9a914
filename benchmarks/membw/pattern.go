package membw

import (
	"sync/atomic"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/verify"
)

const keySeed datasets.Seed = 510

const wordBytes = 4

// A pattern is the key of one chunk's contents. Any part of them can be computed at any time, so
// the host never holds a whole chunk.
type pattern uint32

func patternOf(chunk int) pattern { return pattern(keySeed.Bits(chunk)) }

// word is the hash that pattern.cl describes.
func (p pattern) word(i int) uint32 {
	w := (uint32(p) + uint32(i)) * 0x9e3779b1
	w = (w ^ w>>16) * 0x85ebca6b
	return w ^ w>>13
}

func (p pattern) fill(first int, block []uint32) {
	datasets.Parallel(len(block), func(start, end int) {
		for i := start; i < end; i++ {
			block[i] = p.word(first + i)
		}
	})
}

func (p pattern) check(first int, got []uint32) verify.Result {
	// A card has billions of words, so a plain loop first finds whether there is anything to report.
	var differs atomic.Bool
	datasets.Parallel(len(got), func(start, end int) {
		for i := start; i < end; i++ {
			if got[i] != p.word(first+i) {
				differs.Store(true)
				return
			}
		}
	})
	if !differs.Load() {
		return verify.Result{Elements: len(got)}
	}
	return verify.ExactFunc(got, func(i int) uint32 { return p.word(first + i) })
}

// checksums returns one for each span of a chunk.
func (p pattern) checksums(words, spanWords, elementBytes int) []uint32 {
	sums := make([]uint32, harness.CeilDiv(words, spanWords))
	datasets.Parallel(words, func(i, end int) {
		for i < end {
			span, sum := i/spanWords, uint32(0)
			for stop := min(end, (span+1)*spanWords); i < stop; i++ {
				sum += p.term(i, elementBytes)
			}
			atomic.AddUint32(&sums[span], sum)
		}
	})
	return sums
}

// term returns what word i adds to a checksum: the elements in it, or its weighted lane of a wider one.
func (p pattern) term(i, elementBytes int) uint32 {
	word := p.word(i)
	switch elementBytes {
	case 1:
		return word&0xff + word>>8&0xff + word>>16&0xff + word>>24
	case 2:
		return word&0xffff + word>>16
	}
	lane := i & (elementBytes/wordBytes - 1)
	return word * uint32(2*lane+1)
}
