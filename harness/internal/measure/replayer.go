package measure

import (
	"context"

	"clsuite/harness/internal/protocol"
)

// A Replayer runs one case after another on one device. Its worker stays and keeps the programs that it has built,
// so a small case takes milliseconds. The zero value has no worker yet.
type Replayer struct{ at seat }

// Replay carries out the operation. Under Oclgrind the status is wrong if that finds a fault.
func (r *Replayer) Replay(ctx context.Context, w Worker, op protocol.Replay) Outcome[protocol.Nothing] {
	if r.at.process != nil && !r.at.process.waitsForRequest() {
		r.Dismiss()
	}
	// Oclgrind reports on stderr, and counts its reports for the whole process.
	w.stays = !w.Case.Device.Simulated()
	return superviseRound(ctx, &r.at, w, op)
}

// Dismiss ends the worker.
func (r *Replayer) Dismiss() { r.at.vacate() }
