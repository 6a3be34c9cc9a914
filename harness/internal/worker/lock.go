package worker

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"clsuite/harness/internal/fileio/lock"
	"clsuite/harness/internal/record"
)

// withDeviceLock calls use while no other run's worker is using the same GPU, whose time slices would
// otherwise land in the samples. The wait is bounded, so that a stuck run cannot stop this one.
func (r *round) withDeviceLock(use func() error) error {
	if r.Device.Type != "gpu" {
		return use()
	}
	ctx, cancel := context.WithTimeout(context.Background(), r.LongestWait())
	defer cancel()
	leave := r.phases.During("waiting for another run to leave the GPU")
	unlock, err := lock.Exclusive(ctx, filepath.Join(os.TempDir(), "clsuite-gpu-"+r.DeviceKey+".lock"), func() {})
	leave()
	defer unlock()
	if errors.Is(err, context.DeadlineExceeded) {
		r.found.Warn(record.LockTimeout, "another run kept the GPU busy during this one")
	}
	return use()
}
