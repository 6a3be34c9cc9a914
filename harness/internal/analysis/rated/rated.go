// Package rated works out the limits that a GPU is built for, and holds those that peak measured against them.
package rated

import (
	"cmp"
	"fmt"
	"strings"

	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/record"
)

// Of returns the ratings that a result holds. For an older result, it works them out from the device's facts.
func Of(r *record.Result) record.Ratings {
	if len(r.Rated) > 0 {
		return r.Rated
	}
	return Derive(r.Device, r.Telemetry)
}

// Derive returns each rating whose facts are all known. The telemetry may be nil.
func Derive(d record.Device, t *record.Telemetry) record.Ratings {
	// A CPU may be virtual, and tells neither how many vector units it has nor what memory.
	if d.Type != "gpu" {
		return nil
	}
	t = cmp.Or(t, &record.Telemetry{})
	if strings.Contains(d.Name, " MIG ") {
		// NVML may have described the whole card, of whose lanes and memory a partition has only a part.
		t = &record.Telemetry{Link: t.Link}
	}
	a, ratings := architectureOf(d), record.Ratings{}
	add := func(kind roofline.Kind, rating record.Rating) {
		if rating.GigaPerS > 0 {
			ratings[string(kind)] = rating
		}
	}
	// NVML's count serves for an architecture that is newer than the table.
	add(roofline.FP32, arithmetic(d, cmp.Or(d.ComputeUnits*cmp.Or(d.UnitLanes, a.fp32), t.Lanes)))
	add(roofline.FP64, arithmetic(d, d.ComputeUnits*a.fp64))
	if !d.SharesHostRAM {
		add(roofline.Global, memory(d, t, a))
		add(roofline.Upload, link(t.Link))
		add(roofline.Download, link(t.Link))
	}
	return ratings
}

// arithmetic uses OpenCL's clock rate, because NVML's maximum is far above what a desktop card runs at.
func arithmetic(d record.Device, lanes int) record.Rating {
	return record.Rating{
		GigaPerS: float64(lanes) * 2 * float64(d.ClockMHz) / 1000,
		Basis:    fmt.Sprintf("%d lanes × 2 × %d MHz", lanes, d.ClockMHz),
	}
}

func memory(d record.Device, t *record.Telemetry, a architecture) record.Rating {
	bits, transfers := cmp.Or(t.MemoryBusBits, d.MemoryBusBits), a.transfers
	// NVML's clock is half the pins' rate, for every kind of memory.
	if t.Source == "nvml" {
		transfers = 2
	}
	if rate := float64(bits) / 8 * float64(transfers) * t.MaxMemoryClockMHz / 1000; rate > 0 {
		basis := fmt.Sprintf("%d bits × %d × %.0f MHz", bits, transfers, t.MaxMemoryClockMHz)
		return record.Rating{GigaPerS: rate, Basis: basis}
	}
	return record.Rating{GigaPerS: dataSheets[d.Name], Basis: "the data sheet"}
}

// laneRates has the GB/s of a PCIe lane in one direction, for each generation, after the line code.
var laneRates = map[int]float64{1: 0.25, 2: 0.5, 3: 128.0 / 130, 4: 256.0 / 130, 5: 512.0 / 130, 6: 8 * 242.0 / 256}

// link rates the best link that the card and its slot allow, since the present link may be the fault.
func link(l record.Link) record.Rating {
	return record.Rating{
		GigaPerS: laneRates[l.MaxGeneration] * float64(l.MaxWidth),
		Basis:    fmt.Sprintf("PCIe %d ×%d", l.MaxGeneration, l.MaxWidth),
	}
}
