package worker

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"time"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/fileio/lock"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/check"
	"clsuite/harness/internal/worker/execute"
	"clsuite/harness/internal/worker/sample"
	"clsuite/internal/hosttime"
	"clsuite/internal/signals"
)

// teardownLimit is how long an OpenCL driver gets to release a case's objects and the context.
const teardownLimit = 5 * time.Second

// measure takes a round's samples, each of which is checked.
func (w *worker) measure(op protocol.Measure) (protocol.Report, error) {
	var sampler *sample.Sampler
	return w.round(op.Round, func(times *record.Round) error {
		sampler = &sample.Sampler{
			Session: w.session, Card: w.card, Checker: w.checker, Settings: w.settings, Plan: op.Sampling,
			Partner: w.partner, Case: &w.found, Round: times,
		}
		if err := w.thenLast(sampler.Run); err != nil {
			return err
		}
		return w.timeTransfers(times)
	}, func() error { return w.checkForRememberedAnswer(sampler) })
}

// timeTransfers times the upload and the download, but only in a case's first round, since that costs a pass over all
// the data.
func (w *worker) timeTransfers(times *record.Round) error {
	if w.ExecutionsBefore > 0 {
		return nil
	}
	return w.withDeviceLock(func() (err error) {
		times.UploadNS, times.DownloadNS, err = w.session.TimeTransfers()
		return err
	})
}

// check runs the case once with each poison. Oclgrind is slow and needs no poison, so it runs it only once.
func (w *worker) check(op protocol.Check) (protocol.Report, error) {
	w.showsPrinted = true
	return w.round(op.Round, func(*record.Round) error {
		if w.Device.Simulated() {
			return nil
		}
		return w.thenLast(func() error {
			const between = check.Poisons - 2
			return sample.Quota{Few: between, Many: between}.Repeat(w.checker.RunNext)
		})
	}, w.checkEveryPart)
}

// compile counts the first execution too, because some runtimes compile only at a kernel's launch.
func (w *worker) compile() (times protocol.CompileTimes, err error) {
	err = w.onDevice(w.declare, func() error {
		took, err := w.runFirst()
		if w.checker.Verdict() != nil {
			return w.countWrongExecutions(took, times)
		}
		times = protocol.CompileTimes{BuildNS: w.phases.NS["build"], FirstLaunchNS: w.checker.Took.Nanoseconds()}
		return err
	})
	return times, err
}

// round checks a first execution. It then calls rest for the other executions on the timed input, and second for the
// second inputs.
func (w *worker) round(
	op protocol.Round, rest func(*record.Round) error, second func() error,
) (protocol.Report, error) {
	times := record.Round{Started: time.Now().UTC().Truncate(time.Millisecond), PhasesNS: w.phases.NS}
	err := w.onDevice(w.declaring(op.HashInput), func() error {
		first := w.runFirst
		if op.DescribeProgram {
			first = w.runFirstAndDescribe
		}
		took, err := first()
		if err == nil {
			w.saveIfAsked(op.SaveTo)
			err = rest(&times)
		}
		if err == nil && w.ExecutionsBefore == 0 && !w.Boundary {
			err = w.checker.CanFail()
		}
		if err == nil && op.SecondInput {
			// The round's phases describe the timed input, as those of the other rounds do.
			began, phases := hosttime.Now(), maps.Clone(w.phases.NS)
			err = w.trySecondInputs(second)
			if times.PhasesNS = phases; w.timed != nil {
				phases[protocol.SecondInputPhase] = hosttime.Since(began).Nanoseconds()
			}
		}
		if w.checker.Verdict() != nil {
			// A wrong output is saved too, since that is when people want to look at it.
			w.saveIfAsked(op.SaveTo)
			return w.countWrongExecutions(took, w.report())
		}
		return err
	})
	report := w.report()
	if err != nil {
		// After a fault the device may be stuck, and ending the process is the safer release.
		return report, err
	}
	report.Case.Rounds = []record.Round{times}
	if !op.SkipTeardown {
		w.replyEarly(report, nil, teardownLimit)
		w.release()
	}
	return report, nil
}

// release frees what the case holds, and after the last case the context too.
func (w *worker) release() {
	w.released = w.session.Release() == nil
	if w.job, w.session, w.checker = nil, nil, nil; w.last {
		w.closeCard()
		w.closeDevice()
	}
}

