package rated

import (
	"math"
	"strings"
	"testing"

	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/record"
)

// The wanted rates are those of the vendors' data sheets, at the clock given.
func TestRatingsAgreeWithDataSheets(t *testing.T) {
	nvml := func(lanes, bits int, mhz float64) *record.Telemetry {
		return &record.Telemetry{Source: "nvml", Lanes: lanes, MemoryBusBits: bits, MaxMemoryClockMHz: mhz}
	}
	sysfs := func(mhz float64) *record.Telemetry { return &record.Telemetry{Source: "sysfs", MaxMemoryClockMHz: mhz} }
	for name, card := range map[string]struct {
		device             record.Device
		telemetry          *record.Telemetry
		fp32, fp64, global float64
	}{
		"H200":     {record.Device{NvidiaSM: 90, ComputeUnits: 132, ClockMHz: 1980}, nvml(16896, 6016, 3201), 66900, 33500, 4800},
		"A100":     {record.Device{NvidiaSM: 80, ComputeUnits: 108, ClockMHz: 1410}, nvml(6912, 5120, 1215), 19500, 9700, 1555},
		"RTX 4090": {record.Device{NvidiaSM: 89, ComputeUnits: 128, ClockMHz: 2520}, nvml(16384, 384, 10501), 82600, 1290, 1008},
		"MI210": {
			record.Device{Name: "gfx90a:sramecc+:xnack-", ComputeUnits: 104, ClockMHz: 1700, MemoryBusBits: 4096},
			sysfs(1600), 22600, 22600, 1638,
		},
		"RX 6800":  {record.Device{Name: "gfx1030", ComputeUnits: 30, ClockMHz: 2105, MemoryBusBits: 256}, sysfs(1000), 16170, 0, 512},
		"Arc A770": {record.Device{IntelIP: "12.55", ComputeUnits: 512, ClockMHz: 2400}, nil, 19660, 0, 0},
		"Max 1100": {record.Device{IntelIP: "12.60", ComputeUnits: 448, ClockMHz: 1550}, nil, 22220, 0, 0},

		"a partition with its card's telemetry": {
			record.Device{Name: "NVIDIA A100-SXM4-40GB MIG 1g.5gb", NvidiaSM: 80, ComputeUnits: 14, ClockMHz: 1410},
			nvml(6912, 5120, 1215), 2527, 1263, 0,
		},
		"a partition of an H100": {record.Device{NvidiaSM: 90, ComputeUnits: 16, ClockMHz: 1980}, nvml(0, 0, 0), 8110, 4055, 0},
		"newer than the table":   {record.Device{NvidiaSM: 990, ComputeUnits: 10, ClockMHz: 1000}, nvml(5000, 0, 0), 10000, 0, 0},
		"unknown":                {record.Device{Name: "Mali-G78", ComputeUnits: 20, ClockMHz: 800}, nil, 0, 0, 0},
	} {
		card.device.Type = "gpu"
		ratings := Derive(card.device, card.telemetry)
		for kind, want := range map[string]float64{"fp32": card.fp32, "fp64": card.fp64, "global": card.global, "upload": 0} {
			if got := ratings[kind].GigaPerS; math.Abs(got-want) > 0.005*want {
				t.Errorf("%s has %.0f for %s, want %.0f", name, got, kind, want)
			}
		}
	}
}

