package history

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"clsuite/harness/internal/record"
)

var many = flag.Bool("many", false, "simulate as many histories as docs/statistics.md gives figures for")

// A machine makes nights from recorded runs on two shared cores: three idle ones, and one under load.
type machine struct {
	runs []*record.Result
	dice *rand.Rand
	// mixes draws a run for each case, where a night otherwise takes all its cases from one.
	mixes bool
}

func newMachine(t *testing.T, seed uint64) *machine {
	m := &machine{dice: rand.New(rand.NewPCG(seed, 2))}
	for _, name := range []string{"idle-1", "idle-2", "idle-3", "loaded-1"} {
		run, err := record.Read("../compare/testdata/epyc-" + name + ".json")
		if err != nil {
			t.Fatal(err)
		}
		m.runs = append(m.runs, run)
	}
	return m
}

// run is under load on one night in ten.
func (m *machine) run() *record.Result { return m.runs[m.dice.IntN(10)/3] }

func day(night int) time.Time { return time.Date(2026, 1, 1+night, 2, 0, 0, 0, time.UTC) }
func file(night int) string   { return fmt.Sprint(night, ".json") }

// nights draws each case's rounds anew from a run's. factor scales case k on a night, and edit may change the result.
func (m *machine) nights(count int, factor func(night, k int) float64,
	edits ...func(night int, r *record.Result)) (nights []*Night) {
	for night := range count {
		from := m.run()
		r := *from
		r.Started, r.Cases = day(night), nil
		for k := range from.Cases {
			if m.mixes {
				from = m.run()
			}
			c, rounds := *from.Cases[k], from.Cases[k].RoundMedians()
			c.Rounds, c.Stages = make([]record.Round, len(rounds)), nil
			for i := range c.Rounds {
				c.Rounds[i].SamplesNS = record.Samples{int64(factor(night, k) * rounds[m.dice.IntN(len(rounds))])}
			}
			c.Summarise()
			r.Cases = append(r.Cases, &c)
		}
		for _, edit := range edits {
			edit(night, &r)
		}
		nights = append(nights, NewNight(file(night), &r))
	}
	return nights
}

func unchanged(int, int) float64 { return 1 }

// step scales one case, or all if k is -1, from one night up to another.
func step(k, from, to int, by float64) func(int, int) float64 {
	return func(night, of int) float64 {
		if (of == k || k < 0) && from <= night && night < to {
			return by
		}
		return 1
	}
}

func of(nights []*Night) *History { return Of(nights, Options{Threshold: 0.05}) }

func TestSimulatedNights(t *testing.T) {
	const nights = 60
	// A few trials scatter about the goals, and so get twice their room.
	trials, room := 20, 2
	if *many {
		trials, room = 400, 1
	}
	for _, mixes := range []bool{false, true} {
		m := newMachine(t, 1)
		m.mixes = mixes
		found, seen, falseChanges := 0, 0, 0
		for range trials {
			falseChanges += min(1, len(of(m.nights(nights, unchanged)).Changes))
			k, at := m.dice.IntN(len(m.runs[0].Cases)), 10+m.dice.IntN(nights-19)
			changes := slices.DeleteFunc(of(m.nights(nights, step(k, at, nights, 1.25))).Changes, func(c *Change) bool {
				return c.ID != m.runs[0].Cases[k].ID
			})
			if seen += min(1, len(changes)); len(changes) == 1 && changes[0].InForce && at-1 <= changes[0].Night &&
				changes[0].Night <= at+1 {
				found++
			}
		}
		t.Logf("mixing runs: %v. Of %d steps, %d are seen and %d placed within a night. "+
			"%d unchanged histories have a change.", mixes, trials, seen, found, falseChanges)
		if 10*(trials-found) > room*trials || 20*falseChanges > room*trials {
			t.Error("the goals are 9 in 10, and 1 in 20")
		}
	}
}
