package plan

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/record"
	"clsuite/internal/suggest"
)

// sweeps maps a parameter to the values that the user typed for it.
type sweeps map[string][]string

func parseSweeps(params []string) (sweeps, error) {
	parsed := sweeps{}
	for _, param := range params {
		name, values, found := strings.Cut(param, "=")
		if name = strings.TrimSpace(name); !found || name == "" {
			return nil, fmt.Errorf("--param %q: write K=V, or K=V,V,… for a sweep", param)
		}
		parsed[name] = append(parsed[name], strings.Split(values, ",")...)
	}
	return parsed, nil
}

// of returns the sweeps of a dataset's parameters, under the dataset's spelling of their names.
// Another benchmark of the run may have the rest, and allUsed objects if none has.
func (s sweeps) of(own record.Values) sweeps {
	known := sweeps{}
	for _, typed := range slices.Sorted(maps.Keys(s)) {
		if name, err := suggest.Match("parameter", typed, own.Names()); err == nil {
			known[name] = append(known[name], s[typed]...)
		}
	}
	return known
}

// allUsed refuses a parameter that none of the cases has.
func (s sweeps) allUsed(cases []Case) error {
	known := record.Values{}
	for _, c := range cases {
		maps.Copy(known, c.Params)
	}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if _, err := suggest.Match("parameter", name, known.Names()); err != nil {
			return err
		}
	}
	return nil
}

func parseParams(name string, texts []string, like any, axis manifest.Axis) ([]any, error) {
	values := make([]any, len(texts))
	for i, text := range texts {
		var err error
		if values[i], err = parseParam(strings.TrimSpace(text), like, axis); err != nil {
			return nil, fmt.Errorf("parameter %s: %w", name, err)
		}
	}
	return values, nil
}

// parseParam reads a value of the same type as like.
func parseParam(text string, like any, axis manifest.Axis) (any, error) {
	number, err := strconv.ParseFloat(text, 64)
	isNumber := err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
	switch like.(type) {
	case int64:
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
			return whole, nil
		}
		if !isNumber || number != math.Trunc(number) || math.Abs(number) > 1<<53 {
			return nil, fmt.Errorf("%q is not a whole number of 64 bits", text)
		}
		return int64(number), nil
	case float64:
		if !isNumber {
			return nil, fmt.Errorf("%q is not a finite number", text)
		}
		return number, nil
	case bool:
		set, err := strconv.ParseBool(text)
		if err != nil {
			return nil, fmt.Errorf("%q is not true or false", text)
		}
		return set, nil
	}
	if len(axis.Values) == 0 {
		if strings.ContainsAny(text, `/\`) {
			return nil, fmt.Errorf("%q must not hold a slash, because it becomes part of the case's id", text)
		}
		return text, nil
	}
	var valid []string
	for _, value := range axis.Values {
		valid = append(valid, record.FormatValue(value))
	}
	return suggest.Match("value", text, valid)
}
