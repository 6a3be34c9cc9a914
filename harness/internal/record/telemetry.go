package record

import (
	"maps"
	"slices"

	"clsuite/harness/internal/stats"
)

// A Reading is a card's state at one moment. What its source does not tell is 0.
type Reading struct {
	ClockMHz           float64 `json:"clock_mhz,omitempty"`
	MemoryClockMHz     float64 `json:"memory_clock_mhz,omitempty"`
	TemperatureC       float64 `json:"temperature_c,omitempty"`
	MemoryTemperatureC float64 `json:"memory_temperature_c,omitempty"`
	PowerW             float64 `json:"power_w,omitempty"`
	// BusyPercent is the share of the time in which a kernel ran, by the card's own count.
	BusyPercent float64 `json:"busy_percent,omitempty"`
	// Throttle holds the reasons for a lowered clock.
	Throttle []Throttle `json:"throttle,omitempty"`
}

// A Throttle is a reason for which a card lowers its clock.
type Throttle string

// The reasons.
const (
	ThrottlePower   Throttle = "power-limit"
	ThrottleThermal Throttle = "temperature"
	// ThrottleHardware is a protective circuit's, such as the power supply's brake.
	ThrottleHardware Throttle = "hardware-slowdown"
	// ThrottleSetting is a clock that an administrator has set. It is no fault.
	ThrottleSetting Throttle = "clock-setting"
)

// JoinThrottle returns the reasons of both lists, sorted and each once.
func JoinThrottle(a, b []Throttle) []Throttle {
	joined := slices.Concat(a, b)
	slices.Sort(joined)
	return slices.Compact(joined)
}

// Telemetry is what holds for a card over a whole run.
type Telemetry struct {
	// Source is "nvml" or "sysfs".
	Source             string  `json:"source"`
	PowerLimitW        float64 `json:"power_limit_w,omitempty"`
	DefaultPowerLimitW float64 `json:"default_power_limit_w,omitempty"`
	MaxClockMHz        float64 `json:"max_clock_mhz,omitempty"`
	// Lanes, MemoryBusBits and MaxMemoryClockMHz are 0 for a partition of a card, which has only a part of them.
	Lanes             int     `json:"lanes,omitempty"`
	MemoryBusBits     int     `json:"memory_bus_bits,omitempty"`
	MaxMemoryClockMHz float64 `json:"max_memory_clock_mhz,omitempty"`
	// SlowdownC is the temperature at which the card protects itself.
	SlowdownC float64 `json:"slowdown_temperature_c,omitempty"`
	Link      Link    `json:"pcie,omitzero"`
	Before    Counts  `json:"before,omitempty"`
	After     Counts  `json:"after,omitempty"`
}

// A Link is a card's PCIe link, beside the best that the card and its slot allow.
type Link struct {
	Generation    int `json:"generation,omitempty"`
	MaxGeneration int `json:"max_generation,omitempty"`
	Width         int `json:"width,omitempty"`
	MaxWidth      int `json:"max_width,omitempty"`
}

// Narrowed reports whether the link has lost lanes. A lower generation proves less, since cards drop
// to one whenever the bus is idle.
func (l Link) Narrowed() bool { return l.Width > 0 && l.Width < l.MaxWidth }

// Counts holds those of a card's error counters that it has.
type Counts map[Counter]int64

// A Counter names one of them.
type Counter string

// The counters.
const (
	CorrectedECC   Counter = "ecc_corrected"
	UncorrectedECC Counter = "ecc_uncorrected"
	RemappedRows   Counter = "remapped_rows"
	Replays        Counter = "pcie_replays"
	// RemapPending is 1 while a bad row or page awaits a reset, and RemapFailed once a row could not be replaced.
	RemapPending Counter = "remap_pending"
	RemapFailed  Counter = "remap_failed"
)

// Added returns by how much a counter rose. The telemetry may be nil.
func (t *Telemetry) Added(counter Counter) int64 {
	if t == nil {
		return 0
	}
	before, known := t.Before[counter]
	if !known {
		return 0
	}
	return max(0, t.After[counter]-before)
}

// Then returns the telemetry of t's span and a later one together. Either may be nil. It keeps the
// lowest power limit, and the best link, which an idle bus may have hidden at other times. It keeps the highest
// counts too, because NVIDIA's start from 0 whenever the kernel driver is loaded, which may be for each worker.
func (t *Telemetry) Then(later *Telemetry) *Telemetry {
	if later == nil {
		return t
	}
	if t == nil {
		return later
	}
	joined := *t
	joined.After = Counts{}
	maps.Copy(joined.After, t.After)
	for counter, count := range later.After {
		joined.After[counter] = max(count, t.After[counter])
	}
	if later.PowerLimitW > 0 && (t.PowerLimitW == 0 || later.PowerLimitW < t.PowerLimitW) {
		joined.PowerLimitW = later.PowerLimitW
	}
	joined.Link.Generation = max(t.Link.Generation, later.Link.Generation)
	joined.Link.Width = max(t.Link.Width, later.Link.Width)
	return &joined
}

// WithLoadedLink returns a copy with the link's width under load, or 0 if there was no load. An idle link may drop
// lanes, so only a loaded link's width matters. The telemetry may be nil.
func (t *Telemetry) WithLoadedLink(loaded Link) *Telemetry {
	if t == nil {
		return nil
	}
	with := *t
	with.Link.Width, with.Link.Generation = loaded.Width, max(t.Link.Generation, loaded.Generation)
	return &with
}

// Reading sums up the case's rounds: the median of each figure, and every reason for a lowered clock.
func (c *Case) Reading() (typical Reading) {
	var readings []*Reading
	for _, round := range c.Rounds {
		if round.Telemetry != nil {
			readings = append(readings, round.Telemetry)
			typical.Throttle = JoinThrottle(typical.Throttle, round.Telemetry.Throttle)
		}
	}
	for i, figure := range typical.Figures() {
		var known []float64
		for _, reading := range readings {
			if value := *reading.Figures()[i]; value > 0 {
				known = append(known, value)
			}
		}
		*figure = stats.Median(known)
	}
	return typical
}

// Figures points to each of the reading's numbers, for code that treats them alike.
func (r *Reading) Figures() [6]*float64 {
	return [...]*float64{
		&r.ClockMHz, &r.MemoryClockMHz, &r.TemperatureC, &r.MemoryTemperatureC, &r.PowerW, &r.BusyPercent,
	}
}
