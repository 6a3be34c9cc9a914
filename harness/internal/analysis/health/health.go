// Package health judges one card by its telemetry and its burns: what fails it, what is worth a warning, and what would
// explain a slow case. A lone burn and a fleet both use these rules.
package health

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"clsuite/harness/internal/record"
)

// Warnings reports the throttled ones among all of a case's rounds, and the faults in one worker's telemetry.
func Warnings(c *record.Case, span *record.Telemetry) (found []record.Warning) {
	warn := func(code record.WarningCode, text string) {
		found = append(found, record.Warning{Code: code, Text: text})
	}
	if text := throttledRounds(c, span.MaxClockMHz); text != "" {
		warn(record.Throttled, text)
	}
	if link := span.Link; link.Narrowed() {
		warn(record.NarrowLink, fmt.Sprintf("the PCIe link has %d of its %d lanes", link.Width, link.MaxWidth))
	}
	for _, counter := range []struct {
		name record.Counter
		text string
	}{
		{record.UncorrectedECC, "the card counted new ECC errors that it could not correct"},
		{record.CorrectedECC, "the card corrected new ECC errors"},
		{record.RemappedRows, "the card remapped rows of its memory"},
	} {
		if span.Added(counter.name) > 0 {
			warn(record.NewECCErrors, counter.text)
		}
	}
	for _, fault := range Faults(span) {
		warn(record.CardFault, fault.Text)
	}
	return found
}

// throttledRounds ignores a throttle reason that left the clock at its maximum.
func throttledRounds(c *record.Case, maxClockMHz float64) string {
	var reasons []record.Throttle
	var clocks []float64
	for _, round := range c.Rounds {
		r := round.Telemetry
		if r == nil || maxClockMHz > 0 && r.ClockMHz >= maxClockMHz {
			continue
		}
		if imposed := slices.DeleteFunc(slices.Clone(r.Throttle), isSetting); len(imposed) > 0 {
			reasons, clocks = record.JoinThrottle(reasons, imposed), append(clocks, r.ClockMHz)
		}
	}
	if len(clocks) == 0 {
		return ""
	}
	text := fmt.Sprintf("the card lowered its clock in %d of %d rounds (%s)",
		len(clocks), len(c.Rounds), Reasons(reasons))
	if lowest := slices.Min(clocks); lowest > 0 {
		text += fmt.Sprintf(", down to %.0f MHz", lowest)
	}
	return text
}

func isSetting(reason record.Throttle) bool { return reason == record.ThrottleSetting }

// Reasons writes a list such as "power limit, temperature".
func Reasons(reasons []record.Throttle) string {
	words := make([]string, len(reasons))
	for i, reason := range reasons {
		words[i] = strings.ReplaceAll(string(reason), "-", " ")
	}
	return strings.Join(words, ", ")
}

// A State holds the clocks and the power limit that a case's speed depends on. What is not known is 0.
type State struct {
	record.Reading
	PowerLimitW float64
}

// Of returns the card's usual state during a case of a run or of a burn.
func Of(result *record.Result, c *record.Case) State {
	state := State{Reading: c.Reading()}
	if c.Burn != nil {
		state.Reading = typical(c.Burn.Series[len(c.Burn.Series)/2:])
	}
	if t := result.Telemetry; t != nil {
		state.PowerLimitW = t.PowerLimitW
	}
	return state
}

// CauseOfSlowdown is like Cause, but names only what fell far enough to explain at least half of the slowdown.
func CauseOfSlowdown(usual, slow State, ratio float64) string {
	forgetIfSlight := func(was float64, now *float64) {
		if *now*math.Sqrt(ratio) > was {
			*now = 0
		}
	}
	forgetIfSlight(usual.ClockMHz, &slow.ClockMHz)
	forgetIfSlight(usual.MemoryClockMHz, &slow.MemoryClockMHz)
	forgetIfSlight(usual.PowerLimitW, &slow.PowerLimitW)
	return Cause(usual, slow)
}

// Cause names what is lower in the slow state than in the usual one, or returns "".
func Cause(usual, slow State) string {
	// A clock moves by a step or two of 15 MHz for no reason that matters.
	const leastDrop = 0.02
	var causes []string
	lower := func(format string, was, now float64) bool {
		dropped := now > 0 && now < was*(1-leastDrop)
		if dropped {
			causes = append(causes, fmt.Sprintf(format, now, was))
		}
		return dropped
	}
	if lower("a lower clock, %.0f MHz against %.0f", usual.ClockMHz, slow.ClockMHz) && len(slow.Throttle) > 0 {
		causes[0] += " (" + Reasons(slow.Throttle) + ")"
	}
	lower("a lower memory clock, %.0f MHz against %.0f", usual.MemoryClockMHz, slow.MemoryClockMHz)
	lower("a lower power limit, %.0f W against %.0f", usual.PowerLimitW, slow.PowerLimitW)
	return strings.Join(causes, "; ")
}
