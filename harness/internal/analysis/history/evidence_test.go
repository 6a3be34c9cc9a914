package history

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/record"
)

// A folder holds small results with steady times.
type folder []*record.Result

// nightly has four cases on each of some cards, which are measured together every night.
func nightly(nights, cards int) (f folder) {
	for night := range nights {
		for card := range cards {
			r := &record.Result{
				Started: day(night).Add(time.Duration(card) * time.Second), Settings: record.Settings{Rounds: 3},
				Device: record.Device{Name: "Card", Type: "gpu", UUID: fmt.Sprint(card)},
				Host:   record.Host{Name: "node"},
			}
			for k := range 4 {
				c := &record.Case{ID: fmt.Sprint("k", k, "/gpu/default"), Status: record.Pass}
				r.Cases = append(r.Cases, timed(c, 1))
			}
			f = append(f, r)
		}
	}
	return f
}

func timed(c *record.Case, factor float64) *record.Case {
	c.Rounds = nil
	for round := range 3 {
		c.Rounds = append(c.Rounds, record.Round{SamplesNS: record.Samples{int64(factor*1e6) + int64(round)}})
	}
	c.Summarise()
	return c
}

// from edits the results from a night on.
func (f folder) from(night int, edit func(*record.Result)) folder {
	for _, r := range f {
		if !r.Started.Before(day(night)) {
			edit(r)
		}
	}
	return f
}

// history names each file by its place in the folder.
func (f folder) history(since time.Time) *History {
	var nights []*Night
	for i, r := range f {
		nights = append(nights, NewNight(fmt.Sprintf("%03d.json", i), r))
	}
	return Of(nights, Options{Threshold: 0.05, Since: since, Now: day(500)})
}

func (f folder) finding() evidence.Finding { return f.history(time.Time{}).Evidence.Verdict() }

func fail(r *record.Result)     { r.Cases[0] = &record.Case{ID: r.Cases[0].ID, Status: record.Wrong} }
func slow(r *record.Result)     { timed(r.Cases[0], 2) }
func loseCase(r *record.Result) { r.Cases = r.Cases[1:] }
func toCPU(r *record.Result)    { r.Device = record.Device{Name: "Processor", Type: "cpu"} }
func swapCard(r *record.Result) { r.Device.UUID = "new" }

// cutShort leaves a run its first cases.
func cutShort(cases int) func(*record.Result) {
	return func(r *record.Result) {
		for _, c := range r.Cases {
			r.Plan = append(r.Plan, c.Planned())
		}
		r.Unfinished, r.Cases = true, r.Cases[:cases]
	}
}

func eachRound(edit func(*record.Round)) func(*record.Result) {
	return func(r *record.Result) {
		for _, c := range r.Cases {
			for i := range c.Rounds {
				edit(&c.Rounds[i])
			}
			c.Summarise()
		}
	}
}

