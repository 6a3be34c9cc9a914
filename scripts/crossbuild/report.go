package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// localLimit is a work-group's local memory on all of the cards. Intel's compiler leaves it to the launch to fail.
const localLimit = 64 << 10

// A finding is a fault of one case on one card.
type finding struct {
	text    string
	isSpill bool
}

// findings returns the faults of the kernels that a case launches.
func (p *program) findings(id string) (found []finding) {
	if p.failure != "" {
		return []finding{{text: "does not build:\n    " + strings.ReplaceAll(p.failure, "\n", "\n    ")}}
	}
	for _, name := range p.launched[id] {
		add := func(isSpill bool, format string, args ...any) {
			found = append(found, finding{"kernel " + name + " " + fmt.Sprintf(format, args...), isSpill})
		}
		switch k, exists := p.kernels[name]; {
		case !exists:
			add(false, "is launched, and is not in the program")
		case k.localBytes > localLimit:
			add(false, "needs %d bytes of local memory, and the card has %d", k.localBytes, localLimit)
		case k.spills != "":
			add(true, "spills %s", k.spills)
		case k.scratchBytes > 0:
			add(true, "has %d bytes of scratch memory for each work-item", k.scratchBytes)
		}
	}
	return found
}

func (o options) allowsSpills(id string) bool {
	benchmarkAndVariant := strings.SplitN(id, "/", 3)[:2]
	return slices.ContainsFunc(o.maySpill, func(name string) bool { return slices.Contains(benchmarkAndVariant, name) })
}

// report prints the findings and a summary, and returns whether the check has passed.
func report(out io.Writer, o options, programs []*program) (passed bool) {
	var cases, failed int
	var cpuTime time.Duration
	for _, p := range programs {
		cases, cpuTime = cases+len(p.cases), cpuTime+p.cpuTime
		for _, id := range p.cases {
			found, fails := p.findings(id), false
			for _, f := range found {
				if f.isSpill && o.allowsSpills(id) {
					f.text += " (allowed)"
				} else {
					fails = true
				}
				fmt.Fprintf(out, "%s: %s: %s\n", p.card, id, f.text)
			}
			if fails {
				failed++
			} else if len(found) == 0 && o.verbose {
				fmt.Fprintf(out, "%s: %s: clean, built in %.1f s\n", p.card, id, p.cpuTime.Seconds())
			}
		}
	}
	fmt.Fprintf(out, "%d of %d cases pass on %s (distinct programs: %d, CPU time of the builds: %.0f s)\n",
		cases-failed, cases, strings.Join(o.cards, ", "), len(programs), cpuTime.Seconds())
	return failed == 0
}
