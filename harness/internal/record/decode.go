package record

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"

	"clsuite/harness/internal/stats"
	"clsuite/internal/format/rawtext"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// The errors for a file that holds nothing, and for one that holds other JSON.
var (
	ErrEmpty     = errors.New("not a result file: it is empty")
	ErrOtherJSON = errors.New(`not a result file: it lacks "format" or "cases"`)
)

// A refusal is an error in a list's element. It names the element, so no position in the file is added.
type refusal struct{ error }

// lenient makes the decoder accept what encoding/json accepts. encoding/json itself would scan the text once for each
// level of lists, which is too slow for a fleet's gigabyte of results.
func lenient() json.Options {
	return json.JoinOptions(jsonv1.DefaultOptionsV1(), jsonv1.ReportErrorsWithLegacySemantics(false))
}

// Decode reads a result from UTF-8 text.
func Decode(text io.Reader) (*Result, error) {
	data, err := io.ReadAll(text)
	if err != nil {
		return nil, err
	}
	var result Result
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), lenient())
	if err = json.UnmarshalDecode(decoder, &result, lenient(), json.WithUnmarshalers(decoders())); err != nil {
		// A newer format may be the cause of the error, and its key may come later in the file.
		var head struct{ Format jsontext.Value }
		whole := json.Unmarshal(data, &head, lenient()) == nil
		// A result that another tool has rewritten with 1.0 is damaged, and must not be passed over as other JSON.
		format, _ := strconv.ParseFloat(string(head.Format), 64)
		if whole && format < 1 {
			return nil, ErrOtherJSON
		}
		result.Format = max(result.Format, int(min(format, math.MaxInt32)))
	}
	switch {
	case result.Format > Format:
		return nil, errNewerFormat(result.Format)
	case len(bytes.TrimSpace(data)) == 0:
		return nil, ErrEmpty
	case err != nil:
		return nil, explain(err, "a result file", ErrOtherJSON)
	case result.Format < 1 || result.Cases == nil:
		return nil, ErrOtherJSON
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("not a result file: more text follows the result")
	}
	if err := result.Replay.accept(); err != nil {
		return nil, err
	}
	result.concealAdvice()
	return &result, nil
}

func (r *Roster) decode(data []byte) error {
	switch err := json.Unmarshal(data, r, lenient()); {
	case r.Format > Format:
		return errNewerFormat(r.Format)
	case len(bytes.TrimSpace(data)) == 0:
		return errors.New("not a roster: it is empty")
	case err != nil:
		return explain(err, "a roster", errors.New("not a roster: it holds other JSON"))
	}
	return nil
}

// errNewerFormat returns the error for a file whose format is newer than this program's.
type errNewerFormat int

func (format errNewerFormat) Error() string {
	return fmt.Sprintf("has format %d, which is newer than this program's %d: upgrade suite", int(format), Format)
}

// explain puts a decoder's error in plain words, for a file that should be of a kind such as "a roster". It returns
// noObject if the file holds another type of JSON value.
func explain(err error, kind string, noObject error) error {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused.error
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut short")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("not %s: at byte %d: %w", kind, syntax.ByteOffset, syntax.Err)
	}
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return fmt.Errorf("not %s: %w", kind, err)
	}
	if wrong.JSONPointer == "" {
		return noObject
	}
	cause := cmp.Or(wrong.Err, fmt.Errorf("the value is no %s", jsonName(wrong.GoType)))
	return fmt.Errorf("not %s: at %s: %w", kind, wrong.JSONPointer, cause)
}

// jsonName says what a file must hold for a field of a type.
func jsonName(field reflect.Type) string {
	switch field {
	case nil:
		return "valid one"
	case reflect.TypeFor[time.Time]():
		return "time"
	}
	switch field.Kind() {
	case reflect.Slice, reflect.Array:
		return "list"
	case reflect.Struct, reflect.Map:
		return "object"
	}
	return field.Kind().String()
}

func decoders() *json.Unmarshalers {
	cases, planned := ids{}, ids{}
	return json.JoinUnmarshalers(
		json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, text *string) error {
			return json.UnmarshalDecode(decoder, (*rawtext.Path)(text))
		}),
		listOf(func(c **Case) (bool, error) {
			if *c == nil {
				*c = new(Case)
			}
			return true, cmp.Or(cases.add("case", (*c).ID), (*c).accept())
		}),
		listOf(func(p *Planned) (bool, error) { return true, planned.add("planned case", p.ID) }),
		listOf(isFilled[Stage]), listOf(isFilled[Round]), listOf(isFilled[ReplayedCase]), listOf(isFilled[Kernel]),
	)
}

// isFilled leaves out the elements that hold nothing, and would only take memory.
func isFilled[T any](element *T) (bool, error) { return !reflect.ValueOf(element).Elem().IsZero(), nil }

// listOf decodes a list's elements one at a time, and stops at the first that keep refuses. An empty case is a hundred
// times as large in memory as in the file, so decoding the whole list first could exhaust the memory.
func listOf[T any](keep func(*T) (bool, error)) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, list *[]T) error {
		start, err := decoder.ReadToken()
		if err != nil || start.Kind() == 'n' {
			return err
		}
		if start.Kind() != '[' {
			return refusal{fmt.Errorf("not a result file: %q is not a list", decoder.StackPointer().LastToken())}
		}
		*list = []T{}
		for decoder.PeekKind() != ']' {
			var element T
			if err := json.UnmarshalDecode(decoder, &element); err != nil {
				return err
			}
			if kept, err := keep(&element); err != nil {
				return refusal{err}
			} else if kept {
				*list = append(*list, element)
			}
		}
		_, err = decoder.ReadToken()
		return err
	})
}

// ids holds the ids that a list has had so far.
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
	if !slices.Contains([]Status{Pass, Wrong, Unchecked, BuildError, Error, Crash, Timeout, Skipped}, c.Status) {
		return fmt.Errorf("case %s has the unknown status %q", c.ID, c.Status)
	}
	for _, round := range c.Rounds {
		if len(round.SamplesNS) > 0 && slices.Min(round.SamplesNS) <= 0 {
			return fmt.Errorf("case %s has a sample that is not positive", c.ID)
		}
	}
	c.recoverFallback()
	if c.Status != Pass {
		c.KernelNS, c.CompileNS, c.BuildNS, c.FirstLaunchNS, c.Stages, c.Rounds = 0, 0, 0, 0, nil, nil
	} else if c.KernelNS < 1 {
		c.KernelNS = stats.Median(c.RoundMedians())
	}
	return nil
}
