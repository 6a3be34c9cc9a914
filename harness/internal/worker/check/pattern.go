package check

import (
	"bytes"
	"cmp"

	"clsuite/harness/internal/bench/job"
)

// holdsPattern reports whether the device finds that every word of a buffer matches its pattern. If not, or if the
// device's count cannot be trusted, the host has to compare the buffer.
func (c *Checker) holdsPattern(b *job.Buffer) bool {
	if !c.session.PatternOnDevice(b) || c.patternsDoubted {
		return false
	}
	if right, err := c.session.CountPattern(b); err != nil || right != b.Count || !c.startsWithPattern(b) {
		return false
	}
	if !c.patternsTried {
		c.patternsTried, c.patternsDoubted = true, !c.noticesWrongWord(b)
	}
	return !c.patternsDoubted
}

// startsWithPattern compares the start of the buffer with the host's pattern, in case the device computes another.
func (c *Checker) startsWithPattern(b *job.Buffer) bool {
	got := make([]byte, 4096)
	if c.session.Body(b).Read(0, got) != nil {
		return false
	}
	if b.Check != nil {
		return b.Check(0, got).Mismatches == 0
	}
	return bytes.Equal(got, b.Contents(0, make([]byte, len(got))))
}

// noticesWrongWord flips a bit of a right buffer, has the device count, and puts the bit back.
func (c *Checker) noticesWrongWord(b *job.Buffer) bool {
	restore, flipErr := c.session.Body(b).FlipBit(b.Size() - 1)
	right, err := c.session.CountPattern(b)
	return cmp.Or(flipErr, err, restore()) == nil && right == b.Count-1
}
