package worker

import (
	"encoding/binary"

	"clsuite/datasets"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/record"
)

const (
	// Transfers go in blocks, so that no second whole copy of a buffer is needed on the host.
	blockBytes        = 8 << 20
	shortestGuardZone = 4096
)

// A poison is what outputs, scratch and guard zones hold before a checked execution. The two
// differ, so that an element which is never written cannot be right both times.
type poison struct {
	execution string
	fill      byte
	// guardBits are the sign and the exponent of each word of a guard zone. The rest is random.
	guardBits uint32
}

var (
	// The first guards read as NaN, which spoils any result that a stray read feeds. A stray update
	// would leave a NaN as it is, so the last guards hold ordinary numbers.
	firstPoison = poison{"first", 0xFF, 0x7FF80000}
	lastPoison  = poison{"last", 0x7F, 0x3FF80000}
)

// An allocation is a buffer on the device. Kernels see body, which lies in whole between the guards.
type allocation struct {
	whole, body opencl.Buffer
	// original, where there is room for it, restores an in-place input faster than the host can.
	original *opencl.Buffer
}

// guardBytes is 0 under Oclgrind, which finds overruns itself and would not see them in a guard.
func guardBytes(device record.Device) int {
	if device.Simulated() {
		return 0
	}
	return max(shortestGuardZone, device.Alignment)
}

func (r *round) upload() error {
	guard := r.job.GuardBytes
	roomForOriginals := !r.Device.SharesHostRAM && !r.Untimed && r.job.DeviceBytes() < r.Device.GlobalMemory/3
	for _, b := range r.job.Buffers {
		allocate := r.context.NewBuffer
		if b.OnHost {
			allocate = r.context.NewHostBuffer
		}
		whole, err := allocate(b.Size() + 2*guard)
		if err != nil {
			return err
		}
		a := &allocation{whole: whole, body: whole}
		r.memory[b] = a
		if guard > 0 {
			if a.body, err = r.context.NewSubBuffer(whole, guard, b.Size()); err != nil {
				return err
			}
		}
		switch {
		case b.Contents != nil && !b.Written:
			err = r.writeContents(a.body, b)
		case b.Contents != nil && roomForOriginals:
			a.original = new(opencl.Buffer)
			if *a.original, err = r.context.NewBuffer(b.Size()); err == nil {
				err = r.writeContents(*a.original, b)
			}
		}
		if err != nil {
			return err
		}
	}
	return r.writeGuards(firstPoison)
}

func (r *round) writeContents(to opencl.Buffer, b *job.Buffer) error {
	if err := r.allocateBlock(); err != nil {
		return err
	}
	for offset := 0; offset < b.Size(); offset += blockBytes {
		if err := r.queues[0].Write(to, offset, contentsAt(b, offset, r.block), nil); err != nil {
			return err
		}
	}
	return nil
}

// contentsAt returns the block of a buffer's initial bytes that starts at offset. It may use room.
func contentsAt(b *job.Buffer, offset int, room []byte) []byte {
	return b.Contents(offset, room[:min(blockBytes, b.Size()-offset)])
}

// allocateBlock makes the memory that transfers go through. Across a bus they are several times as
// fast if it is page-locked.
func (r *round) allocateBlock() error {
	if r.block != nil {
		return nil
	}
	if r.Device.SharesHostRAM || r.Device.Simulated() {
		r.block = make([]byte, blockBytes)
		return nil
	}
	buffer, err := r.context.NewHostBuffer(blockBytes)
	if err == nil {
		r.block, err = r.queues[0].Map(buffer, blockBytes, true)
	}
	return err
}

// readBlocks passes a buffer's present contents to use, one block after another.
func (r *round) readBlocks(b *job.Buffer, use func(offset int, block []byte) error) error {
	if err := r.allocateBlock(); err != nil {
		return err
	}
	for offset := 0; offset < b.Size(); offset += blockBytes {
		block := r.block[:min(blockBytes, b.Size()-offset)]
		err := r.timed("download", func() error { return r.queues[0].Read(r.memory[b].body, offset, block, nil) })
		if err == nil {
			err = use(offset, block)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// reset restores the inputs that kernels change. With a poison it also fills the other buffers
// that they write.
func (r *round) reset(p *poison) error {
	for _, b := range r.job.Buffers {
		var err error
		switch a := r.memory[b]; {
		case !b.Written:
		case a.original != nil:
			err = r.queues[0].Copy(a.body, *a.original, b.Size())
		case b.Contents != nil:
			err = r.writeContents(a.body, b)
		case r.Device.Simulated():
			// Poison would hide reads of uninitialised memory from Oclgrind.
		case p != nil:
			err = r.queues[0].Fill(a.body, b.Size(), p.fill)
		case b.AlwaysPoisoned:
			err = r.queues[0].Fill(a.body, b.Size(), firstPoison.fill)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A guardZone is the memory just before or just after a buffer, and what it should hold.
type guardZone struct {
	buffer   *job.Buffer
	offset   int
	contents []byte
}

// guardZones gives each zone its own contents, so that copying one into another shows.
func (r *round) guardZones(p poison) []guardZone {
	const randomBits = 1<<19 - 1
	var zones []guardZone
	size := r.job.GuardBytes
	if size == 0 {
		return nil
	}
	for _, b := range r.job.Buffers {
		for _, offset := range []int{0, size + b.Size()} {
			zone := guardZone{buffer: b, offset: offset}
			for word := range size / 4 {
				random := uint32(datasets.Seed(len(zones)).Bits(word))
				zone.contents = binary.LittleEndian.AppendUint32(zone.contents, p.guardBits|random&randomBits)
			}
			zones = append(zones, zone)
		}
	}
	return zones
}

func (r *round) writeGuards(p poison) error {
	for _, zone := range r.guardZones(p) {
		if err := r.queues[0].Write(r.memory[zone.buffer].whole, zone.offset, zone.contents, nil); err != nil {
			return err
		}
	}
	return nil
}
