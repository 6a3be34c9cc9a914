package run

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/analysis/rated"
	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/flags"
	"clsuite/harness/internal/doc"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/record"
)

// showScreen is "suite run" with no name: a quick run of the device's limits and of a few workloads.
func showScreen(ctx context.Context, a *commands.App, o *flags.Options) error {
	if err := o.Quicken(); err != nil {
		return err
	}
	request, err := o.Request(nil)
	if err != nil {
		return err
	}
	batch, err := a.Open(ctx, request, func(ctx context.Context, t *workflow.Target) (*workflow.ResultFile, error) {
		t.Selection.Names = screenCases(t.Device)
		return a.Start(ctx, t)
	})
	if err != nil {
		return err
	}
	for _, file := range batch.Files {
		for _, task := range file.Run.Tasks {
			// The user has named no variant.
			task.MayFallBack = true
		}
	}
	err = measureAloud(ctx, a, batch)
	ledger := Evidence(batch)
	for _, result := range batch.Results() {
		enterCard(ledger, result)
	}
	return Conclude(a, o, batch, err, ledger, func(results []*record.Result) *doc.Document {
		return doc.Of(doc.Each(results, func(result *record.Result) doc.Block {
			d := result.Device
			place := doc.Heading{Text: doc.Join(", at ", fmt.Sprint("Device ", d.Index), d.Card().Label())}
			return doc.All(doc.If(batch.InFolder, place), screen(NewRun("", result)))
		})...)
	})
}

// enterCard makes a card that is not healthy fail the screen, whose question is about the card.
func enterCard(ledger *evidence.Ledger, result *record.Result) {
	card := EnterFaults(ledger, result)
	if slices.ContainsFunc(rated.Limits(result), rated.Limit.BlamesCard) {
		ledger.Enter(card, evidence.Slower, "it is far below its rating")
	}
}

// EnterFaults fails a card whose own error counters speak against it. It returns the card's name in the ledger.
func EnterFaults(ledger *evidence.Ledger, result *record.Result) (card string) {
	card = fmt.Sprint("device ", result.Device.Index)
	for _, fault := range health.Faults(result.Telemetry) {
		ledger.Enter(card, evidence.Failed, fault.String())
	}
	return card
}

// screenCases returns the ids of the limits that the device has, and of workloads whose sizes grow with it. They
// are bound by arithmetic, by streaming, by scattered writes and by scattered reads.
func screenCases(d record.Device) (ids []string) {
	for _, kind := range []roofline.Kind{
		roofline.FP32, roofline.FP64, roofline.MatrixFP16,
		roofline.Global, roofline.Upload, roofline.Download, roofline.Launch,
	} {
		lacks := kind == roofline.FP64 && !d.Has("cl_khr_fp64") || kind == roofline.MatrixFP16 && d.NvidiaSM < 80
		if !lacks {
			ids = append(ids, fmt.Sprintf("%s/*/default/%s=%s", roofline.Benchmark, roofline.Axis, kind))
		}
	}
	// The least sizes outgrow a small device's caches, and the most keep the host's checks short.
	const leastUnits, mostUnits, bytesPerUnit = 32, 256, 16 << 20
	units := max(leastUnits, min(d.ComputeUnits, mostUnits, d.MaxAllocation/bytesPerUnit))
	units = 1 << (bits.Len(uint(units)) - 1)
	// Each unit gets two tiles of 128 × 128.
	side := 256 * int(math.Round(math.Sqrt(float64(2*units))/2))
	return append(ids,
		fmt.Sprintf("sgemm/*/default/k=%d,m=%[1]d,n=%[1]d", side),
		fmt.Sprint("scan/*/default/n=", units<<19),
		fmt.Sprint("sort/*/default/n=", units<<17),
		fmt.Sprint("spmv/*/default/n=", units<<14))
}

// screen is short enough for a bug report, and leaves out what would identify the host or the card.
func screen(r *Run) doc.Block {
	d, h := r.Device, r.Host
	header := []string{
		"Device: " + doc.Join(", ", append([]string{d.ProductName()}, Hardware(r.Result)...)...),
		"Driver: " + doc.Join(", ", d.Runtime(), d.PlatformVersion),
		"System: " + doc.Join(", ", h.System, h.OS+"/"+h.Arch, count(h.Cores, "core")),
		"Suite:  " + doc.Join(", ", r.SuiteVersion, count(r.Settings.Rounds, "round"),
			r.Settings.Cache+" cache", Started(r.Result)),
	}
	rows := doc.Where(r.Rows(), func(row Row) bool {
		return row.Benchmark != roofline.Benchmark || row.Status != record.Pass
	})
	return doc.All(doc.Paragraph(strings.Join(doc.Each(header, doc.Printable), "\n")),
		LimitsTable(r.MeasuredLimits()), doc.NewTable(rows, Columns(rows)...),
		Merged(r.BesideAnswer(Notes(r.Cases...))), ShareNotes(rows), r.Answer())
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return doc.Known("%d "+noun+"s", n)
}
