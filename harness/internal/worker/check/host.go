package check

import (
	"bytes"
	"fmt"
	"math"
	"sync/atomic"

	"clsuite/datasets"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/record"
	"clsuite/harness/verify"
)

func (c *Checker) changedInputs() (faults []string, err error) {
	room := make([]byte, job.BlockBytes)
	for _, b := range c.session.Job.Buffers {
		if b.Written || c.holdsPattern(b) {
			continue
		}
		changed := false
		err := c.session.ReadBlocks(b, func(offset int, block []byte) error {
			if at := firstDifference(block, b.BlockAt(offset, room)); at >= 0 && !changed {
				if changed = true; b.NoteIfChanged != "" {
					c.session.Job.Note(b.NoteIfChanged)
					return nil
				}
				faults = append(faults, fmt.Sprintf("%s: a kernel changed this read-only input, at index %d", b.Name,
					(offset+at)/b.ElementSize))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return faults, nil
}

func (c *Checker) wrongOutputs() (faults []string, err error) {
	known, remember, err := c.recognise()
	if known || err != nil {
		return nil, err
	}
	if err := c.downloadOutputs(); err != nil {
		return nil, err
	}
	total := c.Tally
	total.Elements, total.Mismatches = 0, 0
	var identity checkIdentity
	var accuracy verify.Accuracy
	for _, b := range c.outputs {
		result, err := c.checkOutput(b)
		if err != nil {
			return nil, err
		}
		identity.add(b, result)
		accuracy = accuracy.Join(result.Accuracy)
		if result.Mismatches > 0 {
			faults = append(faults, fmt.Sprintf("%s: %d of %d wrong: %s",
				b.Name, result.Mismatches, b.Count, result.Describe(b.Dimensions)))
		} else if result.Elements != b.Count {
			return nil, fmt.Errorf("the check of %s covers %d of its %d elements", b.Name, result.Elements, b.Count)
		}
		total.Elements += b.Count
		total.Mismatches += result.Mismatches
		total.MaxError = max(total.MaxError, result.MaxError)
		total.MaxShare, total.RMSShare = max(total.MaxShare, result.MaxShare), max(total.RMSShare, result.RMSShare)
	}
	if faults == nil {
		remember()
	}
	total.Tolerance, total.ExpectationSHA256 = identity.tolerance(), identity.expectationSHA256()
	if accuracy.Count > 0 {
		// The sum's last bits depend on the number of threads that added it up.
		mean := math.Round(min(accuracy.Sum/float64(accuracy.Count), 1e300)*1e6) / 1e6
		total.ULP = total.ULP.Worse(&record.ULP{Worst: accuracy.Worst, WorstAt: accuracy.WorstAt, Mean: mean})
	}
	// The figures are those of the first wrong execution, or else the timed input's, which no seed changes.
	if c.faults == nil && (faults != nil || !c.session.Job.Draw.Second) {
		c.Tally = total
	}
	return faults, nil
}

// downloadOutputs fetches all whole outputs before any check runs, since one may need another.
func (c *Checker) downloadOutputs() error {
	for _, b := range c.outputs {
		if b.Blockwise {
			continue
		}
		if b.Result == nil {
			b.Result = make([]byte, b.Size())
		}
		if err := c.session.ReadInto(b.Result, b); err != nil {
			return err
		}
	}
	return nil
}

func (c *Checker) checkOutput(b *job.Buffer) (result verify.Result, err error) {
	if c.holdsPattern(b) {
		return verify.Result{Elements: b.Count}, nil
	}
	if !b.Blockwise {
		return b.Check(0, b.Result), nil
	}
	err = c.session.ReadBlocks(b, func(offset int, block []byte) error {
		result = result.Append(b.Check(offset/b.ElementSize, block))
		return nil
	})
	return result, err
}

// firstDifference returns the first index at which two slices of one length differ, or -1.
func firstDifference(a, b []byte) int {
	var differ atomic.Bool
	datasets.Parallel(len(a), func(start, end int) {
		if !bytes.Equal(a[start:end], b[start:end]) {
			differ.Store(true)
		}
	})
	if !differ.Load() {
		return -1
	}
	at := 0
	for a[at] == b[at] {
		at++
	}
	return at
}
