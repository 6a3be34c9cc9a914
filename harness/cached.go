package harness

import (
	"sync"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/verify"
)

// Cached returns a function that calls compute at most once. A result that was slow to compute is
// kept on disk for later rounds and runs, so it may depend on the parameters and the dataset's
// files only: not on the variant, the defines or the device. name tells a case's results apart.
func Cached[T verify.Number](c *Case, name string, compute func() []T) func() []T {
	return sync.OnceValue(func() []T {
		return job.Elements[T](c.job().Remember(name+dtype[T](), func() []byte { return job.Bytes(compute()) }))
	})
}
