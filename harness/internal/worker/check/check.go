// Package check poisons the buffers before every execution, and checks the outputs after it.
//
// The host compares the first and the last execution with the reference, and the first on each new input. For
// the others, digests of the outputs and the inputs are enough, if the host has seen those bits before.
package check

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/execute"
	"clsuite/internal/hosttime"
)

// A Checker follows the executions of one session.
type Checker struct {
	// Tally sums up the executions so far.
	Tally record.Check
	// Took is the wall-clock time of the latest execution that the checker ran itself.
	Took time.Duration
	// RightOutputs has the host's checksums of the right outputs for the timed input. It may start with those
	// of earlier rounds.
	RightOutputs       []uint64
	rightOnSecondInput []uint64

	session *execute.Session
	outputs []*job.Buffer
	// earlier counts the executions of the case's earlier rounds, which were all right.
	earlier int
	// onOtherInputs counts the case's executions before the present input.
	onOtherInputs int
	// poison is that of the latest execution, and guardBits are in each word of the guard zones.
	poison, guardBits uint32
	poisons           *deck

	// digest is that of the outputs. inputDigest gives intactInputs unless a kernel has changed an input.
	digest, inputDigest func() (uint64, error)
	intactInputs        uint64
	// right holds, for each digest that the host has seen, whether its outputs were right.
	right map[uint64]bool

	// patternsTried is set once the device's check of patterns has been tested, and patternsDoubted if it failed.
	patternsTried, patternsDoubted bool

	// faults describe the first wrong execution.
	faults []string
	// damaged is set once a kernel has changed a guard zone or an input. No later execution can be judged.
	damaged bool
}

// New returns a checker for a case that has had this many executions in earlier rounds.
func New(s *execute.Session, seed, earlier int) *Checker {
	c := &Checker{session: s, earlier: earlier, poisons: newDeck(seed, earlier)}
	c.NewInput()
	return c
}

// NewInput forgets the outputs that were right, once the session has another job. Check the next execution
// with OnHost.
func (c *Checker) NewInput() {
	c.outputs, c.digest, c.rightOnSecondInput, c.right = nil, nil, nil, map[uint64]bool{}
	for _, b := range c.session.Job.Buffers {
		if b.Check != nil {
			c.outputs = append(c.outputs, b)
		}
	}
	if c.session.Job.Draw.Second {
		c.onOtherInputs = c.earlier + c.Tally.Executions
	}
}

// RunFirst runs the round's first execution. Call OnHost after it.
func (c *Checker) RunFirst() error {
	if err := c.writeGuards(nanGuards); err != nil {
		return err
	}
	return c.run(c.reset)
}

// Settle prepares the checks by digest. Call it while the outputs are still those of an input's first execution. Later
// calls do nothing.
func (c *Checker) Settle() (err error) {
	if c.digest != nil {
		return nil
	}
	defer c.session.Phases.Enter("verify", "taking a checksum of the outputs and the inputs")()
	var digest uint64
	if c.digest, digest, err = c.newDigest(c.outputs); err != nil {
		return err
	}
	c.right[digest] = c.Tally.WrongExecutions == 0
	if c.inputDigest, c.intactInputs, err = c.newDigest(c.watchedInputs()); err != nil {
		return err
	}
	return c.writeGuards(finiteGuards)
}

// RunAgain runs any execution but the round's first. Call OnHost after it.
func (c *Checker) RunAgain() error { return c.run(c.Before) }

// RunOpposite is RunAgain with hugePoison. A reference variant runs only twice, so its second execution gets the poison
// that best complements the first.
func (c *Checker) RunOpposite() error {
	return c.run(func() error { return c.poisonAll(hugePoison) })
}

// RunNext runs and checks an execution that is not timed.
func (c *Checker) RunNext() error {
	if err := c.RunAgain(); err != nil {
		return err
	}
	if err := c.After(); err != nil {
		return err
	}
	return c.CheckInputs()
}

