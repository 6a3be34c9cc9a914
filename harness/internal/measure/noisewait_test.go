package measure

import (
	"testing"
	"time"

	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
)

func TestWaitsShrinkWhileTheyAreInVain(t *testing.T) {
	const patience, longest, inVain = 80, 1000, -1
	var budget noiseBudget
	for i, round := range []struct{ allowed, waits time.Duration }{
		// Quiet rounds save for a long disturbance.
		{80, 0}, {160, 30}, {210, inVain},
		{40, inVain}, {20, inVain}, {10, inVain}, {10, inVain},
		{10, 4}, {86, 0}, {166, 0},
	} {
		var s protocol.Sampling
		if budget.allow(&s, patience, longest); s.Patience != round.allowed {
			t.Fatalf("round %d may wait for %d, want %d", i, s.Patience, round.allowed)
		}
		if round.waits == inVain {
			round.waits = round.allowed
		}
		budget.spend([]record.Round{{PhasesNS: map[string]int64{protocol.WaitPhase: int64(round.waits)}}})
	}
}
