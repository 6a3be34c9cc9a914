package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"clsuite/internal/format/rawtext"
)

var (
	errEmpty     = errors.New("not a result file: it is empty")
	errOtherJSON = errors.New(`not a result file: it lacks "format" or "cases"`)
)

func decode(text io.Reader) (*Result, error) {
	// The lists stay text at first: the format may follow them, and decides how they are read.
	var file struct {
		Result
		Cases json.RawMessage `json:"cases"`
		Plan  json.RawMessage `json:"plan"`
	}
	decoder := json.NewDecoder(text)
	err := decoder.Decode(&file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("at byte %d: %w", syntax.Offset, err)
	}
	switch {
	case file.Format > Format:
		return nil, fmt.Errorf("has format %d, which is newer than this program's %d: upgrade suite", file.Format, Format)
	case errors.Is(err, io.EOF):
		return nil, errEmpty
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the file is cut short")
	case err != nil:
		return nil, notAResult(err)
	case file.Format < 1 || isAbsent(file.Cases):
		return nil, errOtherJSON
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("not a result file: more text follows the result")
	}
	result := file.Result
	if result.Cases, err = decodeCases(file.Cases); err != nil {
		return nil, err
	}
	if result.Plan, err = decodePlan(file.Plan); err != nil {
		return nil, err
	}
	if err := result.Replay.accept(); err != nil {
		return nil, err
	}
	return result.recode(rawtext.Unquote), nil
}

func decodeCases(list json.RawMessage) ([]*Case, error) {
	cases, seen := []*Case{}, ids{}
	err := each("cases", list, func(stored *storedCase) error {
		c := &stored.Case
		cases = append(cases, c)
		return cmp.Or(seen.add("case", c.ID), stored.decodeLists(), c.accept())
	})
	return cases, err
}

// A storedCase is a case whose lists are still text.
type storedCase struct {
	Case
	Stages json.RawMessage `json:"stages"`
	Rounds json.RawMessage `json:"rounds"`
}

func (s *storedCase) decodeLists() error {
	err := cmp.Or(appendFilled(&s.Case.Stages, "stages", s.Stages), appendFilled(&s.Case.Rounds, "rounds", s.Rounds))
	s.Stages, s.Rounds = nil, nil
	return err
}

// appendFilled leaves out the elements that hold nothing, and would only take memory.
func appendFilled[T any](to *[]T, key string, list json.RawMessage) error {
	if !isAbsent(list) {
		*to = []T{}
	}
	return each(key, list, func(element *T) error {
		if !reflect.ValueOf(element).Elem().IsZero() {
			*to = append(*to, *element)
		}
		return nil
	})
}

func decodePlan(list json.RawMessage) (plan []Planned, err error) {
	seen := ids{}
	err = each("plan", list, func(p *Planned) error {
		plan = append(plan, *p)
		return seen.add("planned case", p.ID)
	})
	return plan, err
}

// each decodes a list's elements one at a time, and stops at the first that take refuses. An empty
// case is a hundred times as large in memory as in the file, so the whole list must not come first.
func each[T any](key string, list json.RawMessage, take func(*T) error) error {
	if isAbsent(list) {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(list))
	if start, _ := decoder.Token(); start != json.Delim('[') {
		return fmt.Errorf("not a result file: %q is not a list", key)
	}
	for decoder.More() {
		element := new(T)
		if err := decoder.Decode(element); err != nil {
			return notAResult(fmt.Errorf("in %q: %w", key, err))
		}
		if err := take(element); err != nil {
			return err
		}
	}
	return nil
}

func isAbsent(value json.RawMessage) bool { return value == nil || string(value) == "null" }

func notAResult(cause error) error { return fmt.Errorf("not a result file: %w", cause) }

// ids are those that a list has had so far.
type ids map[string]bool

func (seen ids) add(kind, id string) error {
	switch {
	case id == "":
		return fmt.Errorf("%s %d has no id", kind, len(seen)+1)
	case seen[id]:
		return fmt.Errorf("%s %s appears twice", kind, id)
	}
	seen[id] = true
	return nil
}

// accept checks a case that another tool may have written, and holds it to the rule that a pass,
// and only a pass, has a time.
func (c *Case) accept() error {
	if !slices.Contains([]Status{Pass, Wrong, BuildError, Error, Crash, Timeout, Skipped}, c.Status) {
		return fmt.Errorf("case %s has the unknown status %q", c.ID, c.Status)
	}
	for _, round := range c.Rounds {
		if len(round.SamplesNS) > 0 && slices.Min(round.SamplesNS) <= 0 {
			return fmt.Errorf("case %s has a sample that is not positive", c.ID)
		}
	}
	if c.Status != Pass {
		c.KernelNS, c.Stages, c.Rounds = 0, nil, nil
	} else if c.KernelNS < 1 {
		c.KernelNS = Median(c.RoundMedians())
	}
	return nil
}
