package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
)

// An entrant is one of our cases, with each round's time and each peer's.
type entrant struct {
	measured
	flags  []string
	ours   []float64
	theirs [][]float64
	err    error
}

// run takes our rounds and the peers' in turn, so that both meet the same busy minutes. It returns a
// row for each case and peer that were timed in every round.
func (c contest) run() (rows []row, err error) {
	folder, err := os.MkdirTemp("", "peers")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	var entrants []*entrant
	for _, flags := range c.cases {
		entrants = append(entrants, &entrant{flags: flags, theirs: make([][]float64, len(c.peers))})
	}
	var faults []error
	for round := range int(max(*rounds, 1)) {
		c.timeOurs(entrants, folder)
		for _, e := range entrants {
			faults = append(faults, e.err)
		}
		entrants = slices.DeleteFunc(entrants, func(e *entrant) bool { return e.err != nil })
		for i, p := range c.peers {
			unfailed := slices.DeleteFunc(slices.Clone(entrants), func(e *entrant) bool { return len(e.theirs[i]) < round })
			faults = append(faults, p.timeAll(unfailed, i))
		}
	}
	for _, e := range entrants {
		for i, p := range c.peers {
			if len(e.theirs[i]) == len(e.ours) {
				rows = append(rows, row{e.ID, e.Bytes, median(e.ours), p.name, median(e.theirs[i])})
			}
		}
	}
	return rows, errors.Join(faults...)
}

// timeOurs adds a round to each case. The first saves its buffers under folder, if a peer reads them.
func (c contest) timeOurs(entrants []*entrant, folder string) {
	slots := make(chan struct{}, max(*jobs, 1))
	if *device == "cpu" {
		slots = make(chan struct{}, 1)
	}
	var running sync.WaitGroup
	for i, e := range entrants {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			first, flags, saveTo := len(e.ours) == 0, e.flags, filepath.Join(folder, strconv.Itoa(i))
			if first && slices.ContainsFunc(c.peers, func(p peer) bool { return p.readsInputs }) {
				flags = slices.Concat(flags, []string{"--save", saveTo})
			}
			ours, err := runSuite(c.benchmark, flags...)
			if first {
				e.measured, e.saved = ours, filepath.Join(saveTo, ours.ID)
			}
			e.ours, e.err = append(e.ours, ours.KernelNS), err
		})
	}
	running.Wait()
}

// timeAll adds a round to each case's times of the peer with this index. It goes on after a case that fails.
func (p peer) timeAll(entrants []*entrant, index int) error {
	var faults []error
	for len(entrants) > 0 {
		var cases []measured
		for _, e := range entrants {
			cases = append(cases, e.measured)
		}
		times, err := p.time(cases)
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
