package check

import (
	"hash/crc32"
	"io"
	"slices"
)

// mostRecognised bounds the list for kernels whose bits differ from one right execution to the next.
const mostRecognised = 16

// recognise fetches the outputs, and reports whether the host has found the same bits right before, in this round
// or an earlier one. It then needs no reference, which is often the slowest part of a round. Otherwise, call
// remember once the outputs have passed.
func (c *Checker) recognise() (known bool, remember func(), err error) {
	// The device checks a pattern faster than the host could download it.
	if slices.ContainsFunc(c.outputs, c.session.PatternOnDevice) {
		return false, func() {}, nil
	}
	// Processors have instructions for both of these, and together they are a CRC of 64 bits.
	high, low := crc32.New(crc32.MakeTable(crc32.Castagnoli)), crc32.NewIEEE()
	for _, b := range c.outputs {
		if err := c.session.CopyTo(io.MultiWriter(high, low), b); err != nil {
			return false, nil, err
		}
	}
	sum, right := uint64(high.Sum32())<<32|uint64(low.Sum32()), &c.RightOutputs
	if c.session.Job.Draw.Second {
		right = &c.rightOnSecondInput
	}
	return slices.Contains(*right, sum), func() {
		if len(*right) < mostRecognised {
			*right = append(*right, sum)
		}
	}, nil
}
