package worker

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"clsuite/harness"
	"clsuite/harness/internal/bench/declarative"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/parboil/layout"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/lockstep"
)

// A round holds the state of one worker's measurement.
type round struct {
	*protocol.Round
	job      *job.Job
	found    record.Case
	measured record.Round

	context *opencl.Context
	queues  []opencl.Queue
	program opencl.Program
	kernels map[string]*opencl.Kernel
	memory  map[*job.Buffer]*allocation
	aids    aids
	block   []byte
	// baton is set while the round takes turns with a partner's.
	baton         *lockstep.Baton
	letCoresSleep func()
}

func measure(request *protocol.Round, driver harness.Driver) protocol.Reply {
	r := &round{Round: request, kernels: map[string]*opencl.Kernel{}, memory: map[*job.Buffer]*allocation{}}
	r.measured = record.Round{Started: time.Now().UTC().Truncate(time.Millisecond), PhasesNS: map[string]int64{}}
	r.job = &job.Job{
		Variant: r.Variant, Kind: r.Kind, Params: r.Params.With(), Defines: r.Defines.With(), Pinned: r.Pinned,
		Device: r.Device, GuardBytes: guardBytes(r.Device), Remember: r.remember,
	}
	err := r.run(driver)

	reply := protocol.Reply{Case: r.found, DeviceBytes: r.job.DeviceBytes()}
	c := &reply.Case
	c.Params, c.Defines, c.Work, c.Notes = r.job.Params, r.job.Defines, r.job.Work, r.job.Notes
	var stop job.Stop
	switch {
	case err == nil:
		c.Status, c.Rounds = record.Pass, []record.Round{r.measured}
		// After a fault the device may be stuck, and ending the process is the safer release.
		r.context.Release()
	case errors.As(err, &stop) && stop.BadInput:
		reply.Refusal = stop.Message
	case errors.As(err, &stop):
		c.Status, c.Message = stop.Status, stop.Message
	case errors.Is(err, opencl.AllocationFailure), errors.Is(err, opencl.OutOfHostMemory):
		c.Status, c.Message = record.Skipped, "the device has too little free memory: "+err.Error()
	default:
		c.Status, c.Message = record.Error, err.Error()
	}
	return reply
}

func (r *round) run(driver harness.Driver) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case job.Stop:
			err = cause
		default:
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if r.HashOnly {
		return cmp.Or[error](r.declare(driver), skipped("only the input's hash was wanted"))
	}
	for _, phase := range []struct {
		name string
		do   func() error
	}{
		{"io", func() error { return r.declare(driver) }},
		{"init", r.open},
		{"build", r.build},
		{"build", r.checkSignatures},
		{"upload", r.upload},
	} {
		if err := r.timed(phase.name, phase.do); err != nil {
			return err
		}
	}
	return r.checkAndSample()
}

// checkAndSample puts the samples between two checked executions.
func (r *round) checkAndSample() error {
	err := r.timed("first_launch", func() error { return r.executeChecked(firstPoison) })
	if err != nil {
		return err
	}
	verdict := r.verify(firstPoison)
	// A wrong output is saved too: that is when people want to look at it.
	if r.SaveTo != "" {
		if err := r.save(); err != nil {
			job.Refuse("--save: %v", err)
		}
	}
	if verdict != nil || r.Untimed && r.Device.Simulated() {
		return verdict
	}

	if err := r.writeGuards(lastPoison); err != nil {
		return err
	}
	if !r.Untimed {
		if err := r.inTurn(func() error { return r.withPartner(r.sample) }); err != nil {
			return err
		}
	}
	if err := r.executeChecked(lastPoison); err != nil {
		return err
	}
	return r.verify(lastPoison)
}

// timed adds do's duration to a phase.
func (r *round) timed(phase string, do func() error) error {
	start := time.Now()
	defer func() { r.measured.PhasesNS[phase] += time.Since(start).Nanoseconds() }()
	return do()
}

func (r *round) warn(code record.WarningCode, format string, args ...any) {
	r.found.Warn(code, fmt.Sprintf(format, args...))
}

func (r *round) declare(driver harness.Driver) (err error) {
	if r.Folder != "" {
		r.job.Folder, err = layout.OpenFolder(r.Folder)
	}
	if r.Recipe != nil {
		err = declarative.Declare(r.job, *r.Recipe, r.Trial)
	} else if err == nil {
		err = driver((*harness.Case)(job.Wrap(r.job)))
	}
	if err != nil {
		job.Refuse("%v", err)
	}
	if len(r.job.Steps) == 0 || !slices.ContainsFunc(r.job.Buffers, func(b *job.Buffer) bool { return b.Check != nil }) {
		return errors.New("the driver must declare a launch and an expected output")
	}
	if r.HashInput {
		r.found.InputSHA256 = inputHash(r.job)
	}
	return nil
}

func (r *round) open() error {
	devices, err := opencl.Devices()
	if err != nil {
		return err
	}
	if r.Device.Index >= len(devices) || devices[r.Device.Index].Name != r.Device.Name || devices[r.Device.Index].UUID != r.Device.UUID {
		return fmt.Errorf("device %d is no longer %s", r.Device.Index, r.Device.Name)
	}
	if r.context, err = devices[r.Device.Index].Open(); err != nil {
		return err
	}
	queues := 1
	for _, step := range r.job.Steps {
		queues = max(queues, step.Queue+1)
	}
	r.queues = make([]opencl.Queue, queues)
	for i := range r.queues {
		if r.queues[i], err = r.context.NewQueue(); err != nil {
			return err
		}
	}
	return nil
}
