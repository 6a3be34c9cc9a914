package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"clsuite/harness/internal/atomicfile"
	"clsuite/internal/charset"
)

const maxFileBytes = 1 << 30

// Encode returns the result as JSON.
func (r *Result) Encode() ([]byte, error) {
	data, err := json.MarshalIndent(r, "", " ")
	return append(data, '\n'), err
}

// Write replaces the file at path atomically, so a reader sees the old result or the new one.
func (r *Result) Write(path string) error {
	data, err := r.Encode()
	if err == nil {
		err = atomicfile.Write(path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot write the result to %s: %w", path, err)
	}
	return nil
}

// Read opens a result file.
func Read(path string) (*Result, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s: past the limit of 1 GiB for a result", path)
	}
	result, err := decode(charset.Decode(io.LimitReader(file, maxFileBytes)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return result, nil
}

func decode(text io.Reader) (*Result, error) {
	var result Result
	decoder := json.NewDecoder(text)
	err := decoder.Decode(&result)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("at byte %d: %w", syntax.Offset, err)
	}
	switch {
	case result.Format > Format:
		return nil, fmt.Errorf("has format %d, which is newer than this program's %d: upgrade suite", result.Format, Format)
	case errors.Is(err, io.EOF):
		return nil, errors.New("not a result file: it is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the file is cut short")
	case err != nil:
		return nil, fmt.Errorf("not a result file: %w", err)
	case result.Format < 1 || result.Cases == nil:
		return nil, errors.New(`not a result file: it lacks "format" or "cases"`)
	case decoder.More():
		return nil, errors.New("not a result file: more text follows the result")
	}
	if err := result.validate(); err != nil {
		return nil, err
	}
	for _, c := range result.Cases {
		c.reconcile()
	}
	return &result, nil
}

// reconcile holds a case that another tool wrote to the rule that a pass, and only a pass, has a time.
func (c *Case) reconcile() {
	if c.Status != Pass {
		c.KernelNS, c.Stages, c.Rounds = 0, nil, nil
	} else if c.KernelNS < 1 {
		c.KernelNS = Median(c.RoundMedians())
	}
}

func (r *Result) validate() error {
	statuses := []Status{Pass, Wrong, BuildError, Error, Crash, Timeout, Skipped}
	seen := map[string]bool{}
	for i, c := range r.Cases {
		switch {
		case c == nil || c.ID == "":
			return fmt.Errorf("case %d has no id", i+1)
		case seen[c.ID]:
			return fmt.Errorf("case %s appears twice", c.ID)
		case !slices.Contains(statuses, c.Status):
			return fmt.Errorf("case %s has the unknown status %q", c.ID, c.Status)
		}
		seen[c.ID] = true
		for _, round := range c.Rounds {
			if len(round.SamplesNS) > 0 && slices.Min(round.SamplesNS) <= 0 {
				return fmt.Errorf("case %s has a sample that is not positive", c.ID)
			}
		}
	}
	return nil
}
