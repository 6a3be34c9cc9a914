package harness

import (
	"sync/atomic"

	"clsuite/datasets"
	"clsuite/harness/verify"
)

// A Pattern is the key of a sequence of words that cannot be compressed, and in which a misplaced word
// shows. The device can write and check it by itself, so it suits buffers that fill a card.
type Pattern uint32

// Word returns word i. The hash is one to one.
func (p Pattern) Word(i int) uint32 {
	w := (uint32(p) + uint32(i)) * 0x9e3779b1
	w = (w ^ w>>16) * 0x85ebca6b
	return w ^ w>>13
}

// Input declares a read-only buffer that holds the pattern's first count words.
func (p Pattern) Input(c *Case, name string, count int) *Buffer[uint32] {
	b := Streamed(c, name, count, p.fill)
	b.declared.Pattern = new(uint32(p))
	return b
}

// Output declares a buffer that kernels must fill with the pattern's first count words.
func (p Pattern) Output(c *Case, name string, count int) *Buffer[uint32] {
	b := Output[uint32](c, name, count)
	b.ExpectBlocks(p.check)
	b.declared.Pattern = new(uint32(p))
	return b
}

func (p Pattern) fill(first int, block []uint32) {
	datasets.Parallel(len(block), func(start, end int) {
		for i := start; i < end; i++ {
			block[i] = p.Word(first + i)
		}
	})
}

func (p Pattern) check(first int, got []uint32) verify.Result {
	// A card has billions of words, so a plain loop first finds whether there is anything to report.
	var differs atomic.Bool
	datasets.Parallel(len(got), func(start, end int) {
		for i := start; i < end; i++ {
			if got[i] != p.Word(first+i) {
				differs.Store(true)
				return
			}
		}
	})
	if !differs.Load() {
		return verify.Result{Elements: len(got)}
	}
	return verify.ExactFunc(got, func(i int) uint32 { return p.Word(first + i) })
}
