package peak

import (
	"fmt"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/verify"
)

const wordSeed datasets.Seed = 521

const (
	wordBytes = 4

	// The local table takes up to 16 KiB. A row is as wide as the reads of 32 work-items of 16 bytes.
	mostRows, rowWords = 32, 128

	// Unless the size is given, the copy grows with the device. It is then far larger than the
	// cache, and long against a launch, but does not make a small device wait.
	copyBytesPerUnit = 32 << 20
	mostCopyBytes    = 512 << 20
)

// randomWords declares an input, which no device can compress.
func randomWords(c *harness.Case, name string, count int) *harness.Buffer[uint32] {
	buffer, seed := harness.Input[uint32](c, name, count), c.Seed(wordSeed)
	c.Generate(func() { datasets.Fill(buffer.Data, func(i int) uint32 { return uint32(seed.Bits(i)) }) })
	return buffer
}

// copyOf declares an output that must come to equal source.
func copyOf(c *harness.Case, source *harness.Buffer[uint32]) *harness.Buffer[uint32] {
	target := harness.Output[uint32](c, "target", len(source.Data))
	target.ExpectBlocks(func(first int, got []uint32) verify.Result {
		return verify.Exact(got, source.Data[first:first+len(got)])
	})
	return target
}

// wordsIn returns the words of a buffer of about the given bytes: whole vectors, and few enough
// that two such buffers fit the device.
func wordsIn(c *harness.Case, bytes int) int {
	if most := min(c.Device().MaxBuffer, c.Device().GlobalMemory/4); bytes > most {
		bytes = most
		c.Note(fmt.Sprintf("the buffers were cut to %d bytes, to fit the device", most))
	}
	return max(1, bytes/wordBytes/widestVector) * widestVector
}

func copyGlobal(c *harness.Case) error {
	width, err := vectorOf(c, "uint", wordBytes, "ACCESS_BYTES")
	if err != nil {
		return err
	}
	c.IntOr("bytes", min(copyBytesPerUnit*c.Device().ComputeUnits, mostCopyBytes))
	words := wordsIn(c, c.Size("bytes"))
	source := randomWords(c, "source", words)

	size, vectors := c.GroupSize("WGS"), words/width
	items := harness.CeilDiv(vectors, c.Fit("WPT", mostCopyBytes/size))
	c.Launch("copy", harness.Cover(items, size), c.Index(vectors), source, copyOf(c, source))
	c.Work(harness.Work{Bytes: 2 * words * wordBytes})
	return nil
}

func readLocal(c *harness.Case) error {
	width, err := vectorOf(c, "uint", wordBytes, "ACCESS_BYTES")
	if err != nil {
		return err
	}
	passes := c.SizeUpTo("passes", maxPasses)
	over, lanes := spread(c, width)
	tableRows := min(mostRows, c.Device().LocalMemory/(rowWords*wordBytes))
	table := randomWords(c, "table", tableRows*rowWords)
	sums := harness.Output[uint32](c, "sums", lanes)
	sums.Expect(func(got []uint32) verify.Result { return repeats(got, columnSums(table.Data, width, passes)) })

	c.Define("ROWS", tableRows)
	c.Define("ROW_WORDS", rowWords)
	c.Launch("read_local", over, table, uint32(passes), sums)
	c.Work(harness.Work{Bytes: lanes * passes * tableRows * wordBytes})
	return nil
}

// columnSums returns the results of the first rowWords lanes. Each pass moves one vector on.
func columnSums(table []uint32, width, passes int) []uint32 {
	sums := make([]uint32, rowWords)
	for i, value := range table {
		for pass := range passes {
			sums[(i+pass*(rowWords-width))%rowWords] += value
		}
	}
	return sums
}
