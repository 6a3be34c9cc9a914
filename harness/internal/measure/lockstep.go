package measure

import "clsuite/harness/internal/protocol"

// A link connects a worker to its partner in lock-step. With the zero link, the worker runs alone.
type link struct {
	role    protocol.Role
	in, out chan protocol.Turn
}

// tell passes a turn to the partner without blocking, because a partner whose round has ended would never take it.
func (l link) tell(turn protocol.Turn) {
	select {
	case l.out <- turn:
	default:
	}
}

// partnerFor returns the task with which this one can have a round in lock-step, or nil. First rounds run separately,
// to show whether two workers fit into the time limit and the memory.
func (t *Task) partnerFor(round int) *Task {
	// A worker holds up to three times its buffers.
	const hostCopies = 3
	fits := func(t *Task) bool {
		device := t.run.header.Device
		return t.Wants(round) && device.OnHostCores() && t.lastTook > 0 &&
			t.lastTook < protocol.LongestWait(t.run.header.Settings)/2 &&
			2*hostCopies*t.deviceBytes < device.GlobalMemory
	}
	if t.partner == nil || !fits(t) || !fits(t.partner) {
		return nil
	}
	return t.partner
}

// lockStepLinks returns the links of a leader and its follower.
func lockStepLinks() []link {
	toLeader, toFollower := make(chan protocol.Turn, protocol.TurnsAhead), make(chan protocol.Turn, protocol.TurnsAhead)
	return []link{{protocol.Leads, toLeader, toFollower}, {protocol.Follows, toFollower, toLeader}}
}
