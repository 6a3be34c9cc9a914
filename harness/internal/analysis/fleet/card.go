// Package fleet compares each card of a fleet with the others of its model, and names the outliers.
package fleet

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/analysis/rated"
	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/record"
)

// A Card is one device of one host. A placeholder for a node or a card without a result has no Model.
type Card struct {
	Host    string  `json:"host"`
	UUID    string  `json:"uuid"`
	PCI     string  `json:"pci,omitempty"`
	Index   int     `json:"index"`
	Model   string  `json:"name,omitempty"`
	File    string  `json:"result,omitempty"`
	Verdict Verdict `json:"verdict"`
	// Cases are those in which the card is slow, the worst first.
	Cases    []SlowCase `json:"cases"`
	Failures []Failure  `json:"failures,omitempty"`
	// Findings say in sentences what is odd about the card, and what that points to.
	Findings []string `json:"findings,omitempty"`
	// Ratios has the card's time over its group's, for each of the group's columns, or 0.
	Ratios []float64 `json:"-"`
	// LackedModel is the model that a missing card should have, where its peers show it.
	LackedModel string `json:"-"`

	// finding is the most severe finding so far, with its reason.
	finding evidence.Finding
	reason  string
	// realHost is unset if Host is only a file's name, or one that Slurm does not know.
	realHost bool
	// incomplete is set if something that was asked for has yet to be measured.
	incomplete bool

	device record.Device
	// runs and outcomes come from all the card's results, the newest first. timings has each case's newest times.
	runs     []*run
	outcomes []outcome
	timings  []timing
	// limits has the newest measurement of each of peak's limits that has a rating.
	limits []rated.Limit
	// hottest and sag are the highest temperature and the largest loss of rate in the card's burns, or NaN.
	hottest, sag float64
	warnings     map[record.WarningCode]string
}

// A run is what is kept of one result as a whole.
type run struct {
	file      string
	operation record.Operation
	seed      int
	// seen is when the card was last listed, which is later than started if the run was resumed.
	started, seen time.Time
	// burn is the duration that a burn was asked for.
	burn   time.Duration
	memory int
	faults []health.Fault
	// unfinished says how far an interrupted run came, and planned has the tasks that it did not begin.
	unfinished string
	planned    []task
}

// A task is a case under one operation. A burn of a case does not stand for its run.
type task struct {
	id        string
	operation record.Operation
}

// An outcome is how a task ended in one result.
type outcome struct {
	task
	run    *run
	status record.Status
	// kernel is equal where the same program was built.
	kernel string
	// text is the message of a failure. For a pass it says how less was measured than was asked for, or is "".
	text string
}

// A SlowCase has the card's time over that of its peers, or over the baseline's.
type SlowCase struct {
	ID         string  `json:"id"`
	Ratio      float64 `json:"ratio"`
	VsBaseline bool    `json:"against_baseline,omitempty"`
	bottleneck bottleneck
}

// A Failure is a case that was tried and did not pass.
type Failure struct {
	ID      string        `json:"id"`
	Status  record.Status `json:"status"`
	Message string        `json:"message"`
	// File is set if the failure is not in the card's newest result.
	File string `json:"result,omitempty"`
}

