package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"
)

// A batch is the cases of a contest that are timed together, and so the most that an interruption loses.
type batch struct {
	contest
	label string
}

// mostShapes is not smaller because every batch starts suite and each peer again, which takes seconds.
const mostShapes = 12

// batches cuts a sweep into even batches.
func (c contest) batches() (batches []batch) {
	if c.sweep == "" {
		return []batch{{c, c.benchmark}}
	}
	count := (len(c.args) + mostShapes - 1) / mostShapes
	for i := range count {
		first, end := len(c.args)*i/count, len(c.args)*(i+1)/count
		b := batch{c, fmt.Sprintf("%s, shapes %d to %d of %d", c.sweep, first+1, end, len(c.args))}
		b.args = c.args[first:end]
		batches = append(batches, b)
	}
	return batches
}

// logDuration returns a function that says on stderr how long a phase has taken.
func logDuration(phase string) func() {
	began := time.Now()
	return func() { log.Printf("%s took %.1f s", phase, time.Since(began).Seconds()) }
}

// An entrant is one of our cases, with each turn's time and each peer's.
type entrant struct {
	measured
	ours   []float64
	theirs [][]float64
}

// run takes our rounds and the peers' in turn, so that both meet the same busy minutes. It returns a
// row for each case and peer that were timed in every turn.
func (b batch) run(ctx context.Context) (rows []row, err error) {
	folder, err := os.MkdirTemp("", "peers")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	phase := func(name string, do func()) {
		if ctx.Err() == nil {
			defer logDuration(b.label + ": " + name)()
			do()
		}
	}
	if slices.ContainsFunc(b.peers, func(p peer) bool { return p.readsInputs }) {
		phase("saving the buffers", func() { b.saveBuffers(ctx, folder) })
	}
	var entrants []*entrant
	var faults []error
	for turn := range int(*turns) {
		phase("timing our kernels", func() {
			passed, err := runCases(ctx, b.args)
			if faults = append(faults, err); turn == 0 {
				for _, ours := range passed {
					ours.saved = filepath.Join(folder, ours.ID)
					entrants = append(entrants, &entrant{measured: ours, theirs: make([][]float64, len(b.peers))})
				}
			}
			entrants = addTurn(entrants, passed)
		})
		for i, p := range b.peers {
			unfailed := slices.DeleteFunc(slices.Clone(entrants), func(e *entrant) bool { return len(e.theirs[i]) < turn })
			phase("timing "+p.name, func() { faults = append(faults, p.timeAll(ctx, unfailed, i)) })
		}
	}
	for _, e := range entrants {
		if len(b.peers) == 0 {
			rows = append(rows, row{id: e.ID, ours: median(e.ours)})
		}
		for i, p := range b.peers {
			if len(e.theirs[i]) == len(e.ours) {
				rows = append(rows, row{e.ID, median(e.ours), p.name, median(e.theirs[i])})
			}
		}
	}
	return rows, errors.Join(faults...)
}

// saveBuffers runs the cases once for their inputs and outputs. Nothing is timed yet, so a sweep's cases can build their
// kernels and compute their references side by side. A case that fails here fails again, and is reported, when it is timed.
func (b batch) saveBuffers(ctx context.Context, folder string) {
	save := func(args ...string) {
		_, _ = runCases(ctx, slices.Concat(args, []string{"--rounds", "1", "--save", folder}))
	}
	if b.sweep == "" {
		save(b.args...)
		return
	}
	var runs sync.WaitGroup
	running := make(chan struct{}, max(1, runtime.NumCPU()/2))
	for _, id := range b.args {
		running <- struct{}{}
		runs.Go(func() {
			save(id)
			<-running
		})
	}
	runs.Wait()
}

// addTurn keeps the entrants that passed this turn, with their new times.
func addTurn(entrants []*entrant, passed []measured) (kept []*entrant) {
	for _, e := range entrants {
		if i := slices.IndexFunc(passed, func(m measured) bool { return m.ID == e.ID }); i >= 0 {
			e.ours = append(e.ours, passed[i].KernelNS)
			kept = append(kept, e)
		}
	}
	return kept
}

// timeAll adds a turn to each case's times of the peer with this index. It goes on after a case that fails.
func (p peer) timeAll(ctx context.Context, entrants []*entrant, index int) error {
	var faults []error
	for len(entrants) > 0 {
		var cases []measured
		for _, e := range entrants {
			cases = append(cases, e.measured)
		}
		times, err := p.time(ctx, cases)
		for i, ns := range times {
			entrants[i].theirs[index] = append(entrants[i].theirs[index], ns)
		}
		if len(times) == len(entrants) {
			break
		}
		faults = append(faults, fmt.Errorf("%s on %s: %w", p.name, entrants[len(times)].ID, err))
		if errors.Is(err, errNotBuilt) {
			break
		}
		entrants = entrants[len(times)+1:]
	}
	return errors.Join(faults...)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