func TestAHistoryPassesOnlyOnEvidence(t *testing.T) {
	const good, unproven, failed = evidence.Good, evidence.Unproven, evidence.Failed
	at := func(f folder, night int, edit func(*record.Result)) folder { edit(f[night]); return f }
	dated := func(year int) func(*record.Result) {
		return func(r *record.Result) { r.Started = r.Started.AddDate(year-r.Started.Year(), 0, 0) }
	}
	twoCommands := func() (f folder) {
		for _, r := range nightly(10, 1) {
			second := *r
			r.Cases, second.Cases, second.Started = r.Cases[:2], r.Cases[2:], r.Started.Add(time.Hour)
			f = append(f, r, &second)
		}
		return f
	}
	shared := eachRound(func(r *record.Round) { r.SharedDevice = true })
	untimed := eachRound(func(r *record.Round) { r.SamplesNS = nil })
	check := func(r *record.Result) { untimed(r); r.Settings.NoSamples = true }
	onlyFail := func(r *record.Result) { r.Cases = r.Cases[:1]; fail(r) }
	weekly := nightly(28, 1)
	for night, r := range weekly {
		if night%7 != 0 {
			loseCase(r)
		}
	}
	rented := nightly(20, 1)
	for night, r := range rented {
		r.Host.Name, r.Device.Name = fmt.Sprint(night), fmt.Sprint("Model ", min(night/5, 1))
	}
	for name, test := range map[string]struct {
		folder
		want    evidence.Finding
		changes string
	}{
		"healthy":              {nightly(10, 2), good, ""},
		"a case has gone":      {nightly(30, 1).from(20, loseCase), failed, "020.json missing k0 true"},
		"a case went long ago": {nightly(60, 1).from(20, loseCase), good, "020.json missing k0 false"},
		"a case came back":     {at(at(nightly(30, 1), 5, loseCase), 6, loseCase), good, "005.json missing k0 false"},
		"a weekly case":        {weekly, good, ""},
		"two commands a night": {twoCommands(), good, ""},
		"one of them is lost":  {twoCommands()[:19], failed, "018.json missing k2 true; 018.json missing k3 true"},
		"from GPU to CPU":      {nightly(90, 1).from(20, toCPU), failed, "020.json missing all cases true"},
		"a new card":           {nightly(23, 1).from(20, swapCard), failed, "020.json missing all cases true"},
		"rented machines":      {rented, good, ""},
		"a card failed, and was replaced long ago": {
			at(nightly(40, 1), 19, fail).from(20, swapCard), good,
			"019.json failed k0 false; 020.json missing all cases false",
		},
		"cut short":         {nightly(9, 1).from(8, cutShort(0)), failed, "008.json unfinished all cases true"},
		"cut short late":    {nightly(9, 1).from(8, cutShort(4)), unproven, "008.json unfinished all cases true"},
		"cut short once":    {at(nightly(9, 1), 4, cutShort(1)), good, "004.json unfinished all cases false"},
		"and then finished": {append(nightly(9, 1).from(8, cutShort(1)), nightly(9, 1)[8]), good, ""},
		"a clock far ahead": {at(nightly(9, 1).from(7, fail), 2, dated(2099)), failed, "007.json failed k0 true"},
		"a clock hours ahead": {
			at(nightly(9, 1).from(8, fail), 2, func(r *record.Result) { r.Started = day(500).Add(time.Hour) }), failed,
			"008.json failed k0 true",
		},
		"a clock reset":          {at(nightly(9, 1).from(8, fail), 8, dated(1970)), unproven, ""},
		"a clock behind":         {at(nightly(9, 1).from(8, fail), 8, dated(2020)), unproven, ""},
		"a GPU neighbour":        {nightly(9, 1).from(8, shared), unproven, ""},
		"no longer timed":        {nightly(9, 1).from(6, untimed), unproven, ""},
		"one result":             {nightly(1, 1), unproven, ""},
		"one night of two cards": {nightly(1, 2), unproven, ""},
		"too few times":          {nightly(3, 1).from(1, slow), unproven, ""},
		"just enough times":      {nightly(4, 1), good, ""},
		"and a step in them":     {nightly(4, 1).from(2, slow), evidence.Slower, "002.json slower k0 true"},
		"one check":              {nightly(1, 1).from(0, check), unproven, ""},
		"two checks":             {nightly(2, 1).from(0, check), good, ""},
		"a hundredfold, once":    {nightly(5, 1).from(4, func(r *record.Result) { timed(r.Cases[0], 100) }), unproven, ""},
		"nothing ever passed":    {nightly(3, 1).from(0, onlyFail), evidence.Skipped, ""},
	} {
		h := test.history(time.Time{})
		if got := h.Evidence.Verdict(); got != test.want || told(h.Changes) != test.changes {
			t.Errorf("%s: got %d, want %d, with %q and %v", name, got, test.want, told(h.Changes), h.Unproven)
		}
	}
	for _, edit := range []func(*record.Result){loseCase, toCPU} {
		if h := nightly(30, 1).from(20, edit).history(day(21)); h.Evidence.Verdict() != good {
			t.Errorf("after its date was accepted: %s", h.Summary())
		}
	}
}

// Each trial damages one part of a healthy or a faulty history.
func TestLosingAPartNeverPassesAndCopiesChangeNothing(t *testing.T) {
	dice := rand.New(rand.NewPCG(29, 1))
	for trial := range 500 {
		nights, cards, fault := 6+dice.IntN(10), 1+dice.IntN(3), dice.IntN(3)
		build := func() folder {
			faults := []func(*record.Result){func(*record.Result) {}, fail, slow}
			return nightly(nights, cards).from(nights-3, faults[fault])
		}
		whole := build().history(time.Time{})
		want := []evidence.Finding{evidence.Good, evidence.Failed, evidence.Slower}[fault]
		// Every other trial takes the last night, which no later result can make up for.
		place, k := dice.IntN(nights*cards), dice.IntN(4)
		if trial%2 == 0 {
			place = (nights-1)*cards + dice.IntN(cards)
		}
		isLast := place >= (nights-1)*cards

		copied := append(build(), build()[place]).history(time.Time{})
		if whole.Evidence.Verdict() != want || copied.Evidence.Verdict() != want ||
			told(copied.Changes) != told(whole.Changes) {
			t.Fatalf("trial %d: %q, and with a copy %q", trial, told(whole.Changes), told(copied.Changes))
		}

		f, shown := build(), isLast
		r := f[place]
		loss := []string{"a case", "its end", "a round", "a file", "a device"}[dice.IntN(5)]
		switch loss {
		case "a case":
			r.Cases = slices.Delete(r.Cases, k, k+1)
		case "its end":
			cutShort(k)(r)
		case "a round":
			c := r.Cases[1+k%3]
			c.Rounds = c.Rounds[:dice.IntN(3)]
			c.Summarise()
		case "a file":
			// Only another card's result shows that there was such a night.
			f, shown = slices.Delete(f, place, place+1), isLast && cards > 1
		case "a device":
			f = slices.DeleteFunc(f, func(other *record.Result) bool {
				return other.Device.UUID == r.Device.UUID && !other.Started.Before(r.Started)
			})
			if shown = cards > 1 && place >= cards; !shown {
				continue
			}
		}
		if (shown || fault > 0) && f.finding() <= evidence.Doubtful {
			t.Errorf("trial %d: %d nights of %d cards with fault %d pass, though result %d lost %s",
				trial, nights, cards, fault, place, loss)
		}
		if !shown && fault == 0 && f.finding() != evidence.Good {
			t.Errorf("trial %d: result %d lost %s, and the later ones do not make up for it: %s",
				trial, place, loss, f.history(time.Time{}).Summary())
		}
	}
}
