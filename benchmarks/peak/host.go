package peak

import (
	"clsuite/harness"
	"clsuite/harness/verify"
)

const maxLaunches = 1 << 16

func transfer(c *harness.Case, direction string) error {
	words := wordsIn(c, c.Size("transfer_bytes"))
	source := randomWords(c, "source", words)
	target := copyOf(c, source)
	if direction == "upload" {
		harness.Upload(c, target, source)
	} else {
		harness.Download(c, target, source)
	}
	c.Work(harness.Work{Bytes: words * wordBytes})
	return nil
}

// launchChain times launches that wait for one another, as a benchmark's kernels do.
func launchChain(c *harness.Case) error {
	launches := c.SizeUpTo("launches", maxLaunches)
	counts := harness.Output[uint32](c, "counts", launches)
	counts.Expect(func(got []uint32) verify.Result {
		return verify.ExactFunc(got, func(i int) uint32 { return uint32(i + 1) })
	})
	for launch := range launches {
		c.Launch("count_launch", harness.Groups(1, 1), uint32(launch), counts)
	}
	c.Work(harness.Work{Items: launches})
	return nil
}
