package measure

import (
	"context"
	"fmt"
	"sync"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/record"
)

// A witness is another variant that gives the same answer as a reference variant. A case that runs the reference's own
// code always agrees with the reference, so only a witness can confirm it.
type witness struct {
	mutex sync.Mutex
	asked bool
	// variant is "" if no variant agrees, and objections then has a line for each variant that was tried.
	variant, objections string
}

// ask checks the other variants against c's reference until one passes. Later calls do nothing.
func (w *witness) ask(ctx context.Context, c plan.Case, run *Run, at *seat) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.asked {
		return nil
	}
	at.vacate()
	others, err := c.OtherVariants(run.header.Device)
	if err != nil {
		return err
	}
	for _, task := range run.TrialChecks(others).Tasks {
		if err := Interleave(ctx, []*Task{task}, Schedule{Rounds: 1}); err != nil {
			return err
		}
		found := task.Record
		if found.Status == record.Pass {
			w.variant = found.Variant
			break
		}
		w.objections += objection(found)
	}
	w.asked = true
	return nil
}

func objection(c *record.Case) string {
	return fmt.Sprintf("\n%s: %s: %s", c.Variant, c.Status, record.FirstLine(c.Message))
}

// needsWitness is false for a boundary size, which is not timed, and which the other variants may not support. A
// replayed case had its witness when it was stored.
func (t *Task) needsWitness() bool { return !t.Plan.Boundary && t.run.Purpose != ForReplay }

// witnessBuilds ends a task that runs its reference's code, if there are other variants and none of them builds. The
// reference's outputs would then serve nobody.
func (t *Task) witnessBuilds(ctx context.Context, reference *Run, at *seat) (bool, error) {
	others, err := t.Plan.OtherVariants(reference.header.Device)
	if err != nil {
		return false, t.blame(err)
	}
	var objections string
	for _, task := range reference.TrialChecks(others).Tasks {
		if task.Plan.Lacking != "" {
			continue
		}
		builds, err := task.builds(ctx, at)
		if builds || ctx.Err() != nil {
			return builds, ctx.Err()
		}
		if err := task.tolerate(err); err != nil {
			return false, err
		}
		objections += objection(task.Record)
	}
	if objections != "" {
		t.endWithoutWitness(objections)
	}
	return objections == "", nil
}

func (t *Task) endWithoutWitness(objections string) {
	t.end(record.Unchecked, fmt.Sprintf("it runs the code of its own reference, %s, and no other variant "+
		"agrees with that: add one, or give --reference-device%s", t.Plan.Of.Reference, objections))
}

// awaitWitness ends a task that runs its reference's code, unless another variant agrees with that reference.
func (t *Task) awaitWitness(ctx context.Context, w *witness, reference *Run, at *seat) (ok bool, err error) {
	if err := w.ask(ctx, t.Plan, reference, at); err != nil {
		return false, t.blame(err)
	}
	if w.variant == "" {
		t.endWithoutWitness(w.objections)
		return false, nil
	}
	t.Record.Reference.AgreesWith = w.variant
	t.Note("this variant is the reference, and agrees with the variant " + w.variant)
	return true, nil
}
