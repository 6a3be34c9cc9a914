package blame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"clsuite/harness/internal/commands/capture/folder"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
)

// An inquiry finds out why a launch's outputs are not the reference's.
type inquiry struct {
	*Judge
	kernel  *kernel
	launch  *folder.Folder
	outputs []*output
	// took is the time of the replay on the reference.
	took time.Duration
	// again is a replay on the program's own device, if one was needed and possible.
	again outputs
}

func newInquiry(j *Judge, k *kernel, launch *folder.Folder, right outputs, took time.Duration) *inquiry {
	in := &inquiry{Judge: j, kernel: k, launch: launch, took: took}
	for _, b := range launch.Outputs() {
		in.outputs = append(in.outputs, newOutput(launch, b, right[b.Name]))
	}
	return in
}

// suspect returns the outputs that have values which are not explained.
func (in *inquiry) suspect() []*output {
	return slices.DeleteFunc(slices.Clone(in.outputs), func(o *output) bool { return len(o.suspects) == 0 })
}

// verdict returns an error if the launch cannot be judged.
func (in *inquiry) verdict(ctx context.Context) (Verdict, error) {
	traits := in.launch.Traits
	switch {
	case !slices.ContainsFunc(in.outputs, func(o *output) bool { return !o.isSame() }):
		return Same, nil
	case len(in.suspect()) == 0:
		return Rounding, nil
	case traits.Stateful:
		return 0, errors.New("it uses a variable at program scope, whose value is not recorded")
	}
	var undecided error
	if traits.Atomics {
		if undecided = in.excuseOrder(ctx); len(in.suspect()) == 0 {
			return Order, nil
		}
	}
	in.again = in.onTestedSide(ctx, nil)
	if in.again != nil && !in.isWrongAgain() && !slices.ContainsFunc(in.suspect(), (*output).writesASuspect) {
		return 0, fmt.Errorf("%s. No replay changes such values, so another queue or thread may have written them", in.suspect()[0].describe())
	}
	// Rounding gives the same values every time, unless atomics change the order of a sum.
	if traits.Floats && (in.again == nil || in.repeats() || traits.Atomics) {
		if in.excuseRounding(ctx); len(in.suspect()) == 0 {
			return Rounding, nil
		}
	}
	if undecided == nil && in.dependsOnGroupSize(ctx) {
		undecided = errors.New("the program leaves the size of the work-groups to the runtime, and the outputs depend on it")
	}
	return Differs, cmp.Or(ctx.Err(), undecided)
}

// dependsOnGroupSize reports whether the runtime chooses the work-groups, and the suspect values change with its choice.
func (in *inquiry) dependsOnGroupSize(ctx context.Context) bool {
	if in.launch.Launch.Local != nil || !in.launch.Traits.SeesGroups {
		return false
	}
	probed := in.reference.replay(ctx, in.launch.InGroupsOfOne(), nil).outputs
	return probed != nil && !in.sidesWithReference(probed)
}

// repeats reports whether the replay on the program's device has the program's values where those are suspect.
func (in *inquiry) repeats() bool {
	return in.again != nil && !slices.ContainsFunc(in.outputs, func(o *output) bool {
		return slices.ContainsFunc(o.suspects, func(value int) bool {
			return distance(o.load(in.again[o.Name], value), o.load(o.got, value)) > 0
		})
	})
}

// onTestedSide returns the outputs of a replay on the program's device, or nil.
func (in *inquiry) onTestedSide(ctx context.Context, adapt func(*measure.Worker)) outputs {
	if tested := in.testedSide(ctx, in.kernel, in.launch.Launch); tested != nil {
		return tested.replay(ctx, in.launch, adapt).outputs
	}
	return nil
}

// probeLimit shortens a time limit, since a work-group that waits for the one before it never ends when they run backward.
func (in *inquiry) probeLimit(limit time.Duration) time.Duration {
	return min(limit, time.Minute+10*in.took)
}

