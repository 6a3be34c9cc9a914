package run

import (
	"slices"
	"strings"
	"testing"

	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/doc"
	"clsuite/harness/internal/record"
)

func TestTheScreenAnswersForTheCard(t *testing.T) {
	result, err := record.Read("../../record/testdata/h100.json")
	if err != nil {
		t.Fatal(err)
	}
	expect := func(want evidence.Finding, texts ...string) {
		t.Helper()
		var ledger evidence.Ledger
		ledger.Enter("a case", evidence.Good, "")
		if enterCard(&ledger, result); ledger.Verdict() != want {
			t.Errorf("the finding is %v, want %v", ledger.Verdict(), want)
		}
		var shown strings.Builder
		if err := doc.WriteTerminal(&shown, doc.Of(screen(NewRun("", result)))); err != nil {
			t.Fatal(err)
		}
		for _, text := range texts {
			if !strings.Contains(shown.String(), text) {
				t.Errorf("%q is not in:\n%s", text, &shown)
			}
		}
		if strings.Contains(shown.String(), result.Device.UUID) {
			t.Error("the screen identifies the card")
		}
	}
	expect(evidence.Good, "Driver: NVIDIA CUDA 580.178.04", "16896 lanes × 2 × 1980 MHz", "Healthy: ")
	for _, c := range result.Cases {
		c.KernelNS *= 2
	}
	expect(evidence.Slower, "Not healthy: ", "the likely cause is ")
	result.Telemetry.After[record.UncorrectedECC] = 1
	expect(evidence.Failed, "uncorrected ECC")
}

func TestTheScreensSizesGrowWithTheDevice(t *testing.T) {
	for id, device := range map[string]record.Device{
		"scan/*/default/n=16777216":            {ComputeUnits: 2, MaxAllocation: 8 << 30},
		"scan/*/default/n=67108864":            {ComputeUnits: 132, MaxAllocation: 20 << 30},
		"scan/*/default/n=33554432":            {ComputeUnits: 512, MaxAllocation: 1 << 30},
		"sgemm/*/default/k=2048,m=2048,n=2048": {ComputeUnits: 132, MaxAllocation: 20 << 30},
	} {
		ids := screenCases(device)
		if !slices.Contains(ids, id) || strings.Contains(strings.Join(ids, " "), "fp64") {
			t.Errorf("want %s and no fp64 in %v", id, ids)
		}
	}
}
