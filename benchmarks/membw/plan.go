package membw

import (
	"fmt"

	"clsuite/harness"
)

const (
	// widestElement divides every size, so that each type covers the same bytes.
	widestElement = 16
	maxChunks     = 1 << 14
	maxQueues     = 256
)

// A plan is how memory is cut up. Sizes are in bytes.
type plan struct {
	chunks, chunk int
	// span is the part of a chunk that one work-group takes.
	span              int
	groupSize, queues int
}

func planFor(c *harness.Case) (plan, error) {
	p := plan{chunk: c.Size("chunk"), groupSize: c.GroupSize("WGS"), queues: 1}
	if p.chunk%widestElement != 0 {
		return p, fmt.Errorf("parameter chunk is %d, and must be a multiple of %d bytes", p.chunk, widestElement)
	}
	if largest := c.Device().MaxBuffer / widestElement * widestElement; p.chunk > largest {
		p.chunk = largest
		c.Note(fmt.Sprintf("chunks were cut to %d bytes, to fit the device's largest allocation", largest))
	}
	if c.Text("mode") == "concurrent" {
		p.queues = c.SizeUpTo("queues", maxQueues)
	}
	var err error
	if p.chunks, err = countChunks(c, p.chunk); err != nil {
		return p, err
	}
	p.span, err = spanOf(c, p)
	return p, err
}

func countChunks(c *harness.Case, chunk int) (int, error) {
	share, chunks := c.Float("share"), c.Size("chunks")
	if share < 0 || share > 1 {
		return 0, fmt.Errorf("parameter share is %v, and must be from 0 to 1", share)
	}
	if c.Text("test") == "copy" {
		chunk *= 2 // a source and a target
	}
	if share > 0 {
		chunks = max(1, int(share*float64(c.Device().GlobalMemory))/chunk)
	}
	if chunks > maxChunks {
		return 0, fmt.Errorf("the parameters give %d chunks, and the limit is %d: use a larger chunk", chunks, maxChunks)
	}
	return chunks, nil
}

func spanOf(c *harness.Case, p plan) (int, error) {
	if c.Text("launch") == "group" {
		return p.chunk, nil
	}
	name := "ITEM_BYTES"
	if c.Text("test") == "read" {
		name = "ITEM_READ_BYTES"
	}
	bytes := c.Defined(name)
	if bytes < 1 || bytes%widestElement != 0 {
		return 0, fmt.Errorf("define %s is %d, and must be a positive multiple of %d", name, bytes, widestElement)
	}
	return min(bytes, p.chunk) * p.groupSize, nil
}
