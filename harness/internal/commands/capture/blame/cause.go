package blame

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/clsource"
)

const (
	blamesApplication = "the likelier cause is the application's own race or undefined behaviour"
	blamesReference   = "the likelier cause is a fault of the reference, so the folder may expect the wrong values"
	blamesRuntime     = "the likelier cause is a miscompile by the program's runtime"
)

// askOclgrind replays the launch as "suite check --sanitize" would. If that takes too long, it replays only the first
// and the last work-group, and then sets partial.
func (in *inquiry) askOclgrind(ctx context.Context, adapt func(*measure.Worker)) (r replay, partial bool) {
	settings := in.reference.Settings
	env, err := measure.SanitizerEnvForReplay()
	if err != nil {
		r.Status, r.Message = record.Skipped, "the package oclgrind is not installed"
		return r, false
	}
	settings.Env, settings.Device, settings.Timeout = env, "", settings.Timeout/3
	oclgrind, err := openSide(ctx, in.app, settings)
	if err != nil {
		r.Status, r.Message = record.Error, err.Error()
		return r, false
	}
	if r = oclgrind.replay(ctx, in.launch, adapt); r.Status == record.Timeout {
		r = oclgrind.replay(ctx, in.launch, func(w *measure.Worker) {
			adapt(w)
			w.Env = append(slices.Clone(w.Env), "OCLGRIND_QUICK=1")
		})
		return r, true
	}
	return r, false
}

// Many kernels order their accesses to global memory with a barrier that fences only local memory. Oclgrind reports
// that as a race, which is beside the point if the full fences change nothing.
func withFullFences(w *measure.Worker) { w.Case.Source = clsource.WithFullFences(w.Case.Source) }

// isWrongWithFullFences reports whether the kernel has barriers, and the program's device gives the same wrong values
// if those have both fences.
func (in *inquiry) isWrongWithFullFences(ctx context.Context) bool {
	if !in.launch.Traits.Barriers || in.again == nil {
		return false
	}
	return in.sidesWithProgram(in.onTestedSide(ctx, withFullFences))
}

// cause says who is likelier to blame for a difference, and why.
func (in *inquiry) cause(ctx context.Context) string {
	adapt, opinion := func(*measure.Worker) {}, "Oclgrind finds no race or undefined behaviour"
	if in.isWrongWithFullFences(ctx) {
		adapt, opinion = withFullFences, "It is as wrong with both fences at every barrier, and then "+opinion
	}
	third, partial := in.askOclgrind(ctx, adapt)
	if third.Status == record.Wrong && third.findings != nil {
		return blamesApplication + ":\n" + strings.ReplaceAll(third.findings[0].Report, in.launch.Dir+"/", "")
	}
	answered := third.Status == record.Pass
	withReference, withProgram, all := in.votes(third.outputs, partial)
	if partial {
		opinion += " in the two work-groups that it had time for"
	}
	switch {
	case !answered:
		opinion = fmt.Sprintf("Oclgrind gives no opinion (%s: %s)", third.Status, record.FirstLine(third.Message))
	case all == 0:
	case 2*withReference > all:
		opinion += ", and agrees with the reference"
	case 2*withProgram > all:
		return blamesReference + ". " + opinion + ", and agrees with the program"
	default:
		return "the likelier cause is that the kernel relies on something that OpenCL leaves to the runtime. " +
			opinion + ", but gives a third answer"
	}
	// A whole run of Oclgrind would have found a race.
	if (partial || !answered) && !in.launch.Traits.Atomics && in.referenceDependsOnOrder(ctx) {
		const evidence = "the reference's answer changes when the work-items run in another order"
		if in.programIgnoresOrder(ctx) {
			return blamesReference + ": " + evidence + ", and the program's does not. " + opinion
		}
		return blamesApplication + ": " + evidence + ". " + opinion
	}
	switch {
	case in.again == nil:
		return blamesRuntime + ", where a replay fails or is not possible. " + opinion
	case !in.isWrongAgain():
		return "the likelier cause is a fault of the runtime or the device that comes and goes, unless another queue or thread " +
			"wrote to the buffer: a replay there gives the reference's values, so the folder may pass. " + opinion
	}
	return blamesRuntime + ", where a replay is wrong too. " + opinion
}

// isWrongAgain reports whether the replay on the program's device is past the tolerance too.
func (in *inquiry) isWrongAgain() bool {
	return slices.ContainsFunc(in.suspect(), func(o *output) bool {
		if o.isList {
			return o.unmatched(in.again[o.Name]) > 0
		}
		return o.outside(in.again[o.Name]) != nil
	})
}

// votes counts the suspect values at which other outputs are much nearer to one side than the two sides are to each
// other. Of partial outputs, only the values that were written count.
func (in *inquiry) votes(other outputs, partial bool) (withReference, withProgram, all int) {
	const nearer = 8
	for _, o := range in.suspect() {
		for _, value := range o.suspects {
			if other == nil || partial && distance(o.load(other[o.Name], value), o.load(o.Before(), value)) == 0 {
				continue
			}
			apart := o.off(o.got, value)
			if all++; nearer*o.off(other[o.Name], value) < apart {
				withReference++
			} else if nearer*distance(o.load(other[o.Name], value), o.load(o.got, value)) < apart {
				withProgram++
			}
		}
	}
	return withReference, withProgram, all
}

func (in *inquiry) sidesWithReference(other outputs) bool {
	votes, _, all := in.votes(other, false)
	return 2*votes > all
}

func (in *inquiry) sidesWithProgram(other outputs) bool {
	_, votes, all := in.votes(other, false)
	return 2*votes > all
}

func (in *inquiry) referenceDependsOnOrder(ctx context.Context) bool {
	return slices.ContainsFunc(in.reordered(ctx), func(probed outputs) bool { return !in.sidesWithReference(probed) })
}

// programIgnoresOrder reports whether the program's device gives the same values with the work-items numbered backward.
func (in *inquiry) programIgnoresOrder(ctx context.Context) bool {
	return in.again != nil && in.sidesWithProgram(in.onTestedSide(ctx, func(w *measure.Worker) {
		w.Case.Source, w.Limit = backward(true)(w.Case.Source), in.probeLimit(w.Limit)
	}))
}
