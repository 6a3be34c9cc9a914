package worker

import (
	"os"
	"time"

	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/hostnoise"
	"clsuite/harness/internal/worker/lockstep"
)

// rewarmQuota undoes the partner's turn, which took the caches.
var rewarmQuota = quota{few: 1, many: 50, enough: 2 * time.Millisecond}

// withPartner calls use once the partner's worker is ready too, and while that one waits.
func (r *round) withPartner(use func() error) error {
	if r.Role == protocol.Alone {
		return use()
	}
	in, out := os.NewFile(protocol.FromPartner, "from the partner"), os.NewFile(protocol.ToPartner, "to the partner")
	r.baton = lockstep.Join(in, out, r.Role == protocol.Leads, r.LongestWait())
	err := use()
	hostnoise.AwaitRest()
	if r.baton.Leave(); r.baton.Overdue() {
		r.warn(record.LockStepTimeout, "the other side's worker kept this one waiting, and may have disturbed its times")
	}
	return err
}

func (r *round) handOver(more bool) bool {
	hostnoise.AwaitRest()
	return r.baton.Pass(more)
}

// sampleAlternately takes a sample in each of its turns, so that both workers feel the same
// disturbances. measure returns 0 for a sample that it refuses.
func (r *round) sampleAlternately(measure func() (int64, error)) error {
	// The first turn went to warming up.
	r.handOver(true)
	began := time.Now()
	var spent time.Duration
	for taken, more := 1, true; more; taken++ {
		start := time.Now()
		if r.Cache == record.Warm {
			if err := rewarmQuota.repeat(r.executeUnrecorded); err != nil {
				return err
			}
		}
		ns, err := measure()
		if err != nil {
			return err
		}
		if ns > 0 {
			r.measured.SamplesNS = append(r.measured.SamplesNS, ns)
		}
		spent += time.Since(start)
		// A fast side must not hold a slow one to all the samples that it could take itself.
		more = r.handOver(!sampleQuota.met(taken, spent) && time.Since(began) < verySlow)
	}
	r.measured.ControlNS = hostnoise.Control()
	return nil
}
