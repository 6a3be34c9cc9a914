package reduce

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/specimen"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/clsource"
)

// errAgree says that a specimen shows no fault.
var errAgree = errors.New("the runtimes agree")

// findFault goes through a case's launches, and returns the first that shows a fault. Each launch starts from what the
// reference left in the buffers, so that rounding does not build up.
func (r *Reduction) findFault(ctx, budget context.Context, q specimen.Sequence) (*evidence, error) {
	launches := slices.DeleteFunc(slices.Clone(q.Steps), func(s specimen.Step) bool { return s.Kernel == "" })
	if len(launches) == 0 {
		q.Steps = []specimen.Step{{}}
	}
	for i, step := range q.Steps {
		if step.Clear != "" {
			q.Apply(step, specimen.Outcome{})
			continue
		}
		if i > 0 && budget.Err() != nil {
			return nil, fmt.Errorf("the runtimes agree on its first %d steps, and --budget allows no more", i)
		}
		r.status.set(fmt.Sprintf("looking for the fault in step %d of %d", i+1, len(q.Steps)))
		// The scratch buffers of one launch are the inputs of the next.
		e, want, err := r.findInLaunch(ctx, budget, q.Specimen(step.Launch), len(launches) > 1)
		if found, objected := errors.AsType[objection](err); objected && strings.Contains(found.message, "data race") {
			if fenced := r.findWithFullFences(ctx, budget, q.Specimen(step.Launch), len(launches) > 1); fenced != nil {
				return fenced, nil
			}
		}
		if !errors.Is(err, errAgree) {
			return e, err
		}
		q.Apply(step, want)
	}
	scope := "it"
	if len(launches) > 1 {
		scope = fmt.Sprintf("each of the %d launches that were tried alone", len(launches))
	}
	return nil, fmt.Errorf("%s and %s agree on %s, so there is nothing to reduce",
		r.Tested.Device.Runtime(), r.reference().Device.Runtime(), scope)
}

// findWithFullFences mends a barrier that orders only one kind of memory, where the kernel needs both. clFFT's in-place
// transforms have one. If the fault stays, the race was not its cause.
func (r *Reduction) findWithFullFences(ctx, budget context.Context, s specimen.Specimen, oneOfSeveral bool) *evidence {
	fenced := clsource.WithFullFences(s.Source)
	if fenced == s.Source {
		return nil
	}
	s.Source = fenced
	e, _, err := r.findInLaunch(ctx, budget, s, oneOfSeveral)
	if err != nil {
		return nil
	}
	r.say("%s has a data race, since a barrier lacks a fence. The fault stays when all barriers have both fences", s.Kernel)
	return e
}

// findInLaunch returns the reference's outcome with errAgree.
func (r *Reduction) findInLaunch(
	ctx, budget context.Context, whole specimen.Specimen, oneOfSeveral bool,
) (_ *evidence, want specimen.Outcome, err error) {
	e := &evidence{Specimen: whole}
	if e.tested, err = r.lanes[0].tested.Run(ctx, measure.Trial{Specimen: whole}); err != nil {
		return nil, want, err
	}
	e.standard.failure = failureOf(e.tested)
	e.standard.limits = hangLimits(e.standard.failure, r.HangWait)
	// The criterion for wrong outputs is still to be found. After a crash, the outputs only have to be near each other.
	isChecked := func(b specimen.Buffer) bool { return b.Written && !b.Scratch }
	needsScratch := oneOfSeveral || !slices.ContainsFunc(whole.Buffers, isChecked)
	e.standard.criterion = criterion{share: 1, scratch: needsScratch && e.standard.failure.givesOutputs()}
	if e.standard.failure.inBuild {
		e.Specimen = specimen.Specimen{Source: whole.Source, Options: whole.Options}
	}
	// Oclgrind could take hours over the whole launch, which is needed only to go on to the next.
	if e.standard.failure.givesOutputs() && (r.Reference != nil || oneOfSeveral) {
		if err := r.askReference(ctx, e); err != nil {
			return nil, e.want, err
		}
	}
	r.original = e.Specimen
	small, err := r.firstCut(ctx, budget, e)
	if err == nil {
		err = r.calibrate(ctx, small)
	}
	// An order that atomics leave open shows only in a scratch buffer, and there Oclgrind has a third one.
	if err == nil && small.standard.failure.givesOutputs() && !small.standard.oclgrindAgrees &&
		(criterion{}).mismatches(small.Specimen, small.want, small.tested.Outcome) == nil {
		err = errAgree
	}
	return small, e.want, err
}

