package worker

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"clsuite/harness"
	"clsuite/harness/internal/bench/declarative"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/parboil/layout"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/check"
	"clsuite/harness/internal/worker/execute"
	"clsuite/harness/internal/worker/lockstep"
	"clsuite/harness/internal/worker/phase"
	"clsuite/internal/format/clsource"
)

// A worker holds the state of one operation on one case.
type worker struct {
	protocol.Case
	settings record.Settings
	driver   harness.Driver
	phases   *phase.Tracker
	send     func(protocol.Message)
	partner  lockstep.Partner

	*hardware
	// last is set if no case will follow in this process. opened is set once this case has used the device, and
	// released once it has left the device fit for another.
	last, opened, released bool
	// showsPrinted is set if the user is shown the first execution's printf output.
	showsPrinted bool

	job     *job.Job
	session *execute.Session
	// survey holds the card's limits and error counts from before the case.
	survey *record.Telemetry
	// loadedLink is the card's link right after the case's executions.
	loadedLink record.Link
	checker    *check.Checker
	found      record.Case

	// timed is the timed input's job, without its data, once job is that of a second input.
	timed *job.Job
	// outline is that of the timed input's job, if the case has a second input.
	outline job.Outline
	// inputCost estimates the nanoseconds that the host needs to make and check one more input.
	inputCost atomic.Int64
}

const declaringActivity = "in the host driver, which makes the input and may compute the reference"

// A step is a part of an operation. Its activity is named in the message of a timeout.
type step struct {
	phase, activity string
	do              func() error
}

// onDevice declares the case, builds it and uploads its input, and then calls use.
func (w *worker) onDevice(declare, use func() error) error {
	return w.afterBuild(declare,
		step{"io", declaringActivity, func() error { return w.job.MakeData() }},
		step{"upload", "uploading the input", func() error { return w.session.Upload() }},
		step{"", "between executions", use},
	)
}

func (w *worker) buildOnly() (protocol.Report, error) {
	err := w.afterBuild(w.declare)
	return w.report(), err
}

// afterBuild declares the case and builds it, and then takes the other steps. It starts again with lower limits if the
// case does not fit the device.
func (w *worker) afterBuild(declare func() error, others ...step) error {
	steps := append([]step{
		{"io", declaringActivity, declare},
		{"init", "opening the device", w.openSession},
		{"build", "building the kernels", w.build},
	}, others...)
	return w.fitted(func() error {
		for _, step := range steps {
			leave := w.phases.Enter(step.phase, step.activity)
			err := step.do()
			if leave(); err != nil {
				return err
			}
		}
		return nil
	})
}

// declare has the host driver, or the manifest, describe the case for the limits in w.Fit.
func (w *worker) declare() error { return w.declareInto(w.newJob()) }

func (w *worker) newJob() *job.Job {
	j := &job.Job{
		Variant: w.Variant, Kind: w.Kind, Revision: w.Revision, BuildOptions: w.buildOptions(),
		Params: w.Params.With(), Defines: manifest.ExpandDefines(w.Defines, w.Params), Pinned: w.Pinned,
		Device: w.Device, ReportedLocalOnly: w.Fit.ReportedLocalOnly, GuardBytes: execute.GuardBytes(w.Device),
		Remember: w.remember, RememberTimed: w.rememberTimed, During: w.phases.During, Reference: w.answer, MostBytes: w.MostBytes,
	}
	j.Device.MaxGroupSize = cmp.Or(w.Fit.MaxGroupSize, w.Device.MaxGroupSize)
	j.Device.LocalMemory = cmp.Or(w.Fit.LocalMemory, w.Device.LocalMemory)
	return j
}

func (w *worker) declareInto(j *job.Job) (err error) {
	if w.job = j; w.Folder != "" {
		j.Folder, err = layout.OpenFolder(w.Folder)
	}
	if w.Manifest != nil {
		err = declarative.Declare(j, *w.Manifest, w.Script, w.Trial)
	} else if err == nil {
		err = w.driver(w.asCase())
	}
	if err != nil {
		return refusal(err)
	}
	isChecked := func(b *job.Buffer) bool { return b.Check != nil }
	j.WithData(func() {
		if w.Manifest == nil && (len(j.Steps) == 0 || !slices.ContainsFunc(j.Buffers, isChecked)) {
			job.Fault("the host driver must declare a launch and an expected output")
		}
		if j.Draw.Parts > 0 && !j.Draw.Second {
			w.outline = j.Outline()
		}
	})
	return execute.CheckShapes(w.Device, j.Steps...)
}

// andData makes the job's data right after a declaration, for operations that build nothing. It does so even if the
// case does not fit the device.
func (w *worker) andData(declared error) error {
	if declared != nil && !isMisfit(declared) {
		return declared
	}
	return cmp.Or(w.job.MakeData(), declared)
}

func (w *worker) asCase() *harness.Case { return (*harness.Case)(job.Wrap(w.job)) }

func (w *worker) openSession() error {
	w.opened = true
	if err := w.open(w.Device); err != nil {
		return err
	}
	w.session, w.survey = w.device.NewSession(w.job, w.phases), w.latestSurvey
	return nil
}

func (w *worker) build() (err error) {
	if err := cmp.Or(w.session.CheckImages(), w.session.CheckCalls()); err != nil {
		return err
	}
	options := w.buildOptions()
	var log string
	if w.SPIRV != nil {
		log, err = w.session.BuildSPIRV(w.SPIRV, options)
	} else {
		log, err = w.session.Build(w.Source, options)
	}
	if err != nil {
		return err
	}
	if strings.Contains(log, "warning:") {
		w.found.Warn(record.CompilerWarning, "the compiler warns:\n"+log)
	}
	if err := w.session.CheckSignatures(); err != nil || w.ExecutionsBefore > 0 {
		return err
	}
	return w.session.CheckStructs()
}

func (w *worker) buildOptions() string {
	options := strings.TrimSpace(w.BuildOptions + " " + w.settings.BuildOpts)
	// A buffer that is passed for an image can crash the runtime.
	if w.Manifest != nil || clsource.UsesImages(w.Source) {
		options += " " + execute.KeepParameters
	}
	return options
}

// report sums up what has been found so far.
func (w *worker) report() protocol.Report {
	report := protocol.Report{Case: w.found, DeviceBytes: w.job.DeviceBytes(), Fit: w.Fit}
	c, timed := &report.Case, cmp.Or(w.timed, w.job)
	c.Params, c.Defines, c.Work, c.Notes = timed.Params, timed.Defines, timed.Work, timed.Notes
	if w.checker != nil {
		c.Check, report.RightOutputs = w.checker.Tally, w.checker.RightOutputs
		if timed != w.job && w.checker.Verdict() != nil {
			c.Notes = slices.Concat(c.Notes, w.job.Notes)
		}
	}
	if w.opened && w.card != nil {
		w.latestSurvey = w.card.Survey()
		report.Telemetry = w.survey.Then(w.latestSurvey).WithLoadedLink(w.loadedLink)
	}
	return report
}
