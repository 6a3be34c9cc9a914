package spool

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheTypicalLaunchIsOfTheSizeWithTheMostTime(t *testing.T) {
	const small, large, idle, unrecorded = 6, 18, 20, 24
	stem := filepath.Join(t.TempDir(), "k")
	for _, class := range []string{".6", ".18", ".20"} {
		if err := os.WriteFile(stem+class, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	type class = struct{ Launches, Finished, NS, Changed uint64 }
	var counters tally
	for _, step := range []struct {
		name     string
		size     int
		class    class
		want     string
		atypical bool
	}{
		{"one size", small, class{30, 30, 900, 1}, ".6", false},
		{"fewer launches that take longer", large, class{2, 2, 1000, 1}, ".18", false},
		{"longer ones that change nothing", idle, class{2, 2, 5000, 0}, ".18", false},
		{"the longest have no recording", unrecorded, class{1, 1, 9000, 0}, ".18", true},
	} {
		counters.Classes[step.size] = step.class
		if k := (Spool{}).kernel(stem, &counters); k.File != stem+step.want || (k.Atypical != "") != step.atypical {
			t.Errorf("%s: got %+v, want the file %s", step.name, k, step.want)
		}
	}
}