// NewCard keeps of a result what the verdict needs, which is a small part of it.
func NewCard(file string, r *record.Result) *Card {
	d := r.Device
	d.Extensions, d.Libraries = nil, nil
	c := &Card{
		// Results of the first release name no host.
		Host:     cmp.Or(r.Host.Name, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))),
		realHost: r.Host.Name != "", UUID: d.UUID, PCI: d.PCI, Index: d.Index, Model: d.ProductName(),
		File: file, Verdict: OK, Cases: []SlowCase{}, device: d, runs: []*run{newRun(file, r)},
		warnings: map[record.WarningCode]string{}, hottest: math.NaN(), sag: math.NaN(), limits: rated.Limits(r),
	}
	limits := roofline.Of(r)
	for _, measured := range r.Cases {
		o := newOutcome(c.runs[0], r, measured)
		c.outcomes = append(c.outcomes, o)
		switch {
		case measured.Status != record.Pass:
		case measured.Burn != nil:
			c.keepBurn(r, measured, o.task)
		case measured.KernelNS > 0:
			c.timings = append(c.timings, newTiming(r, measured, o.task, limits))
		}
		for i, code := range measured.WarningCodes[:min(len(measured.WarningCodes), len(measured.Warnings))] {
			c.warnings[code] = cmp.Or(c.warnings[code], record.FirstLine(measured.Warnings[i]))
		}
	}
	// These warnings are dropped, because the fleet judges the figures behind them.
	delete(c.warnings, record.BelowRating)
	delete(c.warnings, record.CardFault)
	delete(c.warnings, record.LittleMemory)
	return c
}

func newRun(file string, r *record.Result) *run {
	kept := &run{
		file: file, operation: r.Settings.Operation(), seed: r.Settings.Seed, started: r.Started,
		seen:   slices.MaxFunc(append([]time.Time{r.Started}, r.Resumed...), time.Time.Compare),
		memory: r.Device.GlobalMemory, faults: health.Faults(r.Telemetry), burn: r.Settings.Burn,
	}
	if r.Unfinished {
		kept.unfinished = "its run was cut short"
		if done := r.FinishedCases(); len(r.Plan) > 0 {
			kept.unfinished += fmt.Sprintf(", with %d of %d cases finished", done, len(r.Plan))
		}
	}
	for _, planned := range r.NotBegun() {
		kept.planned = append(kept.planned, task{planned.ID, kept.operation})
	}
	return kept
}

func newOutcome(in *run, r *record.Result, c *record.Case) outcome {
	o := outcome{
		task: task{c.ID, in.operation}, run: in, status: c.Status,
		kernel: c.SourceSHA256 + r.Settings.BuildOpts + r.Settings.Defines.String(),
	}
	switch rounds := len(c.RoundMedians()); {
	case c.Status.Failed():
		o.text = record.FirstLine(c.Message)
	case r.IsBurn():
		o.text = strings.Join(health.Shortfalls(r, c), ", and ")
	case c.Status != record.Pass || in.operation != record.Measuring:
	case c.KernelNS == 0 && c.Burn == nil:
		// An older result does not say that it is a check, so its lack of times has to tell.
		o.operation = record.Checking
	case rounds > 0 && rounds < r.Settings.Rounds:
		o.text = fmt.Sprintf("it has %d of its %d rounds", rounds, r.Settings.Rounds)
	}
	return o
}

// Name tells the card from the others of the fleet.
func (c *Card) Name() string {
	if c.Index < 0 {
		return cmp.Or(c.Host, c.File)
	}
	return fmt.Sprintf("%s, device %d", c.Host, c.Index)
}

// Notable reports whether there is anything to say of the card.
func (c *Card) Notable() bool { return c.Verdict != OK || len(c.Findings) > 0 }

// IsSlowIn reports whether the case is among the card's slow ones.
func (c *Card) IsSlowIn(id string) bool {
	return slices.ContainsFunc(c.Cases, func(s SlowCase) bool { return s.ID == id })
}

// newest returns the outcome that counts for each task.
func (c *Card) newest() map[task]outcome {
	newest := make(map[task]outcome, len(c.outcomes))
	for _, o := range slices.Backward(c.outcomes) {
		newest[o.task] = o
	}
	return newest
}

func (c *Card) skippedAll() bool {
	return len(c.outcomes) > 0 &&
		!slices.ContainsFunc(c.outcomes, func(o outcome) bool { return o.status != record.Skipped || o.text != "" })
}

// in returns the words with which a finding refers to an earlier result.
func (c *Card) in(r *run) string {
	if r == c.runs[0] {
		return ""
	}
	return ", in the earlier result " + r.file
}
