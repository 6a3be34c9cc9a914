package worker

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"clsuite/datasets"
	"clsuite/harness/internal/bench/job"
)

// hash fits the case as a round would, since a host driver may choose parameters by the device's limits.
func (w *worker) hash() (string, error) {
	err := w.fitted(func() error { return w.andData(w.declaring(true)()) })
	return w.found.InputSHA256, err
}

// declaring returns a function that declares the case and, if asked to, hashes it.
func (w *worker) declaring(hashInput bool) func() error {
	return func() error {
		err := w.declare()
		if hashInput && (err == nil || isMisfit(err)) {
			w.job.WithData(func() {
				w.found.InputSHA256, w.found.LaunchesSHA256 = inputHash(w.job), w.job.LaunchesSHA256()
			})
		}
		return err
	}
}

// inputHash identifies the problem: the parameters, any generated source, and the names, types and bytes of the inputs.
// Blocks are hashed apart, so that all cores can help.
func inputHash(j *job.Job) string {
	total := sha256.New()
	params := j.Params.With()
	for _, name := range j.Unhashed {
		delete(params, name)
	}
	fmt.Fprintln(total, params)
	fmt.Fprint(total, j.Generated)
	for _, b := range j.Buffers {
		if b.Contents == nil || b.Derived {
			continue
		}
		fmt.Fprintln(total, b.Name, b.DType, b.Count)
		sums := make([][sha256.Size]byte, (b.Size()+job.BlockBytes-1)/job.BlockBytes)
		datasets.Parallel(len(sums), func(start, end int) {
			room := make([]byte, min(job.BlockBytes, b.Size()))
			for i := start; i < end; i++ {
				sums[i] = sha256.Sum256(b.BlockAt(i*job.BlockBytes, room))
			}
		})
		total.Write(job.Bytes(sums))
	}
	return hex.EncodeToString(total.Sum(nil))
}
