package worker

import (
	"errors"
	"regexp"
	"time"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/burn"
	"clsuite/harness/internal/worker/check"
	"clsuite/harness/internal/worker/phase"
)

// usesAtomics finds what lets the order of float additions vary, PTX's reductions included.
var usesAtomics = regexp.MustCompile(`\batom|\bred\.`)

// burnMix runs the default load.
func (r *round) burnMix() error {
	r.job = &job.Job{Params: r.Params}
	defer r.phases.During("preparing the mix")()
	if err := r.open(); err != nil {
		return err
	}
	mix, err := burn.NewMix(r.session.Context, r.session.Queue, r.Device, r.Params, r.card.FreeMemory())
	if r.found = mix.Case; err != nil {
		return err
	}
	r.job.Params, r.job.Defines, r.job.Work, r.job.Notes = mix.Case.Params, mix.Case.Defines, mix.Case.Work, mix.Case.Notes
	defer func() {
		if !mix.TriedEveryPattern() {
			r.job.Note("the burn was too short to put every pattern into all of the memory")
		}
	}()
	return r.burn(mix.Bytes(), func(bool) (int, []record.BurnEvent, error) {
		defer r.phases.During("running the mix")()
		return mix.Next()
	})
}

// burnBenchmark repeats the case. A GPU would idle whenever the host checks an execution, so a second
// copy of the case fills those gaps, if there is room for it.
func (r *round) burnBenchmark() error {
	load, err := r.asLoad()
	if err != nil {
		return err
	}
	if r.Device.Type == "cpu" || r.job.DeviceBytes() > r.Device.GlobalMemory/5 {
		return r.burn(r.job.DeviceBytes(), load)
	}
	twin := &round{Round: r.Round, driver: r.driver, phases: phase.NewTracker()}
	second, err := twin.loadBeside(r)
	if err != nil {
		r.job.Note("the device may idle between executions, since a second copy of the case failed: " + err.Error())
		return r.burn(r.job.DeviceBytes(), load)
	}
	return r.burn(2*r.job.DeviceBytes(), load, second)
}

// loadBeside shares the other round's context, since a card switches between contexts only slowly.
func (r *round) loadBeside(other *round) (_ burn.Load, err error) {
	if err = r.declare(); err == nil {
		r.session, err = other.session.Beside(r.job, r.phases)
	}
	if err == nil {
		err = r.build()
	}
	if err == nil {
		err = r.session.Upload()
	}
	if err != nil {
		return nil, err
	}
	return r.asLoad()
}

// asLoad runs the first execution, which may compile and compute a reference, and so is not timed.
func (r *round) asLoad() (burn.Load, error) {
	r.checker = check.New(r.session, 0)
	endurance, first, err := r.checker.Endure(r.SPIRV != nil || usesAtomics.MatchString(r.Source))
	if err != nil {
		return nil, err
	}
	if first == nil {
		for _, weakness := range r.checker.Weaknesses(false) {
			r.found.Warn(record.WeakCheck, weakness)
		}
	}
	return func(last bool) (_ int, _ []record.BurnEvent, err error) {
		fault := first
		switch first = nil; {
		case fault != nil:
		case last:
			fault, err = endurance.Finish()
		default:
			fault, err = endurance.Next()
		}
		switch {
		case errors.Is(err, check.ErrDamaged):
			return 0, nil, job.Stop{Status: record.Wrong, Message: err.Error()}
		case err != nil:
			return 0, nil, err
		case fault == nil:
			return 1, nil, nil
		}
		fault.Execution = 1
		return 1, []record.BurnEvent{*fault}, nil
	}, nil
}

func (r *round) burn(deviceBytes int, loads ...burn.Load) error {
	if r.card.Processes() > 1 {
		r.found.Warn(record.SharedDevice, "another process had a context on this GPU, so the rates may be too low")
	}
	opening := r.reply(nil)
	opening.Tick, opening.DeviceBytes = &protocol.Tick{HostCheck: time.Duration(r.phases.NS["verify"] + r.phases.NS["download"])}, deviceBytes
	r.send(opening)
	return burn.Run(loads, r.Burn.Duration, r.card, r.send)
}