func (c *Checker) run(prepare func() error) error {
	err := prepare()
	if err == nil {
		began := hosttime.Now()
		_, err = c.session.Run(execute.Options{})
		c.Took = hosttime.Since(began)
	}
	return err
}

// Before poisons local memory and the buffers, for an execution that someone else runs.
func (c *Checker) Before() error { return c.poisonAll(c.poisons.deal()) }

// poisonAll poisons the buffers after local memory, because the buffers decide what a warm cache holds.
func (c *Checker) poisonAll(poison uint32) error {
	c.poison = poison
	if err := c.session.PoisonLocalMemory(poison); err != nil {
		return err
	}
	return c.session.Reset(poison)
}

// reset is Before for the buffers alone.
func (c *Checker) reset() error {
	c.poison = c.poisons.deal()
	return c.session.Reset(c.poison)
}

// After checks an execution by its digest, and on the host if that is new. It returns Verdict.
func (c *Checker) After() error {
	leave := c.session.Phases.Enter("verify", "taking a checksum of the outputs")
	digest, err := c.digest()
	if leave(); err != nil {
		return err
	}
	right, seen := c.right[digest]
	if !seen {
		if right, err = c.compare(false); err != nil {
			return err
		}
		c.right[digest] = right
	}
	return c.count(right)
}

// CheckInputs checks the read-only inputs by their digest, after an execution that was right. It returns Verdict.
func (c *Checker) CheckInputs() error {
	defer c.session.Phases.Enter("verify", "taking a checksum of the inputs")()
	digest, err := c.inputDigest()
	if err != nil || digest == c.intactInputs {
		return err
	}
	if c.faults, err = c.changedInputs(); c.faults == nil {
		return err
	}
	c.damaged, c.Tally.WrongExecutions, c.Tally.FirstWrong = true, 1, c.earlier+c.Tally.Executions
	return c.Verdict()
}

// OnHost checks the latest execution's outputs, inputs and guard zones. It returns Verdict.
func (c *Checker) OnHost() error {
	right, err := c.compare(true)
	if err != nil {
		return err
	}
	return c.count(right)
}

// compare always looks at the outputs. It looks at the guard zones and the inputs if asked to, or if a
// wrong output needs explaining.
func (c *Checker) compare(everything bool) (right bool, err error) {
	defer c.session.Phases.Enter("verify", "comparing the outputs with their reference, on the host")()
	c.Tally.HostChecks++
	wrong, err := c.wrongOutputs()
	if err != nil || c.faults != nil || wrong == nil && !everything {
		return wrong == nil, err
	}
	guards, guardErr := c.brokenGuards()
	inputs, inputErr := c.changedInputs()
	c.faults, c.damaged = append(append(guards, inputs...), wrong...), guards != nil || inputs != nil
	if wrong != nil && c.Tally.Executions+c.earlier > 0 {
		c.faults = append(c.faults, fmt.Sprintf("memory had been poisoned with the word 0x%08X", c.poison))
	}
	return c.faults == nil, cmp.Or(guardErr, inputErr)
}

func (c *Checker) count(right bool) error {
	if c.Tally.Executions++; !right {
		c.Tally.WrongExecutions++
		c.Tally.FirstWrong = cmp.Or(c.Tally.FirstWrong, c.earlier+c.Tally.Executions)
	}
	return c.Verdict()
}

// Verdict is nil while every execution was right, and else the case's failure.
func (c *Checker) Verdict() error {
	if c.faults == nil {
		return nil
	}
	t, first := c.Tally, c.Tally.FirstWrong-c.onOtherInputs
	when := fmt.Sprintf("wrong in %d of %d executions, first in execution %d", t.WrongExecutions,
		c.earlier+t.Executions-c.onOtherInputs, first)
	if c.damaged {
		when = fmt.Sprintf("found after execution %d", first)
	}
	return job.Stop{Status: record.Wrong, Message: strings.Join(c.faults, "\n") + "\n" + when}
}

// CanRepeat reports whether there was a wrong execution, and more of them would tell how often.
func (c *Checker) CanRepeat() bool { return c.faults != nil && !c.damaged }
