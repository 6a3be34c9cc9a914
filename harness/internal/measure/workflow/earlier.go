package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/bench/snapshot"
	"clsuite/harness/internal/fileio/atomicfile"
	"clsuite/harness/internal/fileio/target"
	"clsuite/harness/internal/record"
)

// This file decides which earlier results a run may replace, and keeps a copy of the one that it does replace.

// A Destination says where a run's result goes.
type Destination struct {
	// Path is "" for a run that is not kept.
	Path string
	// Chosen is set if suite made the file's name up, so that the user has not asked to replace what is there.
	Chosen bool
	// Inputs are the results that the command reads.
	Inputs []string

	// continues is set if the run adds to the result that is there, and so replaces nothing.
	continues bool
}

// An earlier is the result that a run replaces.
type earlier struct {
	*record.Result
	// previous is where the copy goes.
	path, previous string
	// due is set until the copy has been made. It is never set if an existing copy must not be replaced.
	due bool
	// temporary is set if there was no copy before, in which case a good run removes its copy again.
	temporary bool
	// showsFault is set if the copy is kept for the fault of its card.
	showsFault bool
}

// Check refuses a file that no run may replace. Call it before planning a run, which may be slow because it fetches
// data and builds host drivers.
func (d Destination) Check() error {
	isResult := func(path string) error {
		_, err := record.ReadRemains(path)
		return err
	}
	return d.explain(target.File{Path: d.Path, Kind: isResult, Inputs: d.Inputs}.Check())
}

func (d Destination) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the result to %s: %w", d.Path, err)
}

// claim checks every file that a run writes against the rule in package target. It returns the result that the run will
// replace, or nil if replacing it loses nothing.
func (d Destination) claim(run *record.Result) (*earlier, error) {
	inputs := slices.Clone(d.Inputs)
	for _, input := range d.Inputs {
		inputs = append(inputs, snapshot.PathFor(input))
	}
	// claimBoth returns the result that is at a path, if there is one.
	claimBoth := func(path string, withKernels, chosen bool) (found *record.Result, err error) {
		kind := func(path string) (err error) {
			if found, err = record.ReadRemains(path); err != nil {
				return err
			}
			return mayReplace(run, found, chosen)
		}
		if err := (target.File{Path: path, Kind: kind, Inputs: inputs}).Claim(); err != nil || !withKernels {
			return found, err
		}
		kernels := target.File{Path: snapshot.PathFor(path), Kind: snapshot.Recognise, Inputs: inputs}
		if err := kernels.Claim(); err != nil {
			return nil, fmt.Errorf("its kernels go to %s: %w", kernels.Path, err)
		}
		return found, nil
	}
	was, err := claimBoth(d.Path, run.Settings.Operation() == record.Measuring && !target.IsStream(d.Path), d.Chosen)
	if err != nil || was == nil || d.continues || len(was.Cases) == 0 {
		return nil, err
	}
	e := &earlier{Result: was, path: d.Path, previous: atomicfile.Target(d.Path) + ".previous"}
	if d.Chosen && health.ShowsFault(was) {
		// A fleet's report reads a file of this name, so a card that fails only now and then does not pass on a
		// second try.
		const suffix = ".fault-2006-01-02T150405.000Z.json"
		e.previous = strings.TrimSuffix(d.Path, ".json") + was.Started.UTC().Format(suffix)
		e.due, e.showsFault = true, true
		_, err = claimBoth(e.previous, e.hasKernels(), false)
		return e, err
	}
	if e.isCovered() {
		return e, nil
	}
	older, err := claimBoth(e.previous, e.hasKernels(), false)
	if err == nil && older != nil && hasFaults(older) {
		err = errors.New("it is a burn's record of faults too: move one of the two away")
	}
	if err != nil {
		return nil, fmt.Errorf("the earlier result is to be kept as %s: %w", e.previous, err)
	}
	e.due, e.temporary = true, older == nil
	return e, nil
}

// mayReplace says why a run must leave an earlier result as it is, or returns nil.
func mayReplace(run, was *record.Result, chosen bool) error {
	switch {
	case kindOfRun(was) == "":
		// The file is so damaged that it tells neither its host nor its kind.
	case was.IsBurn() != run.IsBurn(), chosen && kindOfRun(was) != kindOfRun(run):
		return fmt.Errorf("it is the result of %s", kindOfRun(was))
	case chosen && was.Host.Name != run.Host.Name:
		return fmt.Errorf("it is a result of the host %s", was.Host.Name)
	case chosen && hasFaults(was):
		return errors.New("it is a burn's record of faults")
	}
	return nil
}

func kindOfRun(r *record.Result) string {
	switch {
	case r.IsBurn():
		return "a burn"
	case r.Settings.Operation() == record.Checking:
		return "a check"
	case r.Settings.Pairing != "":
		return "a comparison"
	case r.Settings.Rounds == 0 && len(r.Cases) == 0:
		return ""
	}
	return "a timed run"
}

func hasFaults(r *record.Result) bool { return r.IsBurn() && health.ShowsFault(r) }

// losesAnything reports whether replacing was by now would lose information: now is cut short, untimed or fails a case
// that passed before, or was records a card's faults.
func losesAnything(was, now *record.Result) bool {
	passed := map[string]bool{}
	for _, c := range was.Cases {
		passed[c.ID] = c.Status == record.Pass
	}
	passesNoMore := func(c *record.Case) bool {
		return c.Status != record.Pass && passed[c.ID] || c.Fallback != nil && passed[c.FailedVariant().ID]
	}
	return now.Unfinished || slices.ContainsFunc(now.Cases, passesNoMore) || hasFaults(was) ||
		was.Tally().Passed > 0 && (now.Tally().Passed == 0 || !was.StatusesOnly() && now.StatusesOnly())
}

func (e *earlier) hasKernels() bool {
	path := snapshot.PathFor(e.path)
	return target.HasContents(path) && snapshot.Recognise(path) == nil
}

// isCovered reports whether the existing .previous file must stay, because it holds this same result or a better one
// that this result replaced.
func (e *earlier) isCovered() bool {
	if !target.HasContents(e.previous) {
		return false
	}
	older, err := record.Read(e.previous)
	if err == nil && reflect.DeepEqual(older, e.Result) {
		return !e.hasKernels() || target.HasContents(snapshot.PathFor(e.previous))
	}
	return err == nil && older.IsBurn() == e.IsBurn() && !hasFaults(e.Result) && losesAnything(older, e.Result)
}

// keep makes the copy. It comes before the first write, since a run that is killed could not make it later.
func (e *earlier) keep() (err error) {
	if !e.due {
		return nil
	}
	if e.hasKernels() {
		err = atomicfile.Copy(snapshot.PathFor(e.path), snapshot.PathFor(e.previous))
	}
	if err == nil {
		err = atomicfile.Copy(e.path, e.previous)
	}
	if e.due = err != nil; e.due {
		return fmt.Errorf("the earlier result cannot be kept as %s: %w", e.previous, err)
	}
	return nil
}

// settle removes the copy after a good run, and else tells the user of it.
func (e *earlier) settle(now *record.Result, say func(format string, args ...any)) error {
	if e.showsFault || losesAnything(e.Result, now) {
		say("an earlier result is kept as %s", e.previous)
		return nil
	}
	if !e.temporary {
		return nil
	}
	var err error
	if kernels := snapshot.PathFor(e.previous); snapshot.Recognise(kernels) == nil {
		err = os.Remove(kernels)
	}
	return cmp.Or(err, os.Remove(e.previous))
}
