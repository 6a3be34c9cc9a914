package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
)

// An entrant is one of our cases, with each turn's time and each peer's.
type entrant struct {
	measured
	ours   []float64
	theirs [][]float64
}

// run takes our rounds and the peers' in turn, so that both meet the same busy minutes. It returns a
// row for each case and peer that were timed in every turn.
func (c contest) run() (rows []row, err error) {
	folder, err := os.MkdirTemp("", "peers")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	if slices.ContainsFunc(c.peers, func(p peer) bool { return p.readsInputs }) {
		c.saveBuffers(folder)
	}
	first, err := runCases(c.args)
	faults := []error{err}
	var entrants []*entrant
	for _, ours := range first {
		ours.saved = filepath.Join(folder, ours.ID)
		entrants = append(entrants, &entrant{ours, []float64{ours.KernelNS}, make([][]float64, len(c.peers))})
	}
	for turn := range int(*turns) {
		if turn > 0 {
			again, err := runCases(c.args)
			entrants, faults = addTurn(entrants, again), append(faults, err)
		}
		for i, p := range c.peers {
			unfailed := slices.DeleteFunc(slices.Clone(entrants), func(e *entrant) bool { return len(e.theirs[i]) < turn })
			faults = append(faults, p.timeAll(unfailed, i))
		}
	}
	for _, e := range entrants {
		if len(c.peers) == 0 {
			rows = append(rows, row{id: e.ID, ours: median(e.ours)})
		}
		for i, p := range c.peers {
			if len(e.theirs[i]) == len(e.ours) {
				rows = append(rows, row{e.ID, median(e.ours), p.name, median(e.theirs[i])})
			}
		}
	}
	return rows, errors.Join(faults...)
}

// saveBuffers runs the cases once for their inputs and outputs. Nothing is timed yet, so a sweep's cases can build their
// kernels and compute their references side by side. A case that fails here fails again, and is reported, when it is timed.
func (c contest) saveBuffers(folder string) {
	shares := [][]string{c.args}
	if c.sweep != "" {
		shares = make([][]string, min(len(c.args), max(1, runtime.NumCPU()/2)))
		for i, id := range c.args {
			// Long and short shapes alternate, so each share takes them in pairs.
			share := i / 2 % len(shares)
			shares[share] = append(shares[share], id)
		}
	}
	var runs sync.WaitGroup
	for _, share := range slices.DeleteFunc(shares, func(share []string) bool { return len(share) == 0 }) {
		runs.Go(func() { _, _ = runCases(slices.Concat(share, []string{"--rounds", "1", "--save", folder})) })
	}
	runs.Wait()
}

// addTurn keeps the entrants that passed again, with their new times.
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
