package measure

import (
	"slices"
	"sync"
)

// mostCasesInWorker bounds what an OpenCL driver can leak, and what must run again to explain a failure.
const mostCasesInWorker = 64

// A Crew holds the workers that wait for another case. Starting a process and opening a device take longer than
// most rounds, so a worker takes one round of many cases. The zero value has no workers yet.
type Crew struct {
	// seats has a seat for each of the rounds that run concurrently.
	seats []*seat
	// apart is set once one case has made another fail. Each round then has a worker of its own.
	apart bool
}

// Dismiss ends the workers. The crew can be used again, and then starts new ones.
func (c *Crew) Dismiss() { c.keep(0) }

// keep leaves the crew with this many seats. An idle worker would count as a neighbour on a GPU, and in the
// exclusive compute mode it would keep others out.
func (c *Crew) keep(seats int) {
	var leaving sync.WaitGroup
	for _, spare := range c.seats[min(seats, len(c.seats)):] {
		leaving.Go(spare.vacate)
	}
	leaving.Wait()
	for c.seats = c.seats[:min(seats, len(c.seats))]; len(c.seats) < seats; {
		c.seats = append(c.seats, new(seat))
	}
}

// A seat is the place of one worker. The zero seat is empty.
type seat struct {
	process *process
	// startedAs describes the process.
	startedAs Worker
	keptAwake bool
	// past holds the rounds that the process has passed.
	past []assignment
}

// fill starts a worker, unless the seat has one.
func (s *seat) fill(w Worker) (err error) {
	if s.process == nil {
		s.process, err = start(w)
		s.startedAs = w
	}
	s.keptAwake = s.keptAwake || w.keepsAwake
	return err
}

func (s *seat) vacate() {
	if s.process != nil {
		s.process.dismiss(s.keptAwake)
	}
	*s = seat{}
}

// suits reports whether the seat's worker may take a round. It never takes two of one case, because rounds in one
// process are not independent.
func (s *seat) suits(next assignment) bool {
	was, now := s.startedAs, next.worker
	return s.process != nil && s.process.waitsForRequest() && len(s.past) < mostCasesInWorker &&
		was.Program == now.Program && slices.Equal(was.variables(), now.variables()) &&
		was.Case.Device.Index == now.Case.Device.Index &&
		!slices.ContainsFunc(s.past, func(a assignment) bool { return a.task == next.task })
}
