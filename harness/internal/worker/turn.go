package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"clsuite/harness/internal/protocol"

	"github.com/gofrs/flock"
)

// inTurn calls use while no other run's worker is using the same GPU, whose time slices would
// otherwise land in the samples. The wait is bounded, so that a stuck run cannot stop this one.
func (r *round) inTurn(use func() error) error {
	const poll = 5 * time.Millisecond
	if r.Device.Type != "gpu" {
		return use()
	}
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("clsuite-gpu-%d.lock", r.Device.Index)), flock.SetPermissions(0o644))
	defer lock.Close()
	ctx, cancel := context.WithTimeout(context.Background(), r.LongestWait())
	defer cancel()
	if _, err := lock.TryLockContext(ctx, poll); errors.Is(err, context.DeadlineExceeded) {
		r.warn(protocol.Disturbed)
	}
	return use()
}
