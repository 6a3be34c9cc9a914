package worker

import (
	"time"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/check"
	"clsuite/harness/internal/worker/sample"
)

// checkAndSample runs all of a round's executions.
func (r *round) checkAndSample() error {
	r.checker = check.New(r.session, r.ExecutionsBefore)
	began := time.Now()
	leave := r.phases.Enter("first_launch", "preparing the first execution")
	err := r.withDeviceLock(r.checker.RunFirst)
	if leave(); err != nil {
		return err
	}
	err = r.checker.OnHost()
	oneExecution := time.Since(began)
	if r.IsReference {
		if err != nil {
			return err
		}
		return r.keepAnswers()
	}
	if err == nil && r.CompileOnly {
		r.measured.CompileNS = r.phases.NS["build"] + r.checker.Took.Nanoseconds()
		return nil
	}
	if err == nil {
		r.saveIfAsked()
		err = r.afterFirst()
	}
	if r.checker.Verdict() != nil {
		// That is when people want to look at an output.
		r.saveIfAsked()
		return r.countWrongExecutions(oneExecution)
	}
	if err == nil && r.ExecutionsBefore == 0 {
		for _, weakness := range r.checker.Weaknesses(r.Trial) {
			r.found.Warn(record.WeakCheck, weakness)
		}
	}
	return err
}

// afterFirst takes the samples, or else goes through the poisons, and runs the last execution.
func (r *round) afterFirst() error {
	if r.Untimed && r.Device.Simulated() {
		return nil
	}
	err := r.withDeviceLock(func() error {
		if err := r.checker.Settle(); err != nil {
			return err
		}
		if r.Untimed {
			return sample.Quota{Few: check.Poisons, Many: check.Poisons}.Repeat(r.checker.RunNext)
		}
		checks := sample.Observer{Before: r.checker.Before, After: func(sample.Execution) error { return r.checker.After() }}
		sampler := sample.Sampler{Session: r.session, Request: r.Round, Card: r.card, Observers: []sample.Observer{checks}, Case: &r.found, Round: &r.measured}
		return sampler.Run()
	})
	if err == nil {
		err = r.withDeviceLock(r.checker.RunLast)
	}
	if err != nil {
		return err
	}
	return r.checker.OnHost()
}

// countWrongExecutions goes on after a wrong one, since their share tells a race from a plain bug.
// A wrong kernel may also hang or crash, so the verdict is sent first.
func (r *round) countWrongExecutions(oneExecution time.Duration) error {
	const patience = 5 * time.Second
	if !r.checker.CanRepeat() || r.Device.Simulated() {
		return r.checker.Verdict()
	}
	reply := r.reply(r.checker.Verdict())
	reply.Pending = patience + 2*oneExecution
	r.send(reply)
	// An error here only ends the count.
	_ = r.withDeviceLock(func() error {
		if r.checker.Tally.Executions == 1 {
			if err := r.checker.Settle(); err != nil {
				return err
			}
		}
		return sample.Quota{Few: check.Poisons, Many: 100, Enough: 50 * time.Millisecond}.Repeat(func() error {
			counted := r.checker.Tally.Executions
			if err := r.checker.RunNext(); r.checker.Tally.Executions == counted {
				return err
			}
			return nil
		})
	})
	return r.checker.Verdict()
}

func (r *round) saveIfAsked() {
	if r.SaveTo == "" {
		return
	}
	defer r.phases.During("saving the buffers")()
	if err := r.save(); err != nil {
		job.Refuse("--save: %v", err)
	}
}
