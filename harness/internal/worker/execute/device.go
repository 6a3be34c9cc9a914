package execute

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/record"
)

//go:embed harness.cl
var harnessSource string

// Devices lists the machine's devices, and describes those that had to be passed over.
func Devices() (devices []record.Device, passedOver []string, err error) {
	found, passedOver, err := opencl.Devices()
	libraries := opencl.MappedLibraries()
	for _, device := range found {
		device.Libraries, device.RuntimeLibrary = libraries, device.Library()
		devices = append(devices, device.Device)
	}
	unloadable, ignored := opencl.LoaderFaults()
	faults := slices.Concat(unloadable, ignored)
	switch {
	case errors.Is(err, opencl.ErrNoDriver) && len(unloadable) > 0:
		err = errors.New(strings.Join(faults, "\n"))
	case err != nil && len(faults) > 0:
		err = fmt.Errorf("%w\n%s", err, strings.Join(faults, "\n"))
	}
	return devices, append(passedOver, faults...), err
}

// FlushPrinted writes out the printf output that the runtime has left in the C library's buffer.
func FlushPrinted() { opencl.FlushStreams() }

// An OpenDevice is a context, with what is slow to make and the same for every job. One session after another
// may use it.
type OpenDevice struct {
	device         record.Device
	context        *opencl.Context
	queue          opencl.Queue
	harnessProgram func() (opencl.Program, error)
	staging        func() []byte
	// kept is the memory of Session.Keep, if keptBytes is not 0.
	kept      opencl.Buffer
	keptBytes int
	// programFolders has the folder in PoCL's cache for each Session.BuildKey.
	programFolders map[string]string
	// keptPrograms has those of Session.BuildOnce, by the hash of their code and options.
	keptPrograms map[[sha256.Size]byte]opencl.Program
}

// Open makes a context on the device that the parent chose.
func Open(chosen record.Device) (*OpenDevice, error) {
	device, err := opencl.Find(chosen)
	if err != nil {
		return nil, err
	}
	context, err := device.Open()
	if err != nil {
		return nil, err
	}
	return newOpenDevice(chosen, context, sync.OnceValues(func() (opencl.Program, error) {
		program, log, err := context.Build(harnessSource, "")
		if err != nil {
			err = fmt.Errorf("building the harness's own kernels: %w\n%s", err, log)
		}
		return program, err
	}))
}

// Beside returns the same context with a queue of its own, for a session that runs while another does.
func (d *OpenDevice) Beside() (*OpenDevice, error) {
	return newOpenDevice(d.device, d.context, d.harnessProgram)
}

func newOpenDevice(
	device record.Device, context *opencl.Context, harnessProgram func() (opencl.Program, error),
) (d *OpenDevice, err error) {
	d = &OpenDevice{device: device, context: context, harnessProgram: harnessProgram, programFolders: map[string]string{}}
	d.keptPrograms = map[[sha256.Size]byte]opencl.Program{}
	d.staging = sync.OnceValue(d.allocateStaging)
	d.queue, err = context.NewQueue()
	return d, err
}

// Release frees the context. Release its sessions first.
func (d *OpenDevice) Release() { d.context.Release() }

// allocateStaging makes the memory that transfers go through. Pinned memory makes them several times as fast across a
// bus, but ordinary memory serves if none can be had.
func (d *OpenDevice) allocateStaging() []byte {
	if !d.device.SharesHostRAM && !d.device.Simulated() {
		if buffer, err := d.context.NewHostBuffer(job.BlockBytes); err == nil {
			if staging, err := d.queue.Map(buffer, 0, job.BlockBytes, opencl.MapReadWrite); err == nil {
				return staging
			}
		}
	}
	return make([]byte, job.BlockBytes)
}
