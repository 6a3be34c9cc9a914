// Package history finds, in many results, the nights at which a case changed for good.
// docs/statistics.md explains the method.
package history

import (
	"math"
	"slices"
	"time"

	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// A Night is what is kept of one result.
type Night struct {
	File    string
	Started time.Time
	// result has no rounds, and its plan has only the ids.
	result *record.Result
	// errors has the standard error of each case's log time, by its rounds.
	errors []float64
	// rounds counts each case's rounds.
	rounds       []int
	statusesOnly bool
	// cards has the card's clocks and power limit during each case. It is empty without telemetry.
	cards map[*record.Case]health.State
	// burnDoubts say why a burn did not pass, though its cases may have.
	burnDoubts []string
}

// NewNight drops all that a history does not need, which is most of a result. It leaves r as it is.
func NewNight(file string, r *record.Result) *Night {
	n := &Night{File: file, Started: r.Started, result: new(*r), statusesOnly: r.StatusesOnly()}
	n.cards = map[*record.Case]health.State{}
	n.result.Cases, n.result.Plan, n.result.Replay, n.result.Kernels = nil, nil, nil, nil
	n.result.Device.Extensions = nil
	for _, planned := range r.Plan {
		n.result.Plan = append(n.result.Plan, record.Planned{ID: planned.ID})
	}
	if r.IsBurn() {
		n.burnDoubts = burnDoubts(r)
	}
	cases := slices.Clone(r.Cases)
	for _, c := range r.Cases {
		if unbuilt := c.FailedVariant(); unbuilt != nil {
			cases = append(cases, unbuilt)
		}
	}
	for _, c := range cases {
		kept := *c
		kept.Rounds, kept.Stages, kept.Warnings, kept.Notes, kept.Burn = nil, nil, nil, nil, nil
		kept.Message = record.FirstLine(c.Message)
		unshared := c.UnsharedMedians()
		if all := c.RoundMedians(); len(all) > 0 {
			kept.KernelNS *= trimmedTime(unshared) / stats.Median(all)
		}
		n.result.Cases, n.errors = append(n.result.Cases, &kept), append(n.errors, standardError(unshared))
		n.rounds = append(n.rounds, len(c.Rounds))
		if r.Telemetry != nil {
			n.cards[&kept] = health.Of(r, c)
		}
	}
	return n
}

func burnDoubts(r *record.Result) (doubts []string) {
	for _, fault := range health.Faults(r.Telemetry) {
		doubts = append(doubts, fault.String())
	}
	for _, c := range r.Cases {
		doubts = append(doubts, health.Shortfalls(r, c)...)
	}
	return doubts
}

// trimmedTime is the geometric mean of the rounds without the fastest seventh and the slowest two sevenths,
// or 0. From run to run it is steadier than their median, which jumps where a case has two speeds.
func trimmedTime(times []float64) float64 {
	if len(times) == 0 {
		return 0
	}
	return math.Exp(stats.TrimmedMean(stats.Logs(times), len(times)/7, (2*len(times)+3)/7))
}

// standardError is a floor for a night's noise: the standard error of the median of its rounds' log times.
func standardError(times []float64) float64 {
	if len(times) < 3 {
		return 0
	}
	return stats.MedianError(stats.InnerDeviation(stats.Logs(times)), len(times))
}

// card tells a night's device from the others of its host, or is "".
func (n *Night) card() string { return n.result.Device.Card().ID() }

func (n *Night) host() string { return n.result.Host.Name }

// classAmong returns the night's device class. An older result names no board, so it borrows the board from another
// night with the same hardware, preferably on the same host.
func (n *Night) classAmong(withBoard []*Night) record.Class {
	device := n.result.Device
	if device.Board != "" {
		return device.Class()
	}
	for _, other := range withBoard {
		if d := other.result.Device; d.SameHardware(n.result.Device) {
			if device.Board = d.Board; other.host() == n.host() {
				break
			}
		}
	}
	return device.Class()
}

// byDevice splits nights that are in the order of time.
func byDevice(nights []*Night) (devices [][]*Night) {
	withBoard := slices.DeleteFunc(slices.Clone(nights), func(n *Night) bool { return n.result.Device.Board == "" })
	for _, alike := range splitBy(nights, func(n *Night) record.Class { return n.classAmong(withBoard) }) {
		for _, card := range splitIfStable(alike, (*Night).card) {
			for _, onHost := range splitIfStable(card, (*Night).host) {
				devices = append(devices, splitByIndex(onHost)...)
			}
		}
	}
	return devices
}

// splitIfStable splits the nights by a name, with two exceptions. If most nights have a name of their own, they
// come from a CI service that gives each job another machine. And a single name beside "" is still one device,
// because older results have no names.
func splitIfStable(nights []*Night, name func(*Night) string) [][]*Night {
	parts := splitBy(nights, name)
	named := slices.DeleteFunc(slices.Clone(parts), func(part []*Night) bool { return name(part[0]) == "" })
	if len(named) < 2 || areRented(len(parts), nights) {
		return [][]*Night{nights}
	}
	return parts
}

// areRented reports whether the nights come from so many machines that a CI service must have given each job its own.
func areRented(machines int, nights []*Night) bool {
	const few = 3
	return machines > few && 2*machines > len(nights) && !atOnce(nights)
}

// splitByIndex splits the nights by device index if one command measured several devices that nothing else tells
// apart. Otherwise the index is ignored, because it changes with what is installed.
func splitByIndex(nights []*Night) [][]*Night {
	for i := 1; i < len(nights); i++ {
		a, b := nights[i-1], nights[i]
		alike := a.result.Host.Name == b.result.Host.Name && a.card() == b.card()
		if alike && a.result.Device.Index != b.result.Device.Index && b.beganWith(a) {
			return splitBy(nights, func(n *Night) int { return n.result.Device.Index })
		}
	}
	return [][]*Night{nights}
}

func (n *Night) beganWith(earlier *Night) bool { return n.Started.Sub(earlier.Started) < time.Minute }

// atOnce reports whether most results began together with another, as those of a fleet do.
func atOnce(nights []*Night) bool {
	together := 0
	for i := 1; i < len(nights); i++ {
		if nights[i].beganWith(nights[i-1]) {
			together++
		}
	}
	return 2*together > len(nights)
}

// splitBy keeps the order, within the parts and among them.
func splitBy[K comparable](nights []*Night, key func(*Night) K) (parts [][]*Night) {
	place := map[K]int{}
	for _, n := range nights {
		k := key(n)
		if _, known := place[k]; !known {
			place[k], parts = len(parts), append(parts, nil)
		}
		parts[place[k]] = append(parts[place[k]], n)
	}
	return parts
}

// only returns the night's result with just some of its cases.
func (n *Night) only(ids map[string]bool) *record.Result {
	r := new(*n.result)
	r.Cases = slices.DeleteFunc(slices.Clone(r.Cases), func(c *record.Case) bool { return !ids[c.ID] })
	return r
}
