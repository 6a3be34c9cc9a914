package worker

import (
	_ "embed"
	"encoding/binary"
	"fmt"
	"time"

	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/record"
)

//go:embed aids.cl
var aidsSource string

const (
	// Devices under-report their caches (4.3 MB for the H100's 50 MB), so a flush has a floor.
	leastFlushGPU = 256 << 20
	leastFlushCPU = 64 << 20
	sweepItemSize = 16

	// The gate must outlast the host's enqueueing of the whole chain.
	gateBase      = 200 * time.Microsecond
	gatePerLaunch = 40 * time.Microsecond
	longestGate   = 50 * time.Millisecond
)

// aids are the cache flush and the gate. The gate is a kernel that spins while the host enqueues a
// sample, which then runs without waiting for the host. Its length is fixed, because a gate that
// waited for the host could deadlock with a runtime that compiles at launch.
type aids struct {
	sweep, spin *opencl.Kernel
	sweepItems  int
}

func (r *round) prepareAids(gated bool) error {
	cold := r.Cache == record.Cold && !r.Device.Simulated()
	if !cold && !gated {
		return nil
	}
	program, log, err := r.context.Build(aidsSource, "")
	if err != nil {
		return fmt.Errorf("building the harness's own kernels: %w\n%s", err, log)
	}
	if cold {
		err = r.prepareFlush(program)
	}
	if gated && err == nil {
		err = r.prepareGate(program)
	}
	return err
}

func (r *round) prepareFlush(program opencl.Program) error {
	const mebibyte = 1 << 20
	wanted := max(2*r.Device.Cache, leastFlushCPU)
	if r.Device.Type == "gpu" {
		wanted = max(4*r.Device.Cache, leastFlushGPU)
	}
	size := max(mebibyte, min(wanted, r.Device.MaxAllocation, (r.Device.GlobalMemory-r.job.DeviceBytes())/2)/mebibyte*mebibyte)
	if size < r.Device.Cache {
		r.warn(record.PartialFlush, "too little memory is left to flush the whole cache")
	}
	r.aids.sweepItems = size / sweepItemSize
	memory, err := r.context.NewBuffer(size)
	if err != nil {
		return err
	}
	noise, err := kernelOn(program, "scatter_noise", memory)
	if err != nil {
		return err
	}
	if r.aids.sweep, err = kernelOn(program, "sweep", memory); err != nil {
		return err
	}
	return r.queues[0].Launch(noise, []int{r.aids.sweepItems}, nil, nil, nil)
}

// prepareGate times a trial spin, to learn how many turns give the length that the chain needs.
func (r *round) prepareGate(program opencl.Program) error {
	const (
		trialTurns  = 20_000
		fastestTurn = 1.0 // ns; it bounds the gate where event times are nonsense
	)
	sink, err := r.context.NewBuffer(4)
	if err != nil {
		return err
	}
	if r.aids.spin, err = kernelOn(program, "spin", sink); err != nil {
		return err
	}
	if err := r.setTurns(trialTurns); err != nil {
		return err
	}
	trial, err := r.closeGate()
	if err != nil {
		return err
	}
	defer trial.Release()
	if err := r.queues[0].Finish(); err != nil {
		return err
	}
	start, end, err := trial.Times()
	if err != nil {
		return err
	}
	length := min(gateBase+gatePerLaunch*time.Duration(len(r.job.Steps)), longestGate)
	return r.setTurns(uint32(float64(length) / max(fastestTurn, float64(end-start)/trialTurns)))
}

func kernelOn(program opencl.Program, name string, memory opencl.Buffer) (*opencl.Kernel, error) {
	kernel, err := program.NewKernel(name)
	if err != nil {
		return nil, err
	}
	return kernel, kernel.SetBuffer(0, memory)
}

func (r *round) setTurns(turns uint32) error {
	return r.aids.spin.SetValue(1, binary.NativeEndian.AppendUint32(nil, turns))
}

// closeGate starts the spin, and returns its event.
func (r *round) closeGate() (gate opencl.Event, err error) {
	if err := r.queues[0].Launch(r.aids.spin, []int{1}, nil, nil, &gate); err != nil {
		return 0, err
	}
	return gate, r.queues[0].Flush()
}

func (r *round) flushCache() error {
	if r.aids.sweep == nil {
		return nil
	}
	return r.queues[0].Launch(r.aids.sweep, []int{r.aids.sweepItems}, nil, nil, nil)
}
