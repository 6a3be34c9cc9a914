package telemetry

import (
	"os/exec"
	"path/filepath"
	"testing"

	"clsuite/harness/internal/record"
)

func TestNVMLFindsTheCardAndCountsItsProcesses(t *testing.T) {
	library := filepath.Join(t.TempDir(), "nvml.so")
	if log, err := exec.Command("gcc", "-shared", "-fPIC", "-o", library, "testdata/nvml.c").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	for name, test := range map[string]struct {
		library string
		device  record.Device
		// want is -1 where no card is found.
		want int
	}{
		"by UUID":               {library, record.Device{UUID: "busy", PCI: "0000:01:00.0"}, 3},
		"by address":            {library, record.Device{PCI: "0000:01:00.0"}, 1},
		"a list that is denied": {library, record.Device{UUID: "denied"}, 0},
		"another vendor's card": {library, record.Device{UUID: "other"}, -1},
		"no library":            {library + ".absent", record.Device{UUID: "busy"}, -1},
	} {
		got := -1
		if card := openNVML(test.library, test.device); card != nil {
			got = card.Processes()
			card.Close()
		}
		if got != test.want {
			t.Errorf("%s: %d processes, want %d", name, got, test.want)
		}
	}
}
