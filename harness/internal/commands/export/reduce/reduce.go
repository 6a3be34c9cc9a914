// Package reduce shrinks a case on which a runtime fails, until it is small enough for a bug report.
//
// It finds the first launch that shows the fault, and takes a standard from how that launch behaves on the runtime
// under test, on the reference and on Oclgrind. It then proposes smaller launches and data, and C-Vise proposes smaller
// sources. A candidate replaces the best one only if it meets the standard.
package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"clsuite/harness/internal/bench/specimen"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
	"clsuite/internal/signals"

	"github.com/dustin/go-humanize/english"
)

// mostLanes bounds the candidates that are tested at once. Each has a context on the device under test, and
// C-Vise discards all but the first that passes.
const mostLanes = 8

// Sides are the runtimes of a reduction.
type Sides struct {
	Tested, Oclgrind measure.Runtime
	// Reference is nil if Oclgrind is the reference.
	Reference *measure.Runtime
}

func (s Sides) reference() measure.Runtime {
	if s.Reference == nil {
		return s.Oclgrind
	}
	return *s.Reference
}

// A Reduction is the work on one case.
type Reduction struct {
	Sides
	// CVise is the path of that program.
	CVise string
	// Scratch is an empty folder.
	Scratch string
	// Budget bounds the search, and Timeout one run of the original or of the outcome on one runtime.
	Budget, Timeout time.Duration
	// HangWait is the time after which a candidate hangs as the original does.
	HangWait time.Duration
	// MayBeUninitialised is the manifest's skip_uninitialised_check.
	MayBeUninitialised bool
	Stderr             io.Writer
	Say                func(format string, args ...any)

	lanes  []*lane
	status *status
	// original is the launch that showed the fault, before anything was cut from it.
	original specimen.Specimen
	// milestones has the best candidate after each stage, in case the last one does not fail in a new process.
	milestones []*evidence

	best *evidence
	// eager is set once the reference has objected to a candidate that Oclgrind had passed.
	eager bool

	// mutex guards the fields of a reduction while C-Vise's candidates are tested at once.
	mutex sync.Mutex
	tried int
	// fault is the first error that was not a candidate's.
	fault error
}

// Run returns the smallest specimen that it has found once the budget, the context or the ideas have run out. It fails
// only if the case shows no fault that can be reduced.
func (r *Reduction) Run(ctx context.Context, q specimen.Sequence) (*Report, error) {
	began := signals.Now()
	budget, stop := signals.WithTimeout(ctx, r.Budget)
	defer stop()
	// The last twentieth is kept for fitting the launch and the data to the last source.
	searching, stopSearching := signals.WithTimeout(budget, r.Budget-r.Budget/20)
	defer stopSearching()
	for i := range min(runtime.GOMAXPROCS(0), mostLanes) {
		l := newLane(filepath.Join(r.Scratch, strconv.Itoa(i)), r.Sides, r.Timeout)
		defer l.close()
		r.lanes = append(r.lanes, l)
	}
	r.status = newStatus(r.Stderr, r.Budget)
	defer r.status.end()
	var err error
	if r.best, err = r.findFault(ctx, budget, q); err != nil {
		return nil, err
	}
	r.say("%s %s on %s: reducing it for up to %v, and Ctrl-C keeps the best so far",
		subjectOf(r.original), r.best.standard.failure, r.Tested.Device.Runtime(), r.Budget)
	r.milestones = []*evidence{r.best}
	r.shrink(budget, searching)

	report := &Report{Sides: r.Sides, original: r.original, CutShort: searching.Err() != nil, Fault: r.fault}
	if ctx.Err() == nil {
		report.confirmed = r.confirm(ctx)
		report.Vanished = !report.confirmed && ctx.Err() == nil
	}
	report.evidence, report.tried, report.took = *r.best, r.tried, signals.Since(began)
	if report.standard.failure.status == record.Timeout {
		waited := r.HangWait
		if report.confirmed {
			waited = r.Timeout
		}
		report.tested.Message = fmt.Sprintf("it was stopped after %v", waited)
	}
	report.Source = layOut(context.WithoutCancel(ctx), report.Source)
	return report, nil
}

