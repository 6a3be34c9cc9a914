// Package overhead times OpenCL's calls by the host's clock. Every call leaves its mark in an output.
package overhead

import (
	"fmt"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/verify"
)

const (
	wordSeed  datasets.Seed = 3203
	wordBytes               = 4
	mostCalls               = 1000
	mostBytes               = 1 << 30
)

// A sample makes one call several times, on so many words each.
type sample struct {
	*harness.Case
	calls, words int
}

// Drive declares one case.
func Drive(c *harness.Case) error {
	calls, bytes := c.SizeUpTo("calls", mostCalls), c.SizeUpTo("bytes", mostBytes)
	if bytes%wordBytes != 0 {
		return fmt.Errorf("parameter bytes is %d, and must be a multiple of %d", bytes, wordBytes)
	}
	if calls*bytes > mostBytes {
		return fmt.Errorf("calls × bytes is %d, and must be at most %d", calls*bytes, mostBytes)
	}
	s := sample{c, calls, bytes / wordBytes}
	c.TimeCalls(harness.InOrder)
	c.Work(harness.Work{Items: calls})
	switch call := c.Text("call"); call {
	case "launch":
		s.chain(c.Wait)
	case "flush":
		s.chain(c.Flush)
	case "in_order":
		s.chain(func() {})
	case "command_buffer":
		c.TimeCalls(harness.CommandBuffer)
		s.chain(func() {})
	case "out_of_order":
		c.TimeCalls(harness.OutOfOrder)
		s.independent()
	case "write":
		s.upload(harness.Copy)
	case "read":
		s.download(harness.Copy)
	case "map_write":
		s.upload(harness.CopyMapped)
	case "map_read":
		s.download(harness.CopyMapped)
	case "svm":
		s.roundTrips(harness.CoarseSVM)
	case "svm_fine":
		s.roundTrips(harness.FineSVM)
	default:
		return fmt.Errorf("there is no call %s", call)
	}
	return nil
}

// randomWords declares an input that holds the seed's words from first on.
func (s sample) randomWords(name string, first, count int) *harness.Buffer[uint32] {
	buffer, seed := harness.Input[uint32](s.Case, name, count), s.Seed(wordSeed)
	s.Generate(func() { datasets.Fill(buffer.Data, func(i int) uint32 { return uint32(seed.Bits(first + i)) }) })
	return buffer
}

func expect(buffer *harness.Buffer[uint32], want func(i int) uint32) {
	buffer.Expect(func(got []uint32) verify.Result { return verify.ExactFunc(got, want) })
}
