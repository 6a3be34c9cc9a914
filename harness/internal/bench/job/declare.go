package job

import (
	"slices"

	"github.com/dustin/go-humanize"
)

// Note adds a remark to the case's result, once.
func (j *Job) Note(text string) {
	if !slices.Contains(j.Notes, text) {
		j.Notes = append(j.Notes, text)
	}
}

// MaxBuffer returns the size of the largest buffer that fits in one allocation with its guards.
func (j *Job) MaxBuffer() int { return j.Device.MaxAllocation - 2*j.GuardBytes }

// DeviceBytes returns the device memory that the buffers declared so far take.
func (j *Job) DeviceBytes() int {
	total := 0
	for _, b := range j.Buffers {
		total += b.Size() + 2*j.GuardBytes
		// An image is poisoned and checked through a buffer.
		if b.Image != nil {
			total += b.Size()
		}
	}
	return total
}

// Add declares a buffer. It skips the case if the device cannot hold it, so call it before
// allocating the buffer's contents.
func (j *Job) Add(b *Buffer) {
	if b.Count < 1 {
		Refuse("buffer %s would have %d elements, and needs at least 1", b.Name, b.Count)
	}
	total := float64(b.Count) * float64(b.ElementSize)
	for _, earlier := range j.Buffers {
		total += float64(earlier.Size())
	}
	if j.MostBytes > 0 && total > float64(j.MostBytes) {
		Refuse("its buffers take %s or more, past the limit of %s: take a smaller dataset",
			bytesText(total), bytesText(float64(j.MostBytes)))
	}
	if b.Count > j.MaxBuffer()/b.ElementSize {
		Skip("buffer %s needs %s, and the device's largest allocation is %s, guard zones included",
			b.Name, bytesText(float64(b.Count)*float64(b.ElementSize)), bytesText(float64(j.Device.MaxAllocation)))
	}
	j.Buffers = append(j.Buffers, b)
	j.RequireRoom()
}

// RequireRoom skips the case if the device cannot hold the buffers declared so far.
func (j *Job) RequireRoom() {
	if total := j.DeviceBytes(); total > j.Device.GlobalMemory {
		Skip("the buffers need %s or more, and the device has %s of memory",
			bytesText(float64(total)), bytesText(float64(j.Device.GlobalMemory)))
	}
}

func bytesText(size float64) string { return humanize.IBytes(uint64(min(size, 1<<63))) }

// PostponeData leaves the buffers' contents and checks to MakeData. A worker builds the program before that, so a
// compile error does not wait for a slow reference.
func (j *Job) PostponeData(makeData func()) { j.postponed = append(j.postponed, makeData) }

// WithData calls use once the buffers have their contents and checks: at once, unless those are postponed.
func (j *Job) WithData(use func()) {
	if j.postponed == nil {
		use()
	} else {
		j.PostponeData(use)
	}
}

// MakeData does what has been postponed.
func (j *Job) MakeData() (err error) {
	defer Catch(&err)
	postponed := j.postponed
	j.postponed = nil
	for _, do := range postponed {
		do()
		// What that has postponed in turn comes before the rest, which may read it.
		if err := j.MakeData(); err != nil {
			return err
		}
	}
	return nil
}

// DropData frees the host memory of the job's input, outputs and references. The job cannot run again.
func (j *Job) DropData() {
	for _, b := range j.Buffers {
		b.Contents, b.Check, b.Wanted, b.Result, b.Answer = nil, nil, nil, nil, nil
	}
	j.Steps, j.Files, j.Folder = nil, nil, nil
}
