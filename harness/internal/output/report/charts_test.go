package report

import (
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strings"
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
	charts := sweeps([]*run{runOf(&record.Result{Cases: []*record.Case{
		at("a/gpu/default/n=10", 10), at("a/gpu/default", 1000), at("a/gpu/default/n=100", 100),
		at("a/gpu/default/n=10,type=int", 10), at("a/gpu/default/type=int", 1000),
		at("a/cpu/default", 1000), at("b/gpu/default/n=10", 10),
	}})})
	if len(charts) != 1 || !slices.Equal(charts[0].Legend, []key{{1, "gpu", false}, {2, "gpu type=int", false}}) || len(charts[0].Lines) != 3 {
		t.Fatalf("%+v", charts)
	}
	if middle := charts[0].Dots[1]; math.Abs(float64(middle.X)-50) > 1e-9 || math.Abs(float64(middle.Y)-50) > 1e-9 {
		t.Errorf("n=100 is at %+v", middle)
	}
}

func TestStagesAndChunks(t *testing.T) {
	r := runOf(sample(1))
	if bars := r.StageBars(); len(bars) != 1 || bars[0].Segments[0].Width != 25 {
		t.Errorf("%+v", bars)
	}
	if maps := r.ChunkMaps(); len(maps) != 1 || maps[0].Chunks[1] != (chunk{"chunk 1: 500 GB/s, 50% of the median", "500", 1}) || maps[0].Chunks[0].Shade != 3 {
		t.Errorf("%+v", maps)
	}
}

func TestOnlyASlowChunkIsRedAndNamed(t *testing.T) {
	c := &record.Case{ID: "membw", Stages: []record.Stage{{Name: "first", Bytes: 1e9}, {Name: "odd", Bytes: 1e9}, {Name: "last", Bytes: 1e9}}}
	for range 3 {
		c.Rounds = append(c.Rounds, record.Round{StagesNS: map[string]float64{"first": 1e6, "odd": 2e6, "last": 1e6}})
	}
	c.Summarise()
	if m := runOf(&record.Result{Cases: []*record.Case{c}}).ChunkMaps()[0]; m.Slow != "odd, at 500 GB/s" || m.Chunks[1].Shade != 0 {
		t.Errorf("%+v", m)
	}
}

func TestDevicesShareASweepsChart(t *testing.T) {
	other := sample(1)
	other.Device.Name = "Other <card>"
	failed := other.Cases[len(other.Cases)-2]
	failed.Status, failed.KernelNS = record.Wrong, 0
	charts := sweeps([]*run{runOf(sample(1)), runOf(other)})
	if len(charts) != 1 || len(charts[0].Legend) != 2 || len(charts[0].Lines) != 2 || len(charts[0].Crosses) != 1 || !charts[0].Y.logarithmic {
		t.Fatalf("%+v", charts)
	}
	var svg struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(write(t, "svg", sample(1), other, saying(hostile[4]))), &svg); err != nil || !slices.Contains(svg.Texts, "Other <card>: gpu") {
		t.Errorf("the SVG has the texts %q (%v)", svg.Texts, err)
	}
}

func TestARoofDoesNotHideAnother(t *testing.T) {
	plot := &chart{X: decadeAxis("", 1, 100, false), Y: decadeAxis("", 1, 1e4, true)}
	plot.addRoofs(roofline.Limits{roofline.Global: 100, roofline.FP32: 8000, roofline.FP64: 4000, roofline.Int32: 4010}, arithmetic)
	if plot.Lines[0].Dashed || plot.Lines[1].Dashed || !plot.Lines[2].Dashed {
		t.Errorf("%+v", plot.Lines)
	}
}

func TestShortNumber(t *testing.T) {
	for value, want := range map[float64]string{0: "0", 0.01: "0.01", 512: "512", 2500: "2.5k", 999_999: "1M", 1 << 20: "1Mi"} {
		if got := shortNumber(value); got != want {
			t.Errorf("%g is %q, want %q", value, got, want)
		}
	}
}

func TestThreeResultsOfOneDeviceKeepTheirSweepsAndVerdicts(t *testing.T) {
	var r Report
	for i, variant := range []string{"gpu", "gpu", "portable", "cpu"} {
		result := sample([]float64{1, 3, 1, 1}[i])
		for _, c := range result.Cases {
			c.ID = strings.Replace(c.ID, "scan/gpu", "scan/"+variant, 1)
		}
		r.Add(fmt.Sprint(i, ".json"), result, 0.05)
	}
	if got := sweeps(r.forSweeps(r.history()))[0].Legend; !slices.Equal(got, []key{{1, "1.json: gpu", false}, {2, "2.json: portable", false}, {3, "3.json: cpu", false}}) {
		t.Errorf("the lines are %v", got)
	}
	var text strings.Builder
	if err := writeMarkdown(&text, &r); err != nil || !strings.Contains(text.String(), "| sgemm/gpu/default | **slower** |") {
		t.Errorf("the second result's verdict is lost: %v\n%s", err, &text)
	}
}
