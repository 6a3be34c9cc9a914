// Package job holds what a driver declares and a worker carries out: buffers, steps and checks.
package job

import (
	"io"
	"time"

	"clsuite/datasets"
	"clsuite/harness/internal/record"
	"clsuite/harness/verify"
	"clsuite/internal/format/element"
	"clsuite/internal/format/texture"
)

// A Job is one case, as its driver describes it.
type Job struct {
	// The worker sets these before it calls the driver.
	Variant, Kind string
	Revision      int
	Params        record.Values
	Defines       record.Values
	// BuildOptions are the variant's and the user's.
	BuildOptions string
	// Pinned names the defines that the user set, which must not be adapted to the device.
	Pinned []string
	Device record.Device
	// ReportedLocalOnly withdraws the local memory that a device grants past its report.
	ReportedLocalOnly bool
	// GuardBytes is the size of each of a buffer's two guard zones.
	GuardBytes int
	// MostBytes, if set, is the size of the buffers past which the case is refused.
	MostBytes int
	Folder    *datasets.Folder
	// Remember is for a result of the input that is being declared, and RememberTimed for one that no
	// Draw changes.
	Remember, RememberTimed Cache
	// During names what the driver is doing, for the message of a timeout, until leave is called.
	During func(activity string) (leave func())

	// Draw says which input to declare.
	Draw Draw
	// WithoutData is set if only the program is wanted. A host driver in Go may then leave its inputs unfilled.
	WithoutData bool

	// IsReference is set if the outputs that would be compared with a reference variant's are to be that.
	IsReference bool
	// Reference returns what the reference variant left in a buffer.
	Reference func(*Buffer) []byte

	// The driver declares these.
	Buffers []*Buffer
	Steps   []Step
	Work    record.Work
	Files   []File
	// DataFiles are the paths of the arrays that a manifest reads.
	DataFiles []string
	// ScriptedInput is the hash of the contents that a manifest's script made, if a second input changes no others.
	ScriptedInput string
	// SavedByCache is how long the script took, where its answers came from the cache.
	SavedByCache time.Duration
	Notes        []string
	// Unhashed names the parameters that input_sha256 leaves out.
	Unhashed []string
	// Weaknesses are reasons why a check could not fail.
	Weaknesses []string
	// Recorded is set if the right answers and their tolerances come from a captured launch.
	Recorded bool
	// Generated is OpenCL C that follows the variant's sources. It is a part of the timed input.
	Generated string
	// Language is the value for -cl-std, or empty for the compiler's default.
	Language string
	// SM90a is set if the program is built again from its PTX, for that target.
	SM90a bool
	// Chunks holds the bytes of each stage that is a chunk of memory.
	Chunks map[string]int

	// Submission says how the steps reach the device, and which clock times them.
	Submission Submission
	// Next holds the stage and the queue of the steps that are declared from now on.
	Next Placement

	// postponed is what MakeData has yet to do.
	postponed []func()
}

// A Cache returns the bytes that compute gives, from the disk if they are there.
type Cache func(name string, compute func() []byte) []byte

// A Draw selects one of a case's inputs. The zero value is the timed input.
type Draw struct {
	// Second is set for an input that comes from Seed. Index selects the part that decides its answer.
	Second bool
	Seed   datasets.Seed
	Index  int
	// Parts is set by the host driver. It is 0 if the input is fixed.
	Parts int
}

// SeedFor returns the seed that takes the place of a fixed one in this input.
func (d Draw) SeedFor(fixed datasets.Seed) datasets.Seed {
	if !d.Second {
		return fixed
	}
	return datasets.Seed(d.Seed.Bits(int(fixed)))
}

// A Buffer is an array in device memory.
type Buffer struct {
	Name string
	// DType is the type in NumPy's spelling, such as "<f4", of an element or of its lanes.
	DType       string
	ElementSize int
	Count       int
	// Shape, if set, has the dimensions of the array of DType, which is otherwise flat.
	Shape []int
	// Dimensions, if set, give a wrong element its row and column in messages.
	Dimensions []verify.Dimension
	// Image is set if kernels take the buffer as an image. Its bytes are then the pixels, row by row.
	Image *texture.Image

	// Contents returns as many initial bytes, from offset on, as room has. It may build them there.
	// Without it the buffer starts poisoned.
	Contents func(offset int, room []byte) []byte
	// Pattern, if set, is the key of the harness.Pattern that a read-only buffer holds, or that an output must.
	Pattern *uint32
	// Derived marks contents that only restate the input in one variant's layout.
	Derived bool
	// Written is set if kernels may change the buffer.
	Written bool
	// NoteIfChanged, in a buffer that is not Written, makes a change this note and no fault.
	NoteIfChanged string
	Place         Place

	// Check compares an output: whole, or block after block if Blockwise is set.
	Check     func(first int, got []byte) verify.Result
	Blockwise bool
	// Element and Wanted are set for vectors and structs, whose check does not tell what it wants. Wanted
	// counts components, and not elements.
	Element *element.Type
	Wanted  func() verify.Wanted
	// Tolerance and Expectation identify a manifest's check. An exact one has no Tolerance.
	Tolerance, Expectation string
	// Result holds a whole output from just before the checks are called.
	Result []byte
	// Answer is what the first execution left, in an output of a job that IsReference.
	Answer []byte
}

// Size returns the buffer's length in bytes.
func (b *Buffer) Size() int { return b.Count * b.ElementSize }

// BlockBytes is the size of a transfer, so that no second whole copy of a buffer is needed on the host.
const BlockBytes = 8 << 20

// BlockAt returns the block of the initial bytes that starts at offset. It may use room.
func (b *Buffer) BlockAt(offset int, room []byte) []byte {
	return b.Contents(offset, room[:min(BlockBytes, b.Size()-offset)])
}

// WriteContents writes the initial bytes, block by block.
func (b *Buffer) WriteContents(w io.Writer) (err error) {
	room := make([]byte, min(BlockBytes, b.Size()))
	for offset := 0; offset < b.Size() && err == nil; offset += BlockBytes {
		_, err = w.Write(b.BlockAt(offset, room))
	}
	return err
}

// A File is an extra output for --save.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// A Handle hides a Job from drivers: harness.Case is this type under another name.
type Handle struct{ job *Job }

// Wrap returns j's handle.
func Wrap(j *Job) *Handle { return &Handle{j} }

// Unwrap returns the job behind h.
func Unwrap(h *Handle) *Job { return h.job }
