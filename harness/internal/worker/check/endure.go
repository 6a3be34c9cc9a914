package check

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/record"
)

// ErrDamaged ends a burn's worker, since no execution can be judged once an input or a guard zone has changed.
var ErrDamaged = errors.New("an input or a guard zone is damaged")

const (
	// After this many executions with the same bits, a kernel counts as reproducible.
	steadyAfter = 100
	// These bound a burn's memory.
	mostDigests, mostKeptBytes = 1024, 256 << 20
	mostWords                  = 4
)

// An Endurance checks a burn's executions. It describes every wrong one, and goes on after it.
type Endurance struct {
	checker *Checker
	// mayVary is set for kernels whose floats can differ between right executions.
	mayVary bool
	// usual holds the outputs, for as long as all right executions have given the same.
	usual map[*job.Buffer][]byte
	same  int
}

// Endure runs the first execution, and returns its fault or nil.
func (c *Checker) Endure(mayVary bool) (*Endurance, *record.BurnEvent, error) {
	e := &Endurance{checker: c, mayVary: mayVary}
	if err := c.RunFirst(); err != nil {
		return nil, nil, err
	}
	if err := c.OnHost(); err != nil && c.faults == nil {
		return nil, nil, err
	}
	if err := c.Settle(); err != nil {
		return nil, nil, err
	}
	if c.faults != nil {
		return e, e.takeFault(nil), nil
	}
	return e, nil, e.keepOutputs()
}

func (e *Endurance) keepOutputs() error {
	size := 0
	for _, b := range e.checker.outputs {
		if size += b.Size(); size > mostKeptBytes {
			return nil
		}
	}
	e.usual = map[*job.Buffer][]byte{}
	for _, b := range e.checker.outputs {
		e.usual[b] = make([]byte, b.Size())
		if err := e.checker.session.ReadInto(e.usual[b], b); err != nil {
			return err
		}
	}
	return nil
}

// Next runs an execution, and returns its fault or nil.
func (e *Endurance) Next() (*record.BurnEvent, error) {
	c := e.checker
	if c.damaged {
		return nil, ErrDamaged
	}
	// A burn must keep its load, so it neither poisons local memory nor reads the inputs after each execution.
	if err := c.run(c.reset); err != nil {
		return nil, err
	}
	digest, err := c.digest()
	if err != nil || c.right[digest] {
		e.same++
		return nil, err
	}
	right, err := c.compare(false)
	if err != nil {
		return nil, err
	}
	words, err := e.changedWords()
	switch {
	case err != nil:
		return nil, err
	case !right:
	case e.usual != nil && words == nil:
		c.faults = []string{"the outputs are right, and yet the device gave another checksum of them"}
	case e.usual != nil && e.same >= steadyAfter && !e.mayVary && e.holdsFloats(words[0].Buffer):
		c.faults = []string{fmt.Sprintf("the outputs are within their tolerance, "+
			"but differ from those of %d executions that agreed to the bit", e.same)}
	default:
		if e.usual = nil; len(c.right) >= mostDigests {
			clear(c.right)
		}
		c.right[digest] = true
		return nil, nil
	}
	return e.takeFault(words), nil
}

// Finish checks the inputs and the guard zones, which keep any damage. It returns a fault or nil.
func (e *Endurance) Finish() (*record.BurnEvent, error) {
	if err := e.checker.RunAgain(); err != nil {
		return nil, err
	}
	if right, err := e.checker.compare(true); right || err != nil {
		return nil, err
	}
	return e.takeFault(nil), nil
}

func (e *Endurance) takeFault(words []record.WrongWord) *record.BurnEvent {
	lines := e.checker.faults
	e.checker.faults = nil
	for _, word := range words {
		lines = append(lines, word.String())
	}
	return &record.BurnEvent{Message: strings.Join(lines, "\n"), Words: words}
}

// holdsFloats reports whether an output has floats. Integers that pass their check with other bits are simply another
// right answer.
func (e *Endurance) holdsFloats(name string) bool {
	for b := range e.usual {
		if b.Name == name {
			return strings.HasPrefix(b.DType, "<f")
		}
	}
	return false
}

// changedWords returns the first few words that differ from the usual outputs, if those are known.
func (e *Endurance) changedWords() (words []record.WrongWord, err error) {
	if e.usual == nil {
		return nil, nil
	}
	wordAt := func(data []byte) uint32 {
		var word [4]byte
		copy(word[:], data)
		return binary.NativeEndian.Uint32(word[:])
	}
	for _, b := range e.checker.outputs {
		err := e.checker.session.ReadBlocks(b, func(offset int, block []byte) error {
			usual := e.usual[b][offset:][:len(block)]
			if bytes.Equal(block, usual) {
				return nil
			}
			for at := 0; at < len(block) && len(words) < mostWords; at += 4 {
				if got, want := wordAt(block[at:]), wordAt(usual[at:]); got != want {
					words = append(words, record.WrongWord{Buffer: b.Name, Offset: offset + at, Got: got, Want: want})
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return words, nil
}
