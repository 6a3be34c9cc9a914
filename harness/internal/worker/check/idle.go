package check

import (
	"fmt"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/record"
	"clsuite/harness/verify"
)

// An idleOutput gives a block of what a kernel that does no work would leave, or nil for a buffer that
// cannot be left so.
type idleOutput func(b *job.Buffer, offset int, room []byte) []byte

// CanFail returns the status unchecked if a kernel that does no work could meet an output's check. An idle
// output that is exactly the right answer, as for a sort of one key, is no fault of the check.
func (c *Checker) CanFail() error {
	defer c.session.Phases.Enter("verify", "trying the checks on untouched and all-zero outputs")()
	j := c.session.Job
	weaknesses := slices.Clone(j.Weaknesses)
	untouched, zero := c.try(untouchedBlock), c.try(filledWith(0))
	for _, idle := range []struct {
		name    string
		results []verify.Result
	}{{"an untouched", untouched}, {"an all-zero", zero}} {
		for i, result := range idle.results {
			if fails(result) || result.MaxError == 0 {
				continue
			}
			weakness := fmt.Sprintf("%s: %s output would meet the tolerance", c.outputs[i].Name, idle.name)
			// In a captured launch, one output may change by less than its tolerance, if another shows that the kernel
			// ran.
			if j.Recorded && slices.ContainsFunc(idle.results, fails) {
				j.Note(weakness)
			} else {
				weaknesses = append(weaknesses, weakness)
			}
		}
	}
	// A check that accepts zeros may accept anything, so it is tried on huge numbers too.
	if len(weaknesses) == 0 && slices.ContainsFunc(zero, passes) {
		const huge = 0x7F
		for i, result := range c.try(filledWith(huge)) {
			if passes(result) && passes(zero[i]) {
				weaknesses = append(weaknesses, c.outputs[i].Name+": zeros and huge numbers would both pass")
			}
		}
	}
	if len(weaknesses) == 0 {
		return nil
	}
	return job.Stop{Status: record.Unchecked,
		Message: strings.Join(weaknesses, "\n") + "\nso the check cannot tell that a kernel did its work"}
}

func fails(r verify.Result) bool  { return r.Mismatches > 0 }
func passes(r verify.Result) bool { return r.Mismatches == 0 }

// try returns what each output's check says of idle outputs.
func (c *Checker) try(idle idleOutput) (results []verify.Result) {
	// Notes that a check makes about these idle outputs must not reach the case's result.
	j := c.session.Job
	defer func(notes []string) { j.Notes = notes }(slices.Clone(j.Notes))

	for _, b := range c.outputs {
		for offset := 0; offset < len(b.Result); offset += job.BlockBytes {
			copy(b.Result[offset:], idle(b, offset, b.Result[offset:]))
		}
	}
	for _, b := range c.outputs {
		results = append(results, idle.check(b))
	}
	return results
}

func (idle idleOutput) check(b *job.Buffer) (result verify.Result) {
	// A check may panic on an output that no kernel would give.
	defer func() {
		if cause := recover(); cause != nil {
			result = verify.Fail("%v", cause)
		}
	}()
	room := make([]byte, min(job.BlockBytes, b.Size()))
	if idle(b, 0, room) == nil {
		return verify.Fail("it would hold the poison")
	}
	if !b.Blockwise {
		return b.Check(0, b.Result)
	}
	for offset := 0; offset < b.Size() && result.Mismatches == 0; offset += job.BlockBytes {
		// Contents may return the input itself, which a check must not be able to change.
		block := room[:copy(room, idle(b, offset, room))]
		result = result.Append(b.Check(offset/b.ElementSize, block))
	}
	return result
}

func untouchedBlock(b *job.Buffer, offset int, room []byte) []byte {
	if b.Contents == nil {
		return nil
	}
	return b.BlockAt(offset, room)
}

func filledWith(value byte) idleOutput {
	return func(b *job.Buffer, offset int, room []byte) []byte {
		block := room[:min(job.BlockBytes, b.Size()-offset)]
		if clear(block); value != 0 {
			for i := range block {
				block[i] = value
			}
		}
		return block
	}
}
