package fleet

import (
	"fmt"
	"maps"
	"slices"

	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// findFaults fails the cards whose counters or memory show a fault, in any of their results.
func (g *Group) findFaults() {
	// GPU drivers keep a little memory for themselves, and ECC takes up to an eighth. One HBM stack is a sixth or more.
	const slack, muchLess, gib = 0.02, 0.85, 1 << 30
	sizes := make([]float64, len(g.Cards))
	for i, c := range g.Cards {
		sizes[i] = float64(c.device.GlobalMemory)
	}
	usual := stats.HighQuantile(sizes, 0.5)
	for _, c := range g.Cards {
		for _, r := range c.runs {
			for _, fault := range r.faults {
				c.find(faulty, "%s%s", fault, c.in(r))
			}
			const less = "it has less memory than its peers: %.1f GiB, where they have %.1f%s"
			// A runtime for the CPU may report whatever memory was free.
			if size := float64(r.memory); size > 0 && size < muchLess*usual && c.device.Type != "cpu" {
				c.find(faulty, less, size/gib, usual/gib, c.in(r))
			} else if size < (1-slack)*usual && r == c.runs[0] {
				c.find(remark, less, size/gib, usual/gib, "")
			}
		}
	}
}

// A trial is a case with one build of its kernel.
type trial struct{ id, kernel string }

// A tally counts the cards that ran a trial, and those on which it has ever failed.
type tally struct{ ran, failed int }

// common reports whether nearly all cards fail, which points to the kernel or the runtime.
func (t tally) common() bool { return t.failed > 1 && 10*t.failed >= 9*t.ran }

func (g *Group) tallyTrials() map[trial]tally {
	tallies := map[trial]tally{}
	for _, c := range g.Cards {
		failed := map[trial]bool{}
		for _, o := range c.outcomes {
			if key := (trial{o.id, o.kernel}); o.status != record.Skipped {
				failed[key] = failed[key] || o.status.Failed()
			}
		}
		for key, did := range failed {
			t := tallies[key]
			if t.ran++; did {
				t.failed++
			}
			tallies[key] = t
		}
	}
	return tallies
}

// findFailures fails a card for a case that its peers did not fail, even if it has passed since: a card that is
// wrong only now and then is the hardest to find. Any other failure counts only until the case passes.
func (g *Group) findFailures() {
	tallies, common := g.tallyTrials(), map[string]bool{}
	for _, c := range g.Cards {
		newest := c.newest()
		for _, o := range c.outcomes {
			if !o.status.Failed() {
				continue
			}
			t, latest := tallies[trial{o.id, o.kernel}], newest[o.task]
			// If no peer ran this build and the kernel has been edited since, the old kernel may have caused the
			// failure.
			edited := t.ran == 1 && latest.kernel != o.kernel
			switch {
			case !t.common() && health.MayBeTheCard(o.status) && !edited:
				c.fail(faulty, o)
			case latest != o:
			case !t.common() && o.status == record.BuildError && t.ran > 1:
				c.fail(faulty, o)
			default:
				c.fail(blameless, o)
				if t.common() {
					common[o.id] = true
				}
			}
		}
	}
	if ids := slices.Sorted(maps.Keys(common)); len(ids) > 0 {
		g.Notes = append(g.Notes, fmt.Sprintf("%s failed on nearly all of its cards, such as %s, which points "+
			"to the kernel or the runtime and not to the cards", count(len(ids), "case"), ids[0]))
	}
}

func (c *Card) fail(g grade, o outcome) {
	c.worsen(g, o.id+": "+string(o.status))
	if slices.ContainsFunc(c.Failures, func(f Failure) bool { return f.ID == o.id && f.Status == o.status }) {
		return
	}
	failure := Failure{ID: o.id, Status: o.status, Message: o.text}
	if o.run != c.runs[0] {
		failure.File = o.run.file
	}
	c.Failures = append(c.Failures, failure)
}
