package report

import (
	"math"
	"slices"
	"testing"

	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/record"
)

func runOf(result *record.Result) *run { return &run{Result: result, Limits: roofline.Of(result)} }

func TestRooflinePutsACaseUnderItsRoof(t *testing.T) {
	plot := runOf(sample(1)).Roofline()
	if len(plot.Dots) != 1 || len(plot.Lines) != 2 || plot.Labels[0].Text != "sgemm" {
		t.Fatalf("%+v", plot)
	}
	sgemm, roof, slope := plot.Dots[0], plot.Lines[0], plot.Lines[1]
	if sgemm.X != plot.X.at(80) || sgemm.Y != plot.Y.at(4000) || sgemm.Y <= roof.Y1 {
		t.Errorf("sgemm is at %+v, and the roof at %+v", sgemm, roof)
	}
	if roof.X1 != plot.X.at(8) || roof.Y1 != plot.Y.at(8000) || slope.X2 != roof.X1 || slope.Y2 != roof.Y1 {
		t.Errorf("the slope %+v does not meet the roof %+v at the ridge", slope, roof)
	}
	withoutPeak := sample(1)
	withoutPeak.Cases = withoutPeak.Cases[:1]
	if runOf(withoutPeak).Roofline() != nil {
		t.Error("there is a roofline without limits")
	}
}

func TestSweepHasALineForEachOtherSetting(t *testing.T) {
	at := func(id string, n int64) *record.Case {
		return timed(id, 1000, record.Work{Bytes: int(n)}, record.Values{"n": n})
	}
	charts := runOf(&record.Result{Cases: []*record.Case{
		at("a/gpu/default/n=10", 10), at("a/gpu/default", 1000), at("a/gpu/default/n=100", 100),
		at("a/gpu/default/n=10,type=int", 10), at("a/gpu/default/type=int", 1000),
		at("a/cpu/default", 1000), at("b/gpu/default/n=10", 10),
	}}).Sweeps()
	if len(charts) != 1 || !slices.Equal(charts[0].Legend, []key{{1, "gpu"}, {2, "gpu type=int"}}) || len(charts[0].Lines) != 3 {
		t.Fatalf("%+v", charts)
	}
	if middle := charts[0].Dots[1]; math.Abs(float64(middle.X)-50) > 1e-9 || math.Abs(float64(middle.Y)-90) > 1e-9 {
		t.Errorf("n=100 is at %+v", middle)
	}
}

func TestStagesAndChunks(t *testing.T) {
	r := runOf(sample(1))
	if bars := r.StageBars(); len(bars) != 1 || bars[0].Segments[0].Width != 25 {
		t.Errorf("%+v", bars)
	}
	if maps := r.ChunkMaps(); len(maps) != 1 || maps[0].Chunks[1] != (chunk{"chunk 1: 500 GB/s, 50% of the median", "500", 0}) || maps[0].Chunks[0].Shade != 3 {
		t.Errorf("%+v", maps)
	}
}

func TestShortNumber(t *testing.T) {
	for value, want := range map[float64]string{0: "0", 0.01: "0.01", 512: "512", 2500: "2.5k", 999_999: "1M", 1 << 20: "1Mi"} {
		if got := shortNumber(value); got != want {
			t.Errorf("%g is %q, want %q", value, got, want)
		}
	}
}
