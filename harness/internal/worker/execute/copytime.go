package execute

import (
	"cmp"

	"clsuite/harness/internal/bench/job"
	"clsuite/internal/hosttime"
)

// TimeTransfers returns the wall-clock time of copying one execution's inputs to the device, and its outputs
// back. It writes back the bytes that it has just read, so no buffer changes and no input is made again.
func (s *Session) TimeTransfers() (uploadNS, downloadNS int64, err error) {
	defer s.Phases.During("timing the transfers")()
	if err := s.mainQueue.Finish(); err != nil {
		return 0, 0, err
	}
	for _, b := range s.Job.Buffers {
		isInput, isOutput := b.Contents != nil, b.Check != nil
		// A large pattern is made and checked on the device, so it never crosses the bus.
		if !isInput && !isOutput || b.OnHost() || s.PatternOnDevice(b) {
			continue
		}
		for offset := 0; offset < b.Size(); offset += job.BlockBytes {
			block, began := s.staging[:min(job.BlockBytes, b.Size()-offset)], hosttime.Now()
			if err := s.mainQueue.Read(s.body(b), offset, block, nil); err != nil {
				return 0, 0, err
			}
			if isOutput {
				downloadNS += hosttime.Since(began).Nanoseconds()
			}
			if !isInput {
				continue
			}
			// A blocking write may return before the bytes have arrived.
			began = hosttime.Now()
			if err := cmp.Or(s.mainQueue.Write(s.body(b), offset, block, nil), s.mainQueue.Finish()); err != nil {
				return 0, 0, err
			}
			uploadNS += hosttime.Since(began).Nanoseconds()
		}
	}
	return uploadNS, downloadNS, nil
}
