package fleet

import (
	"fmt"
	"testing"
	"time"

	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/record"
)

func TestABurnMuchBrieferThanItsPeersIsUnproven(t *testing.T) {
	for first, want := range map[time.Duration]evidence.Finding{
		time.Second: evidence.Unproven, 2 * time.Minute: evidence.Good, time.Hour: evidence.Good,
	} {
		var cards []*Card
		for i, duration := range []time.Duration{first, 3 * time.Minute, 3 * time.Minute, 3 * time.Minute} {
			r, err := record.Read("../../release/testdata/9a23b58/written/burn.json")
			if err != nil {
				t.Fatal(err)
			}
			r.Host.Name, r.Settings.Burn, r.Cases[0].Burn.Seconds = fmt.Sprint("n", i), duration, duration.Seconds()
			cards = append(cards, NewCard(r.Host.Name+".json", r))
		}
		f, err := Judge(cards, Criteria{Threshold: 0.05})
		if err != nil {
			t.Fatal(err)
		}
		if got := f.Evidence().Verdict(); got != want {
			t.Errorf("a burn of %v among those of 3m: %v", first, f.Evidence().Entries())
		}
	}
}
