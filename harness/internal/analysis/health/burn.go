package health

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// Readings sums up any number of a card's readings in constant memory.
type Readings struct {
	// counts holds how many readings had each figure. For temperatures, sums holds the maximum and not the sum.
	sums, counts record.Reading
}

// ReadingsOf starts from one reading, or from none if it is nil.
func ReadingsOf(r *record.Reading) (one Readings) {
	if r == nil {
		return one
	}
	one.sums = *r
	for i, figure := range r.Figures() {
		if *figure > 0 {
			*one.counts.Figures()[i] = 1
		}
	}
	// An idle card reports 0, and that must lower the mean.
	one.counts.BusyPercent = 1
	return one
}

// Plus returns the readings of both.
func (a Readings) Plus(b Readings) Readings {
	sum := a
	for i := range a.sums.Figures() {
		*sum.sums.Figures()[i] += *b.sums.Figures()[i]
		*sum.counts.Figures()[i] += *b.counts.Figures()[i]
	}
	sum.sums.TemperatureC = max(a.sums.TemperatureC, b.sums.TemperatureC)
	sum.sums.MemoryTemperatureC = max(a.sums.MemoryTemperatureC, b.sums.MemoryTemperatureC)
	sum.sums.Throttle = record.JoinThrottle(a.sums.Throttle, b.sums.Throttle)
	return sum
}

// Typical returns the highest temperatures, every throttle reason, and the means of the other figures.
func (a Readings) Typical() record.Reading {
	mean := a.sums
	for i, figure := range mean.Figures() {
		*figure = Rounded(*figure / max(1, *a.counts.Figures()[i]))
	}
	mean.TemperatureC, mean.MemoryTemperatureC = Rounded(a.sums.TemperatureC), Rounded(a.sums.MemoryTemperatureC)
	return mean
}

// Rounded keeps five significant digits, so that a burn's file stays short.
func Rounded(value float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 5, 64), 64)
	return rounded
}

// BurnWarnings reports a burn on little memory, a rate that sagged, even for only a tenth of the burn, and a card
// that throttled to protect itself. Reaching the power limit is no warning: a healthy card does that under such a load.
func BurnWarnings(c *record.Case, device record.Device) (found []record.Warning) {
	if text := littleMemory(c, device); text != "" && c.Burn.Executions > 0 {
		found = append(found, record.Warning{Code: record.LittleMemory, Text: text})
	}
	b, allowed := c.Burn, 0.05
	if device.Type == "cpu" {
		// Other processes alone move a CPU's rate by more than a tenth.
		allowed = 0.2
	}
	if slowest, rate := slowestTenth(b.Series); rate < b.BurstRate*(1-allowed) {
		at := time.Duration(slowest[len(slowest)/2].At) * time.Second
		text := fmt.Sprintf("the rate sagged to %.0f%% of the burst rate, around %v", 100*rate/b.BurstRate, at)
		text += whySlower(b.Series[0].Reading, typical(slowest))
		found = append(found, record.Warning{Code: record.RateSag, Text: text})
	}
	protective := slices.DeleteFunc(slices.Clone(b.Throttle), func(r record.Throttle) bool {
		return r == record.ThrottlePower || isSetting(r)
	})
	if len(protective) > 0 {
		text := "the card lowered its clock to protect itself (" + Reasons(protective) + ")"
		found = append(found, record.Warning{Code: record.Throttled, Text: text})
	}
	return found
}

// slowestTenth finds the stretch with the lowest median rate. Its rate is infinite in a burn that is
// too short to have one.
func slowestTenth(series []record.BurnPoint) (slowest []record.BurnPoint, rate float64) {
	const leastPoints = 3
	points := slices.DeleteFunc(slices.Clone(series), func(p record.BurnPoint) bool { return p.Rate == 0 })
	length, rate := max(leastPoints, len(points)/10), math.Inf(1)
	rates := make([]float64, len(points))
	for i, p := range points {
		rates[i] = p.Rate
	}
	for start := 1; start+length <= len(points); start++ {
		if median := stats.Median(rates[start : start+length]); median < rate {
			slowest, rate = points[start:start+length], median
		}
	}
	return slowest, rate
}

func whySlower(first, then record.Reading) (text string) {
	if cause := Cause(State{Reading: first}, State{Reading: then}); cause != "" {
		text = ": " + cause
	} else if len(then.Throttle) > 0 {
		text = ": the card had lowered its clock (" + Reasons(then.Throttle) + ")"
	}
	if text != "" && then.TemperatureC > 0 {
		text += fmt.Sprintf(", at %.0f °C", then.TemperatureC)
	}
	return text
}

// typical sums up some points' readings.
func typical(points []record.BurnPoint) record.Reading {
	var sum Readings
	for _, p := range points {
		sum = sum.Plus(ReadingsOf(&p.Reading))
	}
	return sum.Typical()
}
