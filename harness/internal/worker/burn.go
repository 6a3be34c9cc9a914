package worker

import (
	"errors"
	"time"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/burn"
	"clsuite/harness/internal/worker/check"
	"clsuite/harness/internal/worker/phase"
	"clsuite/internal/format/clsource"
)

// burnMix runs the default load.
func (w *worker) burnMix(op protocol.BurnMix) (protocol.Report, error) {
	w.job.Params = w.Params
	defer w.phases.During("preparing the mix")()
	err := recovering(func() error {
		if err := w.openSession(); err != nil {
			return err
		}
		mix, err := burn.NewMix(w.session, w.Params, w.card.FreeMemory())
		if w.found = mix.Case; err != nil {
			return err
		}
		w.job = &job.Job{Params: mix.Case.Params, Defines: mix.Case.Defines, Work: mix.Case.Work, Notes: mix.Case.Notes}
		err = w.burn(op.Duration, mix.Bytes(), mix.WantedBytes, func(bool) (int, []record.BurnEvent, error) {
			defer w.phases.During("running the mix")()
			return mix.Next()
		})
		if !mix.TriedEveryPattern() {
			w.job.Note("the burn was too short to put every pattern into all of the memory")
		}
		return err
	})
	return w.report(), err
}

// burnBenchmark repeats the case. A GPU would idle whenever the host checks an execution, so a second
// copy of the case fills those gaps, if there is room for it.
func (w *worker) burnBenchmark(op protocol.BurnBenchmark) (protocol.Report, error) {
	err := w.onDevice(w.declaring(op.HashInput), func() error {
		load, err := w.asLoad()
		if err != nil {
			return err
		}
		bytes := w.job.DeviceBytes()
		if w.Device.Type == "cpu" || bytes > w.Device.GlobalMemory/5 {
			return w.burn(op.Duration, bytes, 0, load)
		}
		second, err := w.secondLoad()
		if err != nil {
			w.job.Note("the device may idle between executions, since a second copy of the case failed: " + err.Error())
			return w.burn(op.Duration, bytes, 0, load)
		}
		return w.burn(op.Duration, 2*bytes, 0, load, second)
	})
	return w.report(), err
}

// secondLoad shares the first one's context, since a card switches between contexts only slowly.
func (w *worker) secondLoad() (_ burn.Load, err error) {
	twin := &worker{Case: w.Case, settings: w.settings, driver: w.driver, phases: phase.NewTracker()}
	beside, err := w.device.Beside()
	if err == nil {
		err = twin.andData(twin.declare())
	}
	if err == nil {
		twin.session = beside.NewSession(twin.job, twin.phases)
		err = twin.build()
	}
	if err == nil {
		err = twin.session.Upload()
	}
	if err != nil {
		return nil, err
	}
	return twin.asLoad()
}

// asLoad runs the first execution, which may compile and compute a reference, and so is not timed.
func (w *worker) asLoad() (burn.Load, error) {
	w.checker = check.New(w.session, w.settings.Seed, 0)
	endurance, first, err := w.checker.Endure(w.SPIRV != nil || clsource.UsesAtomics(w.Source))
	if err == nil && first == nil {
		err = w.checker.CanFail()
	}
	if err != nil {
		return nil, err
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

func (w *worker) burn(duration time.Duration, deviceBytes, wantedBytes int, loads ...burn.Load) error {
	if w.card.Processes() > 1 {
		w.found.Warn(record.SharedDevice, "another process had a context on this GPU, so the rates may be too low")
	}
	hostCheck := time.Duration(w.phases.NS["verify"] + w.phases.NS["download"])
	start := protocol.BurnStart{Report: w.report(), HostCheck: hostCheck, WantedBytes: wantedBytes}
	start.DeviceBytes = deviceBytes
	w.send(start)
	return burn.Run(loads, duration, w.card, w.send)
}
