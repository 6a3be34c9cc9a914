package record

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// MixID is the id of the burn's own load, with its default parameters.
const MixID = "burn/mix/default"

// The mix's parameters. Where one is absent, the worker picks it for the device.
const (
	// MixShare is the share of the free memory to test.
	MixShare = "share"
	// MixIntensity is the amount of arithmetic for each access to memory.
	MixIntensity = "intensity"
	// MostIntensity keeps the mix's floats finite.
	MostIntensity = 16
)

// IsMix reports whether the case is the burn's own load.
func (c *Case) IsMix() bool { return strings.HasPrefix(c.ID+"/", MixID+"/") }

// A Burn is what a case did under "suite burn". Its times are seconds since its load began, without the pauses.
type Burn struct {
	Started time.Time `json:"started,omitzero"`
	Seconds float64   `json:"seconds"`
	// PausedSeconds is how long the burn was suspended.
	PausedSeconds float64 `json:"paused_s,omitempty"`
	// MemoryBytes is the device memory that the load used, and WantedBytes what the mix asked for.
	MemoryBytes int `json:"memory_bytes"`
	WantedBytes int `json:"wanted_bytes,omitempty"`

	// Errors counts the wrong executions. Losses counts the workers that crashed or lost their device.
	Executions int `json:"executions"`
	Errors     int `json:"errors"`
	Hangs      int `json:"hangs"`
	Losses     int `json:"losses"`

	// Unit is what the rates count in a second: FLOP, OP, B, item or execution. Only right answers count.
	Unit string `json:"unit"`
	// BurstRate is that of the first seconds, and SustainedRate that of the second half.
	BurstRate     float64 `json:"burst_rate"`
	SustainedRate float64 `json:"sustained_rate"`

	// These are 0 without telemetry. The mean power and the energy are those of the second half.
	MaxTemperatureC       float64    `json:"max_temperature_c,omitempty"`
	MaxMemoryTemperatureC float64    `json:"max_memory_temperature_c,omitempty"`
	MinClockMHz           float64    `json:"min_clock_mhz,omitempty"`
	MeanPowerW            float64    `json:"mean_power_w,omitempty"`
	JoulesPerUnit         float64    `json:"joules_per_unit,omitempty"`
	BusyPercent           float64    `json:"busy_percent,omitempty"`
	Throttle              []Throttle `json:"throttle,omitempty"`

	// Events has the first faults in full. Series has a bounded number of points, and counts them all.
	Events []BurnEvent `json:"events,omitempty"`
	Series []BurnPoint `json:"series,omitempty"`
}

// Sag returns the share of the burst rate that the sustained rate lacks, or 0.
func (b *Burn) Sag() float64 {
	if b.BurstRate <= 0 || b.SustainedRate <= 0 {
		return 0
	}
	return max(0, 1-b.SustainedRate/b.BurstRate)
}

// Faults counts all that makes a burn fail.
func (b *Burn) Faults() int { return b.Errors + b.Hangs + b.Losses }

// A BurnPoint sums up the time since the point before it. Temperatures are its highest, and the
// other figures its means.
type BurnPoint struct {
	At float64 `json:"at_s"`
	// Rate is 0 if no right execution ended.
	Rate   float64 `json:"rate,omitempty"`
	Faults int     `json:"faults,omitempty"`
	Reading
}

// A FaultKind says what went wrong in a burn.
type FaultKind string

// The kinds.
const (
	WrongAnswer FaultKind = "wrong"
	Hang        FaultKind = "hang"
	Loss        FaultKind = "lost"
)

// A BurnEvent is one fault, with the card's state at that moment.
type BurnEvent struct {
	Kind FaultKind `json:"kind"`
	At   float64   `json:"at_s"`
	Time time.Time `json:"time"`
	// Execution is its number, from 1.
	Execution int    `json:"execution,omitempty"`
	Message   string `json:"message"`
	// Words are the first wrong words, if their right values are known exactly.
	Words     []WrongWord `json:"words,omitempty"`
	Telemetry *Reading    `json:"telemetry,omitempty"`
}

// A WrongWord is 32 bits of a buffer.
type WrongWord struct {
	Buffer string `json:"buffer"`
	Offset int    `json:"offset_bytes"`
	Got    uint32 `json:"got"`
	Want   uint32 `json:"want"`
}

// IsBurn reports whether "suite burn" wrote the result.
func (r *Result) IsBurn() bool { return r.Settings.Operation() == Burning }

// String gives the place and the bits.
func (w WrongWord) String() string {
	var flipped []string
	for bit := range 32 {
		if (w.Got^w.Want)>>bit&1 != 0 {
			flipped = append(flipped, strconv.Itoa(bit))
		}
	}
	which := "bit "
	if len(flipped) > 1 {
		which = "bits "
	}
	return fmt.Sprintf("%s at byte offset %d (%#[2]x): 0x%08X for 0x%08X, wrong in %s",
		w.Buffer, w.Offset, w.Got, w.Want, which+strings.Join(flipped, ", "))
}

// MainWork returns the amount that best tells an execution's work, and its unit.
func (w Work) MainWork() (amount float64, unit string) {
	switch {
	case w.Flops > 0 && w.OnIntegers():
		return float64(w.Flops), "OP"
	case w.Flops > 0:
		return float64(w.Flops), "FLOP"
	case w.Bytes > 0:
		return float64(w.Bytes), "B"
	case w.Items > 0:
		return float64(w.Items), "item"
	}
	return 1, "execution"
}

// OnIntegers reports whether Flops counts operations on integers.
func (w Work) OnIntegers() bool { return strings.Contains(w.Arithmetic, "int") }