func (r *Reduction) say(format string, args ...any) {
	r.status.clear()
	r.Say(format, args...)
}

// shrink lets C-Vise run until searching ends, and its own steps until ctx does.
func (r *Reduction) shrink(ctx, searching context.Context) {
	holds := func(s specimen.Specimen) bool { return r.try(ctx, s) }
	r.status.set("shrinking the launch")
	if source, ok := preprocess(r.best.Specimen, r.Tested.Device); ok {
		r.trySource(holds, prune(source, r.best.Kernel))
	}
	r.shrinkLaunch(holds)
	plainData(r.best.Specimen, holds, counting, zeros)
	r.finishStage(ctx, "launch")
	for before := ""; before != essence(r.best.Source); {
		before = essence(r.best.Source)
		for _, s := range stages {
			if searching.Err() != nil || r.fault != nil || r.best.size() == 0 {
				break
			}
			earlier := r.best
			if r.shrinkSource(ctx, searching, s); r.best != earlier {
				r.trySource(holds, prune(r.best.Source, r.best.Kernel))
				r.shrinkLaunch(holds)
				r.finishStage(ctx, s.name)
			}
		}
	}
	plainData(r.best.Specimen, holds, zeros, counting)
}

func (r *Reduction) trySource(holds test, source string) {
	if s := r.best.Specimen; essence(source) != essence(s.Source) {
		s.Source = source
		holds(s)
	}
}

// shrinkLaunch is worth repeating as the source shrinks. It leaves the source alone, so the runtimes' caches answer.
func (r *Reduction) shrinkLaunch(holds test) {
	for _, shrink := range []func(specimen.Specimen, test) specimen.Specimen{
		fewestOptions, fewestGroups, smallestGroups, smallestValues, shortestBuffers,
	} {
		shrink(r.best.Specimen, holds)
	}
}

// try makes a candidate the best if it counts.
func (r *Reduction) try(ctx context.Context, s specimen.Specimen) bool {
	if r.fault != nil || ctx.Err() != nil {
		return false
	}
	e, err := r.best.standard.judge(ctx, r.lanes[0], s)
	r.best = cmp.Or(e, r.best)
	r.count(ctx, r.best.Source, err)
	return e != nil
}

// count notes that a candidate was tried, and shows the size of the smallest source so far.
func (r *Reduction) count(ctx context.Context, smallest string, err error) {
	if r.tried++; ctx.Err() == nil && r.fault == nil {
		r.fault = err
	}
	r.status.show(fmt.Sprintf("%d bytes of source are left after %s", len(smallest), english.Plural(r.tried, "candidate", "")))
}

// finishStage tells how things stand. A smaller kernel runs faster, and may pass checks that the original did not.
func (r *Reduction) finishStage(ctx context.Context, name string) {
	if ctx.Err() != nil {
		return
	}
	e := *r.best
	e.Source = layOut(ctx, e.Source)
	if std := &e.standard; std.audited {
		audit, simulated, err := strictestAudit(ctx, r.lanes[0], e.Specimen, r.MayBeUninitialised)
		if err == nil && audit.covers(std.audit) {
			std.audit, std.limits.oclgrind = audit, oclgrindLimit(simulated.Took)
		}
	}
	r.best, r.milestones = &e, append(r.milestones, &e)
	r.say("after the %s: %s", name, describeSize(e.Specimen))
}

// confirm goes back to the latest candidate that also fails in new processes, as it must in the reproducer.
func (r *Reduction) confirm(ctx context.Context) bool {
	r.status.set("checking the outcome in new processes")
	for _, candidate := range slices.Backward(slices.Compact(append(r.milestones, r.best))) {
		r.lanes[0].close()
		std := candidate.standard
		std.limits = limits{}
		if e, err := std.judge(ctx, r.lanes[0], candidate.Specimen); e != nil {
			r.best = e
			return true
		} else if errors.Is(err, context.Canceled) {
			return false
		}
	}
	return false
}
