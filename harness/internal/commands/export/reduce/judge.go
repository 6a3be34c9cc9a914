package reduce

import (
	"context"
	"path/filepath"
	"time"

	"clsuite/harness/internal/bench/specimen"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
)

// A lane has a worker on each runtime, and tests one candidate at a time.
type lane struct {
	// reference is nil where Oclgrind is the reference.
	tested, reference, oclgrind *measure.Probe
}

func newLane(folder string, s Sides, timeout time.Duration) *lane {
	probe := func(name string, runtime measure.Runtime) *measure.Probe {
		return &measure.Probe{Runtime: runtime, Folder: filepath.Join(folder, name), Timeout: timeout}
	}
	l := &lane{tested: probe("tested", s.Tested), oclgrind: probe("oclgrind", s.Oclgrind)}
	if s.Reference != nil {
		l.reference = probe("reference", *s.Reference)
	}
	return l
}

// close ends the workers. The lane's next candidate starts new ones.
func (l *lane) close() {
	l.tested.Close()
	l.oclgrind.Close()
	if l.reference != nil {
		l.reference.Close()
	}
}

// A standard is what a candidate must do to show the original's fault. It is taken from how the original behaves.
type standard struct {
	failure   failure
	criterion criterion
	audit     audit
	// audited is unset only for a failed build that Oclgrind cannot build either.
	audited bool
	// buildLog is the original's, if the standard is not audited.
	buildLog string
	// oclgrindAgrees is set if Oclgrind gives the reference's outputs. Few kinds of undefined or implementation-defined
	// behaviour have the same outcome on an interpreter and on an optimising compiler.
	oclgrindAgrees bool
	// repeats is set if the reference gives the same bytes twice, whatever local memory held before.
	repeats bool
	limits  limits
}

// limits are the times that the runtimes get for a candidate's launch, and the tested one for its build.
// One that is 0 stands for the reduction's Timeout.
type limits struct{ tested, testedBuild, reference, oclgrind time.Duration }

// hangLimits shortens the wait in the phase that hangs, which every candidate that counts must sit out.
func hangLimits(f failure, wait time.Duration) limits {
	switch {
	case f.status != record.Timeout:
		return limits{}
	case f.inBuild:
		return limits{testedBuild: wait}
	}
	return limits{tested: wait}
}

// test runs a candidate on the runtime under test.
func (std standard) test(ctx context.Context, l *lane, s specimen.Specimen) (measure.Observation, error) {
	return l.tested.Run(ctx, measure.Trial{Specimen: s, Limit: std.limits.tested, BuildLimit: std.limits.testedBuild})
}

// oclgrindLimit is tight, since many candidates never end and Oclgrind is the first to run them.
func oclgrindLimit(original time.Duration) time.Duration { return 2*time.Second + 4*original }

// deviceLimit is loose, since a runtime may compile at a launch.
func deviceLimit(p *measure.Probe) time.Duration { return min(p.Timeout, 10*time.Second+10*p.Slowest) }

// evidence is a specimen that shows the fault.
type evidence struct {
	specimen.Specimen
	standard standard
	// want is the reference's outcome.
	want   specimen.Outcome
	tested measure.Observation
}

// screen returns the evidence that a candidate gives on Oclgrind and on the runtime under test, or nil if it does not
// count. The cheapest test goes first. wanted is called between the tests, and may end them.
func (std standard) screen(ctx context.Context, l *lane, s specimen.Specimen, wanted func() bool) (*evidence, error) {
	var simulated measure.Observation
	var err error
	if std.audited {
		if simulated, err = std.audit.run(ctx, l, s, std.limits.oclgrind); err != nil || simulated.Status != record.Pass {
			return nil, err
		}
		if s, err = s.Bind(simulated.Parameters); err != nil || !wanted() {
			return nil, err
		}
	}
	e := &evidence{Specimen: s, standard: std, want: simulated.Outcome}
	if e.tested, err = std.test(ctx, l, s); err != nil {
		return nil, err
	}
	if failureOf(e.tested) != std.failure || std.oclgrindAgrees && !e.showsFault() || !wanted() {
		return nil, nil
	}
	if !std.audited && addsErrors(e.tested.Message, std.buildLog) {
		return nil, nil
	}
	if std.audited {
		if finding, err := std.audit.runAgain(ctx, l, s, e.want, std.limits.oclgrind); err != nil || finding != "" {
			return nil, err
		}
	}
	return e, nil
}

// corroborate returns screened evidence with the reference's outcome in the place of Oclgrind's, or nil if the
// reference does not bear it out.
func (e evidence) corroborate(ctx context.Context, l *lane) (*evidence, error) {
	if l.reference == nil {
		return &e, nil
	}
	std, simulated := e.standard, e.want
	reference, err := l.reference.Run(ctx, measure.Trial{Specimen: e.Specimen, Twice: std.repeats, Limit: std.limits.reference})
	if e.want = reference.Outcome; err != nil || reference.Status != record.Pass || !e.showsFault() ||
		std.oclgrindAgrees && !std.criterion.agree(e.Specimen, e.want, simulated) {
		return nil, err
	}
	return &e, nil
}

// judge returns the evidence that a candidate gives on all the runtimes, or nil if it does not count.
func (std standard) judge(ctx context.Context, l *lane, s specimen.Specimen) (*evidence, error) {
	e, err := std.screen(ctx, l, s, func() bool { return true })
	if e == nil {
		return nil, err
	}
	return e.corroborate(ctx, l)
}

func (e *evidence) mismatches() []mismatch {
	return e.standard.criterion.mismatches(e.Specimen, e.want, e.tested.Outcome)
}

func (e *evidence) showsFault() bool {
	return !e.standard.failure.givesOutputs() || e.mismatches() != nil
}
