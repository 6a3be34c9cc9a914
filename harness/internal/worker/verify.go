package worker

import (
	"bytes"
	"fmt"
	"strings"
	"sync/atomic"

	"clsuite/datasets"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/record"
	"clsuite/harness/verify"
)

// verify checks what an execution left behind: outputs, inputs and guard zones.
func (r *round) verify(p poison) error {
	// Downloads happen inside the checks, and belong to their own phase.
	phases := r.measured.PhasesNS
	phases["verify"] += phases["download"]
	defer func() { phases["verify"] -= phases["download"] }()

	return r.timed("verify", func() error {
		var faults []string
		for _, find := range []func() ([]string, error){
			func() ([]string, error) { return r.brokenGuards(p) }, r.changedInputs, r.wrongOutputs,
		} {
			found, err := find()
			if err != nil {
				return err
			}
			faults = append(faults, found...)
		}
		if len(faults) == 0 {
			return nil
		}
		if p == lastPoison {
			faults = append(faults, "the first execution was right, and the last was not")
		}
		return job.Stop{Status: record.Wrong, Message: strings.Join(faults, "\n")}
	})
}

func (r *round) brokenGuards(p poison) (faults []string, err error) {
	got := make([]byte, r.job.GuardBytes)
	for _, zone := range r.guardZones(p) {
		b := zone.buffer
		if err := r.queues[0].Read(r.memory[b].whole, zone.offset, got, nil); err != nil {
			return nil, err
		}
		if at := firstDifference(got, zone.contents); at >= 0 {
			where := "past the end"
			if zone.offset == 0 {
				where = "before the start"
			}
			index := (zone.offset+at)/b.ElementSize - r.job.GuardBytes/b.ElementSize
			faults = append(faults, fmt.Sprintf("%s: a kernel wrote %s, into the guard zone, at index %d of %d", b.Name, where, index, b.Count))
		}
	}
	return faults, nil
}

func (r *round) changedInputs() (faults []string, err error) {
	room := make([]byte, blockBytes)
	for _, b := range r.job.Buffers {
		if b.Written {
			continue
		}
		changed := false
		err := r.readBlocks(b, func(offset int, block []byte) error {
			if at := firstDifference(block, contentsAt(b, offset, room)); at >= 0 && !changed {
				changed = true
				faults = append(faults, fmt.Sprintf("%s: a kernel changed this read-only input, at index %d", b.Name, (offset+at)/b.ElementSize))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return faults, nil
}

func (r *round) wrongOutputs() (faults []string, err error) {
	if err := r.downloadOutputs(); err != nil {
		return nil, err
	}
	total := r.found.Check
	total.Elements, total.Mismatches = 0, 0
	for _, b := range r.job.Buffers {
		if b.Check == nil {
			continue
		}
		result, err := r.checkOutput(b)
		if err != nil {
			return nil, err
		}
		if result.Mismatches > 0 {
			faults = append(faults, fmt.Sprintf("%s: %d of %d wrong: %v", b.Name, result.Mismatches, b.Count, result))
		} else if result.Elements != b.Count {
			return nil, fmt.Errorf("the check of %s covers %d of its %d elements", b.Name, result.Elements, b.Count)
		}
		total.Elements += b.Count
		total.Mismatches += result.Mismatches
		total.MaxError = max(total.MaxError, result.MaxError)
		total.MaxShare, total.RMSShare = max(total.MaxShare, result.MaxShare), max(total.RMSShare, result.RMSShare)
	}
	r.found.Check = total
	return faults, nil
}

// downloadOutputs fetches all whole outputs before any check runs, since one may need another.
func (r *round) downloadOutputs() error {
	for _, b := range r.job.Buffers {
		if b.Check == nil || b.Blockwise {
			continue
		}
		if b.Result == nil {
			b.Result = make([]byte, b.Size())
		}
		err := r.readBlocks(b, func(offset int, block []byte) error {
			copy(b.Result[offset:], block)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *round) checkOutput(b *job.Buffer) (result verify.Result, err error) {
	if !b.Blockwise {
		return b.Check(0, b.Result), nil
	}
	err = r.readBlocks(b, func(offset int, block []byte) error {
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
