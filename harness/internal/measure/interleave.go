package measure

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"clsuite/harness/internal/record"
)

// A Schedule says how Interleave goes about its rounds.
type Schedule struct {
	Rounds int
	// Jobs is how many tasks have a round at once. 0 means 1.
	Jobs int
	// Before and After, if set, are called around each round. They are never called concurrently.
	Before, After func(*Task)
	// Crew, if set, keeps the workers for a later call. Otherwise they end with this one.
	Crew *Crew
}

// Interleave brings every task that keeps passing up to a number of rounds. It gives each task one
// round in turn, so that a slow minute touches all of them a little. The tasks may belong to
// different runs. Every other round goes backwards, so that no task gains from always following
// the same one.
func Interleave(ctx context.Context, tasks []*Task, s Schedule) error {
	keepsCrew := s.Crew != nil
	if !keepsCrew {
		s.Crew = new(Crew)
		defer s.Crew.Dismiss()
	}
	order := slices.Clone(tasks)
	// A task that changes its timing method loses its earlier rounds, and needs more turns.
	for turn := 1; slices.ContainsFunc(tasks, func(t *Task) bool { return t.Wants(s.Rounds) }); turn++ {
		round := min(turn, s.Rounds)
		for waiting := order; ; {
			var batch []*Task
			// A task may have had its round in lock-step with an earlier one.
			for ; len(waiting) > 0 && len(batch) < max(1, s.Jobs); waiting = waiting[1:] {
				if waiting[0].Wants(round) {
					batch = append(batch, waiting[0])
				}
			}
			if batch == nil {
				break
			}
			links := make([]link, len(batch))
			if len(batch) == 1 && batch[0].partnerFor(round) != nil {
				batch, links = append(batch, batch[0].partner), lockStepLinks()
			}
			follows := func(t *Task) bool { return t.Wants(round) && !slices.Contains(batch, t) }
			if err := s.measure(ctx, batch, links, keepsCrew || slices.ContainsFunc(waiting, follows)); err != nil {
				return err
			}
		}
		slices.Reverse(order)
	}
	return nil
}

// measure gives each task of a batch a round, all at once. more says that other tasks will follow them.
func (s Schedule) measure(ctx context.Context, batch []*Task, links []link, more bool) error {
	notify(s.Before, batch)
	s.Crew.keep(len(batch))
	attempts, faults := make([]*attempt, len(batch)), make([]error, len(batch))
	var rounds sync.WaitGroup
	for i, task := range batch {
		place := placement{s.Crew.seats[i], links[i], len(batch) - 1, more && !s.Crew.apart}
		rounds.Go(func() { attempts[i], faults[i] = task.try(ctx, place) })
	}
	rounds.Wait()
	for i, task := range batch {
		// The inquiry into another case's failure may have ended this one.
		if attempts[i] != nil && task.Wants(math.MaxInt) {
			faults[i] = task.conclude(ctx, attempts[i], s.Crew)
		}
		if ctx.Err() == nil {
			faults[i] = task.tolerate(faults[i])
		}
	}
	if err := cmp.Or(faults...); err != nil {
		return err
	}
	// Compile times are taken one at a time, since concurrent compilers would disturb each other.
	for _, task := range batch {
		if err := task.timeCompilation(ctx, s.Crew); err != nil {
			return err
		}
		if err := task.findFailingPiece(ctx, s.Crew); err != nil {
			return err
		}
	}
	notify(s.After, batch)
	return nil
}

// tolerate makes an error the failure of this case alone, if the run's purpose allows that.
func (t *Task) tolerate(err error) error {
	if err == nil || t.run.Purpose != ForReplay && t.run.Purpose != ForTrial {
		return err
	}
	if blamed, ok := errors.AsType[caseError](err); ok {
		err = blamed.cause
	}
	t.end(record.Error, err.Error())
	return nil
}

func notify(listener func(*Task), tasks []*Task) {
	for _, task := range tasks {
		if listener != nil {
			listener(task)
		}
	}
}
