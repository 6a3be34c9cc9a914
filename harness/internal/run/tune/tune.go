// Package tune searches a variant's defines for the fastest that give the right answer, and keeps
// them in a file. docs/tuning.md explains the method.
package tune

import (
	"cmp"
	"context"
	"slices"
	"time"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/record"
)

// Options say what to tune, and how hard.
type Options struct {
	// Case has the default defines.
	Case   plan.Case
	Device record.Device
	// Settings.Rounds is how often the finalists are measured. A Settings.Timeout of 0 leaves the
	// time limit to the tuner.
	Settings  record.Settings
	Budget    time.Duration
	Threshold float64
	// Jobs is how many workers run at once, or 0 for a number that suits the device.
	Jobs int
	// Progress hears how things stand, after each measurement.
	Progress func(*Outcome)
}

// A Choice says why a candidate was chosen.
type Choice string

// The choices.
const (
	// Faster is a gain that the rule of "suite ab" confirms.
	Faster Choice = "faster"
	// Default is for want of a confirmed gain.
	Default Choice = "default"
	// Fixed is the fastest candidate where the default does not pass.
	Fixed Choice = "fixed"
	// Unconfirmed is the best so far of a search that was interrupted.
	Unconfirmed Choice = "unconfirmed"
)

// A Candidate is one set of values for the tuned defines, and how it fared in the search.
type Candidate struct {
	Defines  record.Values `json:"defines"`
	Status   record.Status `json:"status"`
	Message  string        `json:"message,omitempty"`
	KernelNS float64       `json:"kernel_ns,omitempty"`
}

// An Outcome is what tuning has found.
type Outcome struct {
	ID     string        `json:"id"`
	Device record.Device `json:"device"`
	// Combinations counts the candidates that the constraints allow, and the default.
	Combinations int `json:"combinations"`
	// Candidates are in the order in which they were tried. The first is the default.
	Candidates []*Candidate `json:"candidates"`
	// Finals compares each finalist, which a row's id names by its defines, with the default.
	Finals []*compare.Row `json:"finals"`
	// Chosen is nil if no candidate passed.
	Chosen *Entry `json:"chosen"`
}

// Ranked returns the candidates that passed, the fastest first.
func (o *Outcome) Ranked() []*Candidate {
	passed := slices.DeleteFunc(slices.Clone(o.Candidates), func(c *Candidate) bool { return c.Status != record.Pass })
	slices.SortStableFunc(passed, func(a, b *Candidate) int { return cmp.Compare(a.KernelNS, b.KernelNS) })
	return passed
}

type tuner struct {
	Options
	Outcome
	space *space
	guide *guide
	start time.Time
	// costs has the time that each passing candidate would take to measure again.
	costs []float64
}

// Run tunes one case. After an interruption it returns the best so far, along with ctx's error.
func Run(ctx context.Context, options Options) (*Outcome, error) {
	s, err := newSpace(options.Case, options.Device)
	if err != nil {
		return nil, err
	}
	t := &tuner{
		Options: options, space: s, guide: newGuide(s, 1), start: time.Now(),
		Outcome: Outcome{ID: options.Case.ID, Device: options.Device, Finals: []*compare.Row{}},
	}
	if err := t.measureDefault(ctx); err != nil {
		return nil, err
	}
	t.search(ctx)
	if err := t.confirm(ctx); err == nil {
		return &t.Outcome, nil
	} else if ctx.Err() == nil {
		return nil, err
	}
	if ranked := t.Ranked(); len(ranked) > 0 {
		t.choose(ranked[0].Defines, Unconfirmed, ranked[0].KernelNS, t.Candidates[0].KernelNS)
	}
	return &t.Outcome, ctx.Err()
}

func (t *tuner) choose(defines record.Values, why Choice, ns, defaultNS float64) {
	t.Chosen = &Entry{
		Benchmark: t.Case.Benchmark, Variant: t.Case.Variant, Case: t.Case.ID,
		Device: t.Options.Device.Name, Driver: driver(t.Options.Device), SourceSHA256: t.Case.SourceSHA256,
		Choice: why, KernelNS: ns, DefaultNS: defaultNS, Defines: t.Settings.Defines.With(defines),
	}
}

func (t *tuner) left() time.Duration { return t.Budget - time.Since(t.start) }
