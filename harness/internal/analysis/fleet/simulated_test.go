package fleet

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"clsuite/harness/internal/record"
)

var (
	many        = flag.Bool("many", false, "simulate as many fleets as docs/statistics.md gives figures for")
	noise       = flag.String("noise", "", "a result whose rounds the cards draw from, in place of the recorded ones")
	independent = flag.Bool("independent", false, "draw the 1% between cards anew for each case")
)

// recordedRuns are runs of all benchmarks on an H100. The detector must meet its goals on all.
var recordedRuns = []string{
	"../../record/testdata/h100.json", "testdata/h100-2026-12-25T20.json", "testdata/h100-2026-12-25T16.json",
}

// A delivery makes cards like a recorded H100. Each has a speed of its own, and draws its rounds
// from that card's.
type delivery struct {
	model  *record.Result
	rounds [][]float64
	dice   *rand.Rand
}

// newDelivery takes the recorded runs in turn, by the seed.
func newDelivery(t *testing.T, seed uint64) *delivery {
	return deliveryLike(t, recordedRuns[seed%uint64(len(recordedRuns))], seed)
}

func deliveryLike(t *testing.T, run string, seed uint64) *delivery {
	model, err := record.Read(run)
	if err != nil {
		t.Fatal(err)
	}
	d := &delivery{model: model, dice: rand.New(rand.NewPCG(seed, 1))}
	for _, c := range model.Cases {
		d.rounds = append(d.rounds, c.RoundMedians())
	}
	return d
}

// result is that of card number n, in hosts of four, with each case slowed by a factor.
func (d *delivery) result(n int, factor func(*record.Case) float64) *record.Result {
	r := *d.model
	r.Host.Name, r.Device.Index, r.Device.UUID, r.Cases = fmt.Sprint("n", 1+n/4), n%4, fmt.Sprint("uuid-", n), nil
	r.Device.PCI = ""
	speed := math.Exp(0.01 * d.dice.NormFloat64())
	for k, model := range d.model.Cases {
		c := *model
		c.Rounds, c.Stages, c.Warnings = make([]record.Round, len(d.rounds[k])), nil, nil
		for i := range c.Rounds {
			ns := speed * factor(&c) * d.rounds[k][d.dice.IntN(len(d.rounds[k]))]
			c.Rounds[i].SamplesNS = record.Samples{int64(ns)}
		}
		c.Summarise()
		r.Cases = append(r.Cases, &c)
	}
	return &r
}

func healthy(*record.Case) float64 { return 1 }

func slowIn(factor float64, is func(*record.Case) bool) func(*record.Case) float64 {
	return func(c *record.Case) float64 {
		if is(c) {
			return factor
		}
		return 1
	}
}

// fleet has healthy cards, except for what edit does to their results.
func (d *delivery) fleet(size int, edit func(n int, r *record.Result)) (cards []*Card) {
	for n := range size {
		r := d.result(n, healthy)
		edit(n, r)
		cards = append(cards, NewCard(fmt.Sprint(n, ".json"), r))
	}
	return cards
}

func judged(t *testing.T, cards []*Card, by Criteria) *Fleet {
	t.Helper()
	by.Threshold = 0.05
	f, err := Judge(cards, by)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// card is the card of d.result, made without the cost of a result.
func (d *delivery) card(like *Card, n int, slowCase int) *Card {
	c := *like
	c.Host, c.Index, c.device.UUID, c.timings = fmt.Sprint("n", 1+n/4), n%4, fmt.Sprint("uuid-", n), nil
	speed := math.Exp(0.01 * d.dice.NormFloat64())
	for k, t := range like.timings {
		rounds := make([]float64, len(d.rounds[k]))
		if *independent {
			speed = math.Exp(0.01 * d.dice.NormFloat64())
		}
		for i := range rounds {
			if rounds[i] = speed * d.rounds[k][d.dice.IntN(len(rounds))]; k == slowCase {
				rounds[i] *= 1.08
			}
		}
		t.setRounds(rounds)
		c.timings = append(c.timings, t)
	}
	return &c
}

// simulate counts the fleets in which the slow card is named, and the healthy ones with a card accused.
func (d *delivery) simulate(t *testing.T, size, fleets int) (named, accused int) {
	like, missed := NewCard("card.json", d.model), map[string]int{}
	findSlow := func(cards []*Card) { (&Group{Cards: cards, Size: size}).findSlow(0.05, 1) }
	for range fleets {
		cards := make([]*Card, size)
		for n := range cards {
			cards[n] = d.card(like, n, -1)
		}
		if findSlow(cards); slices.ContainsFunc(cards, func(c *Card) bool { return c.Verdict != OK }) {
			accused++
		}
		k := d.dice.IntN(len(like.timings))
		cards[0] = d.card(like, 0, k)
		if findSlow(cards); cards[0].IsSlowIn(like.timings[k].id) {
			named++
		} else {
			missed[like.timings[k].id]++
		}
	}
	t.Logf("%d cards: the slow card is named in %d of %d fleets, and %d healthy fleets have a card accused. Missed: %v",
		size, named, fleets, accused, missed)
	return named, accused
}

func TestSimulatedFleets(t *testing.T) {
	counts := [][2]int{{8, 400}, {256, 10}}
	if *many {
		counts = [][2]int{{8, 3000}, {256, 400}, {4096, 100}}
	}
	runs := recordedRuns
	if *noise != "" {
		runs = []string{*noise}
	}
	for _, run := range runs {
		t.Run(filepath.Base(run), func(t *testing.T) {
			for _, count := range counts {
				size, fleets := count[0], count[1]
				named, accused := deliveryLike(t, run, uint64(size)).simulate(t, size, fleets)
				if 100*(fleets-named) > fleets || 100*accused > fleets {
					t.Errorf("%d cards: the goals are 99 and 1 in 100", size)
				}
			}
		})
	}
}
