package worker

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"time"

	"clsuite/datasets"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
	"clsuite/harness/internal/worker/check"
	"clsuite/harness/internal/worker/sample"
)

// withoutSecondInput returns why the case gets no second input, or "".
func (w *worker) withoutSecondInput() record.SecondInput {
	switch {
	case w.outline == nil:
		return record.FixedInput
	case w.Device.Simulated():
		return record.OnSimulator
	case time.Duration(w.inputCost.Load()) > protocol.LongestReference(w.settings),
		w.Answers.Timed != nil && w.Answers.Second == nil:
		return record.SlowReference
	}
	return ""
}

// trySecondInputs calls try unless the case has no second input, and keeps the outcome.
func (w *worker) trySecondInputs(try func() error) error {
	outcome := &w.checker.Tally.SecondInput
	if *outcome = w.withoutSecondInput(); *outcome == record.SlowReference {
		w.job.Note(fmt.Sprintf("no second input was tried, since its reference would take over %v: "+
			"a longer --timeout allows more", protocol.LongestReference(w.settings)))
	}
	if *outcome != "" {
		return nil
	}
	if err := try(); err != nil {
		return err
	}
	*outcome = record.SecondPassed
	if w.timed != nil && w.job.ScriptedInput != "" && w.job.ScriptedInput == w.timed.ScriptedInput {
		// The few elements of a boundary size may agree by chance.
		if *outcome = record.FixedInput; !w.Boundary {
			w.timed.Note("no second input was tried, since the script makes the same input whatever SUITE_SEED is")
		}
	}
	return nil
}

// checkEveryPart checks one execution on a second input for each part that the host driver has named.
func (w *worker) checkEveryPart() error {
	for number, parts := 1, w.job.Draw.Parts; number <= parts; number++ {
		if err := w.checkSecondInput(number, w.checker.RunAgain); err != nil {
			return err
		}
		parts = max(parts, w.job.Draw.Parts)
	}
	return nil
}

// checkForRememberedAnswer checks one second input, and more if the kernels are suspiciously slow on that.
func (w *worker) checkForRememberedAnswer(sampler *sample.Sampler) error {
	sampled := stats.Median(sampler.Round.SamplesNS)
	evidence, err := check.RememberedAnswer(inputTimer{w, sampler}, sampled, w.settings.Timeout)
	if evidence == "" {
		return err
	}
	w.checker.Tally.SecondInput = record.Remembered
	return job.Stop{Status: record.Wrong, Message: evidence}
}

// An inputTimer checks each execution that it times.
type inputTimer struct {
	*worker
	sampler *sample.Sampler
}

func (t inputTimer) AfterUpload(number int) (ns float64, err error) {
	err = t.checkSecondInput(number, func() (err error) {
		ns, err = t.sampler.TimeOne()
		return err
	})
	return ns, err
}

func (t inputTimer) Steady() (ns float64, err error) {
	err = t.byDigests(func() (err error) {
		ns, err = t.sampler.TimeMany()
		return err
	})
	return ns, err
}

// checkSecondInput puts a second input into the buffers, calls execute once, and checks that on the host.
func (w *worker) checkSecondInput(number int, execute func() error) error {
	if err := w.declareSecond(number); err != nil {
		return err
	}
	err := w.withDeviceLock(func() error {
		leave := w.phases.During("uploading the input")
		err := w.session.Replace(w.job)
		if leave(); err != nil {
			return err
		}
		w.checker.NewInput()
		return execute()
	})
	if err != nil {
		return err
	}
	return w.checker.OnHost()
}

// declareSecond replaces the job by that of a second input. Those are numbered from 1.
func (w *worker) declareSecond(number int) error {
	w.send(protocol.NewInput{Number: number})
	defer w.phases.During(declaringActivity)()
	earlier, next := w.job, w.newJob()
	w.timed, next.Draw = cmp.Or(w.timed, earlier), drawOf(w.settings.Seed, number)
	// A reference variant has run on input 1 only. On later ones, the executions must agree with each other.
	// So a kernel that is fast and wrong only on those inputs goes unnoticed.
	next.IsReference = w.timed.IsReference || w.Answers.Timed != nil && number > 1
	// The host may have no room for two inputs.
	earlier.DropData()
	runtime.GC()

	err := recovering(func() error { return w.andData(w.declareInto(next)) })
	if stop, stopped := errors.AsType[job.Stop](err); stopped && !stop.RuledOut {
		// The same parameters gave the timed input, so this is neither bad input nor a reason to skip.
		return errors.New(stop.Message)
	} else if err != nil {
		return err
	}
	if item := w.outline.Difference(next.Outline()); item != "" {
		return fmt.Errorf("the host driver changed %s: it must declare the same buffers, defines and launches "+
			"as for the timed input, and only other contents", item)
	}
	return nil
}

// drawOf returns the seed and the index of a second input. Indices are consecutive from a random start, so that
// consecutive inputs cover all parts of a buffer.
func drawOf(seed, number int) job.Draw {
	table := datasets.Seed(seed)
	return job.Draw{Second: true, Seed: datasets.Seed(table.Bits(number)), Index: table.Below(0, 1<<30) + number}
}
