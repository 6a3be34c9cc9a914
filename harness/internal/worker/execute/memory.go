package execute

import (
	"cmp"
	"io"
	"slices"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/record"
)

const shortestGuardZone = 4096

// An allocation is a buffer on the device. Kernels see body, which lies in whole between the guards.
type allocation struct {
	whole, body opencl.Buffer
	// original, where there is room for it, restores an in-place input faster than the host can.
	original *opencl.Buffer
	// image, if set, is what kernels see. It is filled from body, and copied back there to be checked.
	image *opencl.Image
	parts map[job.Part]opencl.Buffer
	// pageable or shared, if set, stands in for whole during an execution. Shared memory is filled by way of pageable.
	pageable, shared []byte
}

// GuardBytes is 0 under Oclgrind, which finds overruns itself and would not see them in a guard.
func GuardBytes(device record.Device) int {
	if device.Simulated() {
		return 0
	}
	return max(shortestGuardZone, device.Alignment)
}

// present returns the memory that a buffer's name stands for now.
func (s *Session) present(b *job.Buffer) *allocation { return s.memory[cmp.Or(s.swapped[b], b)] }

func (s *Session) swap(a, b *job.Buffer) {
	s.swapped[a], s.swapped[b] = cmp.Or(s.swapped[b], b), cmp.Or(s.swapped[a], a)
}

// Body returns a buffer as kernels see it, or the copy of an image.
func (s *Session) Body(b *job.Buffer) Memory { return Memory{s, s.body(b)} }

func (s *Session) body(b *job.Buffer) opencl.Buffer { return s.present(b).body }

func (s *Session) subBuffer(b *job.Buffer, part job.Part) (sub opencl.Buffer, err error) {
	a := s.present(b)
	if part.Bytes == b.Size() {
		return a.body, nil
	}
	sub, made := a.parts[part]
	if !made {
		sub, err = s.context.NewSubBuffer(a.whole, s.Job.GuardBytes+part.Offset, part.Bytes)
		a.parts[part] = sub
	}
	return sub, err
}

// Whole returns the memory with which a buffer starts an execution, with its guard zones.
func (s *Session) Whole(b *job.Buffer) Memory { return Memory{s, s.memory[b].whole} }

// Upload allocates the buffers, and fills those that kernels only read.
func (s *Session) Upload() error {
	for _, b := range s.Job.Buffers {
		if err := s.allocate(b); err != nil {
			return err
		}
	}
	s.staging = s.open.staging()
	if err := s.writeInputs(s.Job.Buffers); err != nil {
		return err
	}
	roomForOriginals := !s.Device.SharesHostRAM && s.Job.DeviceBytes() < s.Device.GlobalMemory/3
	for _, b := range s.Job.Buffers {
		if roomForOriginals && b.Written && b.Contents != nil {
			if original, err := s.context.NewBuffer(b.Size()); err == nil && s.writeContents(original, b) == nil {
				s.memory[b].original = &original
			}
		}
	}
	return nil
}

// Replace gives the program and the buffers to a job with the same outline, and uploads that job's input.
func (s *Session) Replace(next *job.Job) error {
	memory := map[*job.Buffer]*allocation{}
	for i, b := range s.Job.Buffers {
		memory[next.Buffers[i]] = s.memory[b]
	}
	s.Job, s.memory = next, memory
	clear(s.swapped)
	// Flags keep their contents, because clearing them would tell the kernels that the input is new.
	isFlag := func(b *job.Buffer) bool { return b.NoteIfChanged != "" }
	return s.writeInputs(slices.DeleteFunc(slices.Clone(next.Buffers), isFlag))
}

// writeInputs fills the buffers that kernels only read, and the originals of those that they overwrite.
func (s *Session) writeInputs(buffers []*job.Buffer) (err error) {
	for _, b := range buffers {
		switch a := s.memory[b]; {
		case b.Contents == nil:
		case a.original != nil:
			err = s.writeContents(*a.original, b)
		case b.Written:
		case s.PatternOnDevice(b):
			_, err = s.overPattern("write_pattern", b)
		default:
			err = cmp.Or(s.writeContents(a.body, b), s.fillImage(b))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) allocate(b *job.Buffer) error {
	guard, allocate := s.Job.GuardBytes, s.context.NewBuffer
	if b.Place == job.PageLocked {
		allocate = s.context.NewHostBuffer
	}
	whole, err := allocate(b.Size() + 2*guard)
	a := &allocation{whole: whole, body: whole, parts: map[job.Part]opencl.Buffer{}}
	s.memory[b] = a
	if err == nil && guard > 0 {
		a.body, err = s.context.NewSubBuffer(whole, guard, b.Size())
	}
	if err == nil && b.Image != nil {
		a.image = new(opencl.Image)
		*a.image, err = s.context.NewImage(*b.Image, b.Written)
	}
	if err == nil && (b.Place == job.Pageable || b.InSVM()) {
		a.pageable = make([]byte, b.Size()+2*guard)
	}
	if err == nil && b.InSVM() {
		a.shared, err = s.context.NewSVM(len(a.pageable), b.Place == job.FineSVM)
	}
	return err
}

func (s *Session) writeContents(to opencl.Buffer, b *job.Buffer) error {
	for offset := 0; offset < b.Size(); offset += job.BlockBytes {
		if err := s.mainQueue.Write(to, offset, b.BlockAt(offset, s.staging), nil); err != nil {
			return err
		}
	}
	return nil
}

// ReadBlocks passes a buffer's present contents to use, one block after another.
func (s *Session) ReadBlocks(b *job.Buffer, use func(offset int, block []byte) error) error {
	// Images that kernels write are already fetched after each execution.
	if !b.Written {
		if err := s.fetchImage(b); err != nil {
			return err
		}
	}
	for offset := 0; offset < b.Size(); offset += job.BlockBytes {
		block := s.staging[:min(job.BlockBytes, b.Size()-offset)]
		leave := s.Phases.Download()
		err := s.mainQueue.Read(s.body(b), offset, block, nil)
		if leave(); err == nil {
			err = use(offset, block)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ReadInto copies a buffer's present contents to memory of its size.
func (s *Session) ReadInto(whole []byte, b *job.Buffer) error {
	return s.ReadBlocks(b, func(offset int, block []byte) error {
		copy(whole[offset:], block)
		return nil
	})
}

// CopyTo writes a buffer's present contents.
func (s *Session) CopyTo(w io.Writer, b *job.Buffer) error {
	return s.ReadBlocks(b, func(_ int, block []byte) error {
		_, err := w.Write(block)
		return err
	})
}

// Reset restores the inputs that kernels change, and fills the other buffers that they write with a word.
func (s *Session) Reset(poison uint32) error {
	defer s.Phases.During("restoring the inputs and poisoning the outputs")()
	clear(s.swapped)
	for _, b := range s.Job.Buffers {
		var err error
		switch a := s.memory[b]; {
		case !b.Written:
			continue
		case a.original != nil:
			err = s.mainQueue.Copy(a.body, *a.original, b.Size())
		case b.Contents != nil:
			err = s.writeContents(a.body, b)
		// Poison would hide reads of uninitialised memory from Oclgrind.
		case !s.Device.Simulated():
			err = s.mainQueue.Fill(a.body, b.Size(), poison)
		}
		if err := cmp.Or(err, s.fillImage(b)); err != nil {
			return err
		}
	}
	return nil
}
