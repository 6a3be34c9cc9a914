// Package harness is what a benchmark's driver is written against.
//
// A driver only declares: its buffers, their contents, how outputs are checked, the launches and
// the work done. The harness builds the kernels, uploads, runs, checks and times.
// benchmarks/minmax is a complete example.
//
// A declaration that cannot be met, such as a buffer too large for the device, ends the driver at
// once, as testing.T's Skip does. So declare from the driver's own goroutine.
package harness

import (
	"io"
	"slices"

	"clsuite/datasets"
	"clsuite/harness/internal/job"
	"clsuite/harness/internal/record"
)

// A Driver declares one case. It returns an error for bad input, naming the file or the parameter
// and the cause; the run then ends with exit code 2.
type Driver func(c *Case) error

// A Case is one variant, dataset and set of parameters of a benchmark, on one device.
type Case job.Handle

func (c *Case) job() *job.Job { return job.Unwrap((*job.Handle)(c)) }

// Variant returns the name of the variant whose kernels will be built.
func (c *Case) Variant() string { return c.job().Variant }

// Folder returns the dataset's files, or nil if the driver is to generate the data.
func (c *Case) Folder() *datasets.Folder { return c.job().Folder }

// Device holds what a driver may shape its launches by.
type Device struct {
	ComputeUnits int
	MaxGroupSize int
	// GlobalMemory, MaxBuffer and LocalMemory are in bytes.
	GlobalMemory, MaxBuffer, LocalMemory int
	// NvidiaSM is the compute capability, such as 90, on NVIDIA's runtime, and else 0.
	// Kernels see it as NVIDIA_SM.
	NvidiaSM int

	extensions []string
}

// Has reports whether the device has an extension.
func (d Device) Has(extension string) bool { return slices.Contains(d.extensions, extension) }

// GrantedLocalMemory returns the bytes that a work-group's local arrays can take. That is more than
// LocalMemory where NVIDIA's runtime reports 48 KiB and yet grants what the hardware has.
func (d Device) GrantedLocalMemory() int {
	if d.NvidiaSM == 90 {
		return 227 << 10
	}
	return d.LocalMemory
}

// Device describes the device that the case runs on.
func (c *Case) Device() Device {
	d := c.job().Device
	return Device{
		ComputeUnits: d.ComputeUnits, MaxGroupSize: d.MaxGroupSize,
		GlobalMemory: d.GlobalMemory, MaxBuffer: c.job().MaxBuffer(), LocalMemory: d.LocalMemory,
		NvidiaSM: d.NvidiaSM, extensions: d.Extensions,
	}
}

// Skip ends the driver, and the case as skipped for the given reason.
func (c *Case) Skip(format string, args ...any) { job.Skip(format, args...) }

// Note adds a remark to the case's result. A check may call it too.
func (c *Case) Note(text string) { c.job().Note(text) }

// Work is the least that any implementation must do in one sample. Rates are computed from it.
type Work struct {
	// Bytes counts global memory that is read plus memory that is written.
	Bytes int
	Flops int
	Items int
	// Arithmetic is what Flops counts: "fp32" (the default), "fp64" or "int32".
	Arithmetic string
}

// Work declares the work of one sample.
func (c *Case) Work(w Work) {
	if w.Flops > 0 && w.Arithmetic == "" {
		w.Arithmetic = "fp32"
	}
	c.job().Work = record.Work(w)
}

// Save declares a file, such as a picture, that --save puts beside the output buffers.
// write may use the outputs' Result.
func (c *Case) Save(name string, write func(w io.Writer) error) {
	c.job().Files = append(c.job().Files, job.File{Name: name, Write: write})
}