// try returns the outputs of a probe, or nil if it does not apply or fails.
func (in *inquiry) try(ctx context.Context, p probe) outputs {
	launch := in.launch
	w := in.reference.workers[launch.Dir]
	if in.kernel.useless[p.name] {
		return nil
	}
	if p.seed != 0 {
		launch = launch.Nudged(p.seed)
	} else if p.rewrite != nil {
		if w.Case.Source = p.rewrite(w.Case.Source); w.Case.Source == "" || w.Case.SPIRV != nil {
			launch, in.kernel.useless[p.name] = nil, true
		}
	}
	if launch == nil {
		return nil
	}
	probed := in.reference.replay(ctx, launch, func(own *measure.Worker) {
		own.Case.Source, own.Case.BuildOptions = w.Case.Source, own.Case.BuildOptions+" "+p.options
		own.Limit = in.probeLimit(own.Limit)
	})
	in.kernel.useless[p.name] = probed.Status != record.Pass
	return probed.outputs
}

// reordered returns the outputs of the probes that change the order of the work-items.
func (in *inquiry) reordered(ctx context.Context) (all []outputs) {
	for _, p := range orderProbes {
		if probed := in.try(ctx, p); probed != nil {
			all = append(all, probed)
		}
	}
	return all
}

// excuseOrder clears the suspects that the order of atomic operations explains. It returns an error if only outputs
// are left whose values depend on that order in ways that cannot be checked.
func (in *inquiry) excuseOrder(ctx context.Context) (undecided error) {
	reordered, decided := in.reordered(ctx), false
	for _, o := range in.suspect() {
		moves := slices.ContainsFunc(reordered, func(probed outputs) bool { return len(o.outside(probed[o.Name])) > 0 })
		keepsValues := !slices.ContainsFunc(reordered, func(probed outputs) bool { return o.unmatched(probed[o.Name]) > 0 })
		switch o.isList = moves && keepsValues; {
		case (o.isList || reordered == nil) && o.unmatched(o.got) == 0:
			o.suspects = nil
		case reordered == nil:
			undecided = fmt.Errorf("%s differs, but the kernel has atomics, and cannot be run in another order to see whether that matters", o.Name)
		case o.isList || !moves && !o.element.Floating():
			decided = true
		default:
			for _, probed := range reordered {
				o.excuse(probed[o.Name])
			}
			// A sum of floats moves only a little. Labels or places in a table may take any value.
			if mostlyExplained := 2*len(o.suspects) <= o.past; o.element.Floating() {
				decided = decided || len(o.suspects) > 0
			} else if mostlyExplained {
				o.suspects = nil
			} else {
				undecided = fmt.Errorf("%s differs, but its values also depend on the order of the kernel's atomics", o.Name)
			}
		}
	}
	if decided {
		return nil
	}
	return undecided
}

// excuseRounding clears the suspects that another rounding explains.
func (in *inquiry) excuseRounding(ctx context.Context) {
	for _, o := range in.suspect() {
		o.excuseTies()
	}
	if len(in.suspect()) > 0 && !in.launch.Traits.Atomics && !in.referenceIsSteady(ctx) {
		return
	}
	for _, p := range roundingProbes(in.launch.FiltersLinearly()) {
		if len(in.suspect()) == 0 {
			return
		}
		if probed := in.try(ctx, p); probed != nil {
			for _, o := range in.suspect() {
				o.excuse(probed[o.Name])
			}
		}
	}
}

// referenceIsSteady reports whether a second replay gives the first one's values. A race would otherwise move them
// under every probe, and pass for rounding.
func (in *inquiry) referenceIsSteady(ctx context.Context) bool {
	second := in.reference.replay(ctx, in.launch, nil).outputs
	return second != nil && !slices.ContainsFunc(in.suspect(), func(o *output) bool { return o.outside(second[o.Name]) != nil })
}
