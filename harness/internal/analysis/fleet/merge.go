package fleet

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"clsuite/harness/internal/record"
)

// A listing is the devices that one command ran on together. It has a Card for each of their results.
type listing []*Card

// listingGap is the longest that a command takes to plan the run of one more device.
const listingGap = time.Minute

func (l listing) seen() time.Time { return l[len(l)-1].runs[0].seen }

// withoutCopies keeps one copy of each result, and puts the newest results first. A copy from the end of a run wins
// over a copy from its middle.
func withoutCopies(results []*Card) []*Card {
	results = slices.SortedFunc(slices.Values(results), func(a, b *Card) int {
		x, y := a.runs[0], b.runs[0]
		return cmp.Or(y.started.Compare(x.started), y.seen.Compare(x.seen), len(x.unfinished)-len(y.unfinished),
			len(b.outcomes)-len(a.outcomes), len(a.File)-len(b.File), cmp.Compare(a.File, b.File))
	})
	type original struct {
		host, contents string
		started        int64
		index          int
		card           record.Card
	}
	kept := map[original]*Card{}
	return slices.DeleteFunc(results, func(c *Card) bool {
		key := original{c.Host, "", c.runs[0].started.UnixMilli(), c.Index, c.device.Card()}
		if !c.realHost && !c.runs[0].started.IsZero() {
			// A copy under another name would be another host, so the times must tell.
			key.host = ""
			for _, t := range c.timings {
				key.contents += fmt.Sprintln(t.ns)
			}
		}
		first := kept[key]
		if first == nil {
			kept[key] = c
			return false
		}
		c.Host = first.Host
		return first.covers(c)
	})
}

// covers reports whether another result with the same start adds nothing to this one.
func (c *Card) covers(other *Card) bool {
	own := c.newest()
	return c.device.Class() == other.device.Class() && len(other.runs[0].faults) <= len(c.runs[0].faults) &&
		!slices.ContainsFunc(other.outcomes, func(o outcome) bool { return own[o.task].status != o.status })
}

// findListings sorts each host's results into listings, the oldest first. It also sets Device.Twin in older results,
// which lack it.
func findListings(results []*Card) map[string][]listing {
	byHost := map[string][]listing{}
	for _, c := range slices.SortedStableFunc(slices.Values(results), func(a, b *Card) int {
		return cmp.Or(a.runs[0].seen.Compare(b.runs[0].seen), a.Index-b.Index)
	}) {
		all := byHost[c.Host]
		if last := len(all) - 1; last >= 0 && all[last].goesOnWith(c) {
			all[last] = append(all[last], c)
		} else {
			byHost[c.Host] = append(all, listing{c})
		}
	}
	for _, all := range byHost {
		for _, l := range all {
			byPlatform := map[string][]*record.Device{}
			for _, c := range slices.SortedFunc(slices.Values(l), byIndex) {
				byPlatform[c.device.Platform] = append(byPlatform[c.device.Platform], &c.device)
			}
			for _, devices := range byPlatform {
				record.NumberTwins(devices)
			}
		}
	}
	return byHost
}

func byIndex(a, b *Card) int { return a.Index - b.Index }

func (l listing) goesOnWith(c *Card) bool {
	was, next := l[0].runs[0], c.runs[0]
	return was.operation == next.operation && was.seed == next.seed && next.seen.Sub(l.seen()) <= listingGap &&
		!slices.ContainsFunc(l, func(other *Card) bool { return other.Index == c.Index })
}

// An identity is equal for the results of one card.
type identity struct {
	host  string
	class record.Class
	card  record.Card
}

func (c *Card) identity() identity { return identity{c.Host, c.device.Class(), c.device.Card()} }

// mergeRepeats makes one card of all the results from the same one, which come with the newest first.
func mergeRepeats(results []*Card) (merged []*Card) {
	newest := map[identity]*Card{}
	for _, c := range results {
		if first := newest[c.identity()]; first != nil {
			first.adopt(c)
		} else {
			newest[c.identity()], merged = c, append(merged, c)
		}
	}
	return merged
}

// adopt takes over an older result's findings, and its times for the cases that have no newer time.
func (c *Card) adopt(older *Card) {
	if math.IsNaN(c.sag) {
		c.hottest, c.sag = older.hottest, older.sag
	}
	if !slices.ContainsFunc(c.runs, func(r *run) bool { return r.operation == older.runs[0].operation }) {
		maps.Copy(c.warnings, older.warnings)
	}
	for _, l := range older.limits {
		if _, repeated := c.limit(l.Kind); !repeated {
			c.limits = append(c.limits, l)
		}
	}
	newer := c.newest()
	for _, t := range older.timings {
		if _, repeated := newer[t.task]; !repeated {
			c.timings = append(c.timings, t)
		}
	}
	c.runs, c.outcomes = append(c.runs, older.runs...), append(c.outcomes, older.outcomes...)
}
