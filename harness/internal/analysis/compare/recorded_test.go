package compare

import (
	"path/filepath"
	"strings"
	"testing"

	"clsuite/harness/internal/record"
)

// The files come from scripts/compare-trials. Each round is cut down to its fastest, median and
// slowest sample. Only the kernel minmax/passes ever changes.
func TestRecordedRounds(t *testing.T) {
	read := func(name string) *record.Result {
		result, err := record.Read(filepath.Join("testdata", name+".json"))
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	for _, test := range []struct {
		base, next string
		threshold  float64
		want       Verdict
	}{
		{"busy-cpu", "busy-cpu-twice-the-work", DefaultThreshold, Slower},
		{"busy-cpu-twice-the-work", "busy-cpu", DefaultThreshold, Faster},
		{"h100", "h100-3-percent-more", 0.01, Slower},
		{"h100", "h100-3-percent-more", DefaultThreshold, Same},
		{"h100-3-percent-more", "h100-3-percent-more-again", 0.01, Same},
	} {
		for _, row := range Results(read(test.base), read(test.next), test.threshold).Rows {
			dialled := strings.HasPrefix(row.ID, "minmax/passes/")
			if dialled && row.Verdict != test.want || !dialled && row.Verdict != Same && row.Verdict != Unsure {
				t.Errorf("%+v: %s is %s", test, row.ID, row.Verdict)
			}
		}
	}
}
