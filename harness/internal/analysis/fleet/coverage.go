package fleet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/record"
)

// findUnproven looks for the cases that a card lacks, among those that it planned or ran and those that most of its
// peers ran. Each must have passed in full, and its time must have been judged.
func (g *Group) findUnproven() {
	if g.Size < LeastCards {
		g.Notes = append(g.Notes, fmt.Sprintf("too few cards to judge against each other, which takes at least %d; "+
			"--baseline holds them against a known good card", LeastCards))
	}
	ran := map[task]int{}
	for _, c := range g.Cards {
		for t, o := range c.newest() {
			if o.status != record.Skipped {
				ran[t]++
			}
		}
	}
	tasks := slices.SortedFunc(maps.Keys(ran), func(a, b task) int {
		return cmp.Or(cmp.Compare(a.id, b.id), int(a.operation-b.operation))
	})
	tasks = slices.DeleteFunc(tasks, func(t task) bool { return 2*ran[t] < g.Size })
	for _, c := range g.Cards {
		c.findLackingCases(tasks)
		g.findUnjudged(c, tasks)
	}
	g.findBriefBurns()
}

// findBriefBurns marks the cards whose longest burn was under half of what most of their peers had to last.
func (g *Group) findBriefBurns() {
	longest := make([]time.Duration, len(g.Cards))
	for i, c := range g.Cards {
		for _, r := range c.runs {
			longest[i] = max(longest[i], r.burn)
		}
	}
	usual := slices.Sorted(slices.Values(longest))[(len(longest)-1)/2]
	for i, c := range g.Cards {
		if longest[i] > 0 && 2*longest[i] < usual {
			c.find(unproven, "its burn lasted %v, and its peers' %v", longest[i], usual)
		}
	}
}

func (c *Card) findLackingCases(usual []task) {
	newest := c.newest()
	required := slices.Clone(usual)
	for _, r := range c.runs {
		required = append(required, r.planned...)
	}
	var skipped, absent []string
	for _, t := range required {
		if o, has := newest[t]; !has && !slices.Contains(absent, t.id) {
			absent = append(absent, t.id)
		} else if o.status == record.Skipped {
			skipped = append(skipped, t.id)
		}
	}
	var short []string
	for _, o := range c.outcomes {
		switch {
		case o != newest[o.task] || o.status.Failed():
		case o.text != "":
			short = append(short, o.id+": "+o.text)
		case o.status == record.Pass:
			c.worsen(grade{OK, evidence.Good}, "")
		}
	}
	if len(short) > 0 {
		c.incomplete = true
		c.find(unproven, "%s got less than was asked for, such as %s", count(len(short), "case"), short[0])
	}
	if len(absent) > 0 {
		c.find(unproven, "it lacks %s that it planned or its peers ran, such as %s",
			count(len(absent), "case"), absent[0])
	}
	switch {
	case len(skipped) > 0:
		c.find(unproven, "it skipped %s that its peers ran, such as %s", count(len(skipped), "case"), skipped[0])
	case c.skippedAll():
		c.find(unproven, "it skipped every case")
	case len(c.outcomes) == 0 && len(absent) == 0:
		c.find(unproven, "its result has no case")
	}
}

// findUnjudged looks for times that had nothing to be compared with.
func (g *Group) findUnjudged(c *Card, usual []task) {
	unjudged, weight := 0, remark
	for _, t := range c.timings {
		if t.judged {
			continue
		}
		// A burn mainly tests whether a card stays correct, so it passes without peers, as it does outside a fleet.
		needed := t.task.operation != record.Burning || g.Size >= LeastCards
		if unjudged++; needed && slices.Contains(usual, t.task) {
			weight = unproven
		}
	}
	if weight == remark && unjudged == len(c.timings) {
		weight = doubtful
		if slices.ContainsFunc(c.timings, func(t timing) bool { return t.task.operation != record.Burning }) {
			weight = unproven
		}
	}
	switch {
	case unjudged == 0:
	case g.Size < LeastCards:
		c.find(weight, "too few cards of its model to compare its speed with")
	default:
		c.find(weight, "%d of its %d times are not judged: "+
			"it shared the device, or too few others ran those cases alike", unjudged, len(c.timings))
	}
}