// askReference fills in what the reference gives, and the criterion. It returns errAgree if there is no fault.
func (r *Reduction) askReference(ctx context.Context, e *evidence) (err error) {
	var o measure.Observation
	if l := r.lanes[0]; l.reference != nil {
		o, err = l.reference.Run(ctx, measure.Trial{Specimen: e.Specimen})
		if err == nil && o.Status != record.Pass {
			err = fmt.Errorf("the kernel %s on the reference, %s, so it gives no right answer:\n%s",
				failureOf(o), l.reference.Device.Runtime(), o.Message)
		}
	} else if e.Kernel != "" {
		_, o, err = strictestAudit(ctx, l, e.Specimen, r.MayBeUninitialised)
	}
	if e.want = o.Outcome; err != nil || !e.standard.failure.givesOutputs() {
		return err
	}
	var differ bool
	if e.standard.criterion, differ = criterionFor(e.Specimen, e.want, e.tested.Outcome, e.standard.criterion.scratch); !differ {
		return errAgree
	}
	return nil
}

// firstCut drops the unused code and most of the work-groups, before Oclgrind has to vouch for what is left.
func (r *Reduction) firstCut(ctx, budget context.Context, whole *evidence) (best *evidence, err error) {
	var lastErr error
	shows := func(s specimen.Specimen) bool {
		e := &evidence{Specimen: s, standard: whole.standard}
		if e.tested, lastErr = e.standard.test(ctx, r.lanes[0], s); lastErr != nil {
			return false
		}
		if lastErr = errAgree; failureOf(e.tested) == whole.standard.failure {
			lastErr = r.askReference(ctx, e)
		}
		if lastErr == nil {
			best = e
		}
		return lastErr == nil
	}
	pruned := whole.Specimen
	pruned.Source = prune(pruned.Source, pruned.Kernel)
	for _, s := range []specimen.Specimen{pruned, whole.Specimen} {
		// Any error but errAgree is mostly the same at every size.
		lastErr = nil
		fewestGroups(s, func(s specimen.Specimen) bool {
			return budget.Err() == nil && (lastErr == nil || errors.Is(lastErr, errAgree)) && shows(s)
		})
		if objected := errors.As(lastErr, new(objection)); best != nil || !objected && shows(s) {
			return best, nil
		}
	}
	if errors.Is(lastErr, errAgree) && !whole.standard.failure.givesOutputs() {
		lastErr = fmt.Errorf("the kernel %s once, and not again:\n%s", whole.standard.failure, whole.tested.Message)
	}
	return nil, lastErr
}

// calibrate completes the standard of a specimen that shows the fault: it turns on each check that the specimen passes.
func (r *Reduction) calibrate(ctx context.Context, e *evidence) error {
	l, std := r.lanes[0], &e.standard
	if std.failure.status != record.Timeout {
		std.limits.tested = deviceLimit(l.tested)
	}
	audit, simulated, err := strictestAudit(ctx, l, e.Specimen, r.MayBeUninitialised)
	if std.failure.inBuild && errors.As(err, new(objection)) {
		// The program may use a vendor's extension. It never runs, so it cannot have undefined behaviour.
		err, std.buildLog = nil, e.tested.Message
	} else if err == nil {
		std.audit, std.audited, std.limits.oclgrind = audit, true, oclgrindLimit(simulated.Took)
		e.Specimen, err = e.Bind(simulated.Parameters)
	}
	if std.oclgrindAgrees = std.audited; err != nil || l.reference == nil {
		return err
	}
	reference, err := l.reference.Run(ctx, measure.Trial{Specimen: e.Specimen, Twice: true})
	std.repeats, std.limits.reference = reference.Status == record.Pass, deviceLimit(l.reference)
	std.oclgrindAgrees = std.audited && std.criterion.agree(e.Specimen, e.want, simulated.Outcome)
	if err == nil && !std.repeats && !std.oclgrindAgrees && !std.criterion.scratch {
		err = errors.New("the reference's outputs vary from run to run, and are not Oclgrind's. " +
			"The kernel has no single right answer, as where atomics leave an order open")
	}
	return err
}
