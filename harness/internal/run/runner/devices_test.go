package runner

import (
	"testing"

	"clsuite/harness/internal/record"
)

func TestChooseGoesByTypeAndNotByOrder(t *testing.T) {
	devices := []record.Device{
		{Index: 0, Name: "A 64-core processor", Type: "cpu", ComputeUnits: 128, ClockMHz: 4000, SharesHostRAM: true},
		{Index: 1, Name: "Built-in graphics", Type: "gpu", ComputeUnits: 96, ClockMHz: 1500, SharesHostRAM: true},
		{Index: 2, Name: "Card 3050", Type: "gpu", ComputeUnits: 20, ClockMHz: 1500},
		{Index: 3, Name: "Card 3090", Type: "gpu", ComputeUnits: 82, ClockMHz: 1500},
	}
	for selector, want := range map[string]int{"": 3, "GPU": 3, "cpu": 0, "1": 1, "3050": 2, "card": 3} {
		if got, err := Choose(devices, selector); err != nil || got.Index != want {
			t.Errorf("%q chooses device %d (%v), want %d", selector, got.Index, err, want)
		}
	}
	if got, err := Choose(devices[:1], "gpu"); err == nil {
		t.Errorf("%s stands in for a GPU", got.Name)
	}
}