// replyEarly sends a verdict ahead of a step that may hang or crash, and gives that step this long to end.
func (w *worker) replyEarly(body any, err error, limit time.Duration) {
	early := reply(body, err)
	early.Pending = limit
	w.send(early)
}

// runFirst returns how long the first execution and its check on the host took.
func (w *worker) runFirst() (time.Duration, error) {
	w.checker = check.New(w.session, w.settings.Seed, w.ExecutionsBefore)
	w.checker.RightOutputs = w.RightOutputs
	began := hosttime.Now()
	leave := w.phases.Enter("first_launch", "preparing the first execution")
	w.setPrinting(true)
	err := w.withDeviceLock(w.checker.RunFirst)
	w.setPrinting(false)
	if leave(); err == nil {
		err = w.checker.OnHost()
	}
	w.inputCost.Add(w.phases.NS["io"] + w.phases.NS["verify"] + int64(w.job.SavedByCache))
	return hosttime.Since(began), err
}

// setPrinting tells the parent whether to keep what the kernels print from now on.
func (w *worker) setPrinting(on bool) {
	if w.showsPrinted {
		execute.FlushPrinted()
		w.send(protocol.Printing{On: on})
	}
}

// thenLast runs the executions that are checked by their digests, and then the last one.
func (w *worker) thenLast(executions func() error) error {
	if err := w.byDigests(executions); err != nil {
		return err
	}
	return w.runLast(w.checker.RunAgain)
}

// byDigests runs executions that are checked by their digests.
func (w *worker) byDigests(executions func() error) error {
	return w.withDeviceLock(func() error {
		if err := w.checker.Settle(); err != nil {
			return err
		}
		if err := executions(); err != nil {
			return err
		}
		err := w.checker.CheckInputs()
		w.loadedLink = w.card.Link()
		return err
	})
}

func (w *worker) runLast(run func() error) error {
	if err := w.withDeviceLock(run); err != nil {
		return err
	}
	return w.checker.OnHost()
}

// countWrongExecutions runs more executions after a wrong one, since the share of wrong ones tells a race from a plain
// bug. A wrong kernel may also hang or crash, so the verdict is sent first, with this body.
func (w *worker) countWrongExecutions(oneExecution time.Duration, body any) error {
	const patience = 5 * time.Second
	if !w.checker.CanRepeat() || w.Device.Simulated() {
		return w.checker.Verdict()
	}
	w.replyEarly(body, w.checker.Verdict(), patience+2*oneExecution)
	// An error here only ends the count.
	_ = w.withDeviceLock(func() error {
		if err := w.checker.Settle(); err != nil {
			return err
		}
		return sample.Quota{Few: check.Poisons, Many: 100, Enough: 50 * time.Millisecond}.Repeat(func() error {
			counted := w.checker.Tally.Executions
			if err := w.checker.RunNext(); w.checker.Tally.Executions == counted {
				return err
			}
			return nil
		})
	})
	return w.checker.Verdict()
}

func (w *worker) saveIfAsked(folder string) {
	if folder == "" {
		return
	}
	if w.job.Draw.Second {
		folder = filepath.Join(folder, "second-input")
	}
	defer w.phases.During("saving the buffers")()
	if err := w.save(folder); err != nil {
		job.Refuse("--save: %v", err)
	}
}

// withDeviceLock calls use while no other run's worker is using the same GPU, whose time slices would
// otherwise land in the samples. The wait is bounded, so that a stuck run cannot stop this one.
func (w *worker) withDeviceLock(use func() error) error {
	if w.Device.Type != "gpu" {
		return use()
	}
	ctx, cancel := signals.WithTimeout(context.Background(), protocol.LongestWait(w.settings))
	defer cancel()
	leave := w.phases.During("waiting for another run to leave the GPU")
	unlock, err := lock.Exclusive(ctx, filepath.Join(os.TempDir(), "clsuite-gpu-"+w.DeviceKey+".lock"), func() {})
	leave()
	defer unlock()
	if err != nil && ctx.Err() != nil {
		w.found.Warn(record.LockTimeout, "another run kept the GPU busy during this one")
	}
	return use()
}
