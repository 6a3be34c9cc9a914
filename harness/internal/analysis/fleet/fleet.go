package fleet

import (
	"cmp"
	"fmt"
	"slices"

	"clsuite/harness/internal/record"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// A Fleet is the verdict on all cards.
type Fleet struct {
	// Cards come in the order in which to look at them.
	Cards     []*Card  `json:"devices"`
	Groups    []*Group `json:"groups"`
	Threshold float64  `json:"threshold"`
}

// Criteria say how to judge a fleet.
type Criteria struct {
	// Threshold is the least slowdown that matters, as a share.
	Threshold float64
	// Baseline is a card that is known to be good, or nil.
	Baseline *Card
	// Rosters name the nodes that should have results, and Unread is what could not be read as one.
	Rosters []*record.Roster
	Unread  []record.Unread
}

// Judge gives each card its verdict. It returns an error if the baseline fits no card.
func Judge(cards []*Card, by Criteria) (*Fleet, error) {
	results := withoutCopies(cards)
	listings := findListings(results)
	f := &Fleet{Cards: mergeRepeats(results), Threshold: by.Threshold}
	f.sort()
	f.group()
	metBaseline := false
	for _, g := range f.Groups {
		g.findFaults()
		g.findFailures()
		g.findSlow(by.Threshold, float64(g.Size)/float64(len(f.Cards)))
		g.findHotOrSagging(by.Threshold, falsePositives/2)
		if by.Baseline != nil && by.Baseline.device.SameModel(g.Cards[0].device) {
			metBaseline = g.compareWithBaseline(by.Baseline, by.Threshold) || metBaseline
		}
		g.findBelowRating()
		g.findUnproven()
		g.findAnomalies()
		g.explain(by.Baseline)
	}
	if by.Baseline != nil && !metBaseline {
		return nil, fmt.Errorf("the baseline %s has no case in common with a card of its model, %s: "+
			"the kernels, the cache mode and the timing method must be the same",
			by.Baseline.File, by.Baseline.Model)
	}
	hosts := byHost(f.Cards)
	findVanishedCards(hosts, listings)
	f.findMissingCards(hosts)
	f.findAbsentNodes(hosts, by.Rosters)
	f.findUnread(by.Unread)
	f.sort()
	return f, nil
}

// sort puts the worst first, and n2 before n10.
func (f *Fleet) sort() {
	worst := func(c *Card) float64 {
		if len(c.Cases) == 0 {
			return float64(min(len(c.Findings), 1))
		}
		return c.Cases[0].Ratio
	}
	order, keys, buffer := collate.New(language.Und, collate.Numeric), map[string]string{}, new(collate.Buffer)
	for _, c := range f.Cards {
		keys[c.Host] = string(order.KeyFromString(buffer, c.Host))
	}
	before := func(a, b *Card) int {
		return cmp.Or(a.Verdict.rank()-b.Verdict.rank(), cmp.Compare(worst(b), worst(a)),
			cmp.Compare(keys[a.Host], keys[b.Host]), a.Index-b.Index, cmp.Compare(a.Host, b.Host))
	}
	slices.SortStableFunc(f.Cards, before)
	for _, g := range f.Groups {
		slices.SortStableFunc(g.Cards, before)
	}
}

func (f *Fleet) group() {
	f.Groups = []*Group{}
	byClass := map[record.Class]*Group{}
	for _, c := range f.Cards {
		if c.Model == "" {
			continue
		}
		key := c.device.Class()
		if byClass[key] == nil {
			byClass[key] = &Group{Model: c.Model, Runtime: key.Platform}
			f.Groups = append(f.Groups, byClass[key])
		}
		byClass[key].Cards = append(byClass[key].Cards, c)
		byClass[key].Size++
	}
	slices.SortStableFunc(f.Groups, func(a, b *Group) int { return b.Size - a.Size })
}

// Count returns how many cards have one of the verdicts.
func (f *Fleet) Count(verdicts ...Verdict) (count int) {
	for _, c := range f.Cards {
		if slices.Contains(verdicts, c.Verdict) {
			count++
		}
	}
	return count
}

// Notable returns the cards to look at.
func (f *Fleet) Notable() []*Card {
	return slices.DeleteFunc(slices.Clone(f.Cards), func(c *Card) bool { return !c.Notable() })
}
