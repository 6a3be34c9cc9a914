package execute

import (
	"cmp"

	"clsuite/harness/internal/bench/job"
)

// checksumPiece keeps the kernel's indices within 32 bits, and each launch short.
const checksumPiece = 1 << 30

// A Checksum reads buffers on the device, and keeps one partial sum for each work-item. It needs no
// copy of them, so it works for buffers that fill the device.
type Checksum struct {
	kernel            Kernel
	groups, groupSize int
	sums              Memory
}

// NewChecksum prepares the kernel and its sums.
func (s *Session) NewChecksum() (*Checksum, error) { return s.newSums("checksum") }

// newSums prepares a kernel whose first argument has a word for each work-item.
func (s *Session) newSums(name string) (*Checksum, error) {
	const groupsPerUnit, mostGroups = 4, 512
	kernel, err := s.HarnessKernel(name)
	if err != nil {
		return nil, err
	}
	groups := min(groupsPerUnit*max(1, s.Device.ComputeUnits), mostGroups)
	c := &Checksum{kernel, groups, s.streamingGroupSize(kernel), Memory{session: s}}
	if c.sums.buffer, err = s.context.NewBuffer(c.bytes()); err != nil {
		return nil, err
	}
	return c, kernel.SetMemory(0, c.sums)
}

// streamingGroupSize is for a kernel whose work-groups each go through a run of memory. A CPU is fastest
// where one work-item has the run to itself.
func (s *Session) streamingGroupSize(kernel Kernel) int {
	const gpuGroupSize = 256
	size := 1
	if s.Device.Type != "cpu" {
		size = min(gpuGroupSize, kernel.MaxGroupSize)
	}
	if len(s.Device.MaxItemSizes) > 0 {
		size = min(size, s.Device.MaxItemSizes[0])
	}
	return max(1, size)
}

func (c *Checksum) bytes() int { return 4 * c.groups * c.groupSize }

// launch goes through a piece of a buffer. The words are the kernel's remaining arguments.
func (c *Checksum) launch(b *job.Buffer, words ...uint32) error {
	if err := cmp.Or(c.kernel.SetMemory(1, c.kernel.session.Body(b)), c.kernel.SetWords(2, words...)); err != nil {
		return err
	}
	return c.kernel.Launch(c.groups*c.groupSize, c.groupSize)
}

// span is how many of a piece's items each work-group takes.
func (c *Checksum) span(items int) uint32 {
	return uint32((items/(c.groups*c.groupSize) + 1) * c.groupSize)
}

// Of returns the sums of these buffers. They last until the session's next transfer.
func (c *Checksum) Of(buffers []*job.Buffer) ([]byte, error) {
	const vectorBytes, saltStep = 16, 0x632be5ab
	// The sums are cleared, so that a lost launch cannot repeat the previous execution's sums and pass.
	err := c.sums.Clear(c.bytes())
	var salt uint32
	for _, b := range buffers {
		for offset := 0; offset < b.Size() && err == nil; offset += checksumPiece {
			bytes := min(checksumPiece, b.Size()-offset)
			piece := uint32(offset / checksumPiece)
			salt += saltStep
			err = c.launch(b, piece, checksumPiece, uint32(bytes), c.span(bytes/vectorBytes), salt)
		}
	}
	if err != nil {
		return nil, err
	}
	sums := c.kernel.session.staging[:c.bytes()]
	return sums, c.sums.Read(0, sums)
}