func recorded(t *testing.T, name string) *record.Result {
	r, err := record.Read("../../record/testdata/" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// h100 has no stored ratings, and lacks the memory's bus, as older results do.
func h100(t *testing.T) *record.Result {
	r := recorded(t, "h100")
	r.Rated, r.Telemetry.MemoryBusBits = nil, 0
	return r
}

func h200(t *testing.T) *record.Result { return recorded(t, "h200") }

func peak(r *record.Result, kind roofline.Kind) *record.Case {
	for _, c := range r.Cases {
		if measured, _ := roofline.Measured(c); measured == kind {
			return c
		}
	}
	return nil
}

func doubled(r *record.Result) *record.Result {
	for _, c := range r.Cases {
		c.KernelNS *= 2
	}
	return r
}

func judges(t *testing.T, r *record.Result, state State, reason string) {
	t.Helper()
	if v := Judge(r); v.State != state || !strings.Contains(v.Summary+"\n"+strings.Join(v.Reasons, "\n"), reason) {
		t.Errorf("got %q, want %s with %q", v, state, reason)
	}
}

func TestCardsAreHealthyUntilTheirTimesDouble(t *testing.T) {
	judges(t, h100(t), Healthy, "fp32 96%, global 91%, upload 74%, download 83%")
	judges(t, h200(t), Healthy, "fp32 96%, global 89%")
	judges(t, doubled(h100(t)), NotHealthy, "global reaches only 46% of its rating (1525 of 3350 GB/s)")
	judges(t, doubled(h200(t)), NotHealthy, "global reaches only 44% of its rating (2138 of 4814 GB/s)")

	bare := h100(t)
	bare.Telemetry = nil
	judges(t, bare, Healthy, "not judged: upload, download")
	judges(t, doubled(bare), NotHealthy, "fp32 reaches only 48%")
}

func TestALowLimitHasItsLikelyCause(t *testing.T) {
	eachRound := func(edit func(*record.Round)) func(*record.Result, *record.Case) {
		return func(_ *record.Result, c *record.Case) {
			for i := range c.Rounds {
				edit(&c.Rounds[i])
			}
		}
	}
	for cause, test := range map[string]struct {
		halved roofline.Kind
		edit   func(*record.Result, *record.Case)
		want   State
	}{
		"a lower clock, 990 MHz against 1980 (temperature)": {roofline.FP32, eachRound(func(r *record.Round) {
			r.Telemetry.ClockMHz, r.Telemetry.Throttle = 990, []record.Throttle{record.ThrottleThermal}
		}), NotHealthy},
		"the clocks do not explain it": {roofline.FP32, eachRound(func(r *record.Round) { r.Telemetry.ClockMHz = 1890 }), NotHealthy},
		"a lower memory clock, 1600 MHz against 3201": {
			roofline.Global, eachRound(func(r *record.Round) { r.Telemetry.MemoryClockMHz = 1600 }), NotHealthy,
		},
		"no telemetry":    {roofline.FP32, eachRound(func(r *record.Round) { r.Telemetry = nil }), NotHealthy},
		"another process": {roofline.FP32, eachRound(func(r *record.Round) { r.SharedDevice = true }), Unsure},
		"a lower power limit, 200 W against 700": {
			roofline.FP32, func(r *record.Result, _ *record.Case) { r.Telemetry.PowerLimitW = 200 }, NotHealthy,
		},
		"8 of its 16 lanes": {roofline.Upload, func(r *record.Result, _ *record.Case) { r.Telemetry.Link.Width = 8 }, NotHealthy},
		"generation 4 of 5": {roofline.Upload, func(r *record.Result, _ *record.Case) { r.Telemetry.Link.Generation = 4 }, NotHealthy},
		"the host":          {roofline.Download, func(*record.Result, *record.Case) {}, Unsure},
	} {
		r := h200(t)
		c := peak(r, test.halved)
		c.KernelNS *= 2
		test.edit(r, c)
		judges(t, r, test.want, cause)
	}
}

func TestOnlyARatedAndWholeRunIsHealthy(t *testing.T) {
	for reason, test := range map[string]struct {
		edit func(*record.Result)
		want State
	}{
		"a CPU has no rating":  {func(r *record.Result) { r.Device.Type = "cpu" }, Unrated},
		"rating is unknown":    {func(r *record.Result) { r.Device.Name, r.Device.NvidiaSM = "Other", 0 }, Unrated},
		"the time is wrong":    {func(r *record.Result) { r.Device.ClockMHz = 345 }, Unrated},
		"the run lacks":        {func(r *record.Result) { r.Cases = r.Cases[:3] }, Unrated},
		"usual sizes":          {func(r *record.Result) { doubled(r).Settings.BuildOpts = "-cl-opt-disable" }, Unrated},
		"1 of 30 cases did no": {func(r *record.Result) { r.Cases[0].Status = record.Wrong }, Failed},
		"did not finish":       {func(r *record.Result) { r.Unfinished = true }, CutShort},
		"uncorrected ECC":      {func(r *record.Result) { r.Telemetry.After[record.UncorrectedECC] = 1 }, NotHealthy},
		"chunk 7":              {func(r *record.Result) { r.Cases[0].Warn(record.SlowChunks, "chunk 7 is slow") }, Unsure},
	} {
		r := h100(t)
		test.edit(r)
		judges(t, r, test.want, reason)
	}
}
