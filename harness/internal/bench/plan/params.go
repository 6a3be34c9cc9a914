package plan

import (
	"fmt"
	"maps"
	"math"
	"regexp"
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

// allUsed refuses a parameter that none of the cases has, or that they derive from others.
func (s sweeps) allUsed(cases []Case) error {
	known, derived := record.Values{}, map[string]manifest.Expression{}
	for _, c := range cases {
		for name, value := range c.Params {
			if text := c.Of.Derived[name]; text != "" {
				derived[strings.ToLower(name)] = text
			} else {
				known[name] = value
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		_, err := suggest.Match("parameter", name, known.Names())
		if text := derived[strings.ToLower(name)]; err != nil && text != "" {
			return fmt.Errorf("the parameter %s is derived as %q, so set the parameters that it comes from", name, text)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func parseParams(name string, texts []string, like any, axis manifest.Axis) (values []any, err error) {
	for _, text := range texts {
		more := make([]any, 1)
		if _, isNumber := record.Number(like); isNumber && strings.Contains(text, "..") {
			more, err = parseRange(text, like)
		} else {
			more[0], err = parseParam(strings.TrimSpace(text), like, axis)
		}
		if err != nil {
			return nil, fmt.Errorf("parameter %s: %w", name, err)
		}
		if values = append(values, more...); len(values) > manifest.MaxCases {
			return nil, errTooMany
		}
	}
	return values, nil
}

// A sign after an e belongs to the exponent.
var rangeSyntax = regexp.MustCompile(`^(.+?)\.\.(.*?[^eE])(?:([*+])(.+))?$`)

// parseRange reads FIRST..LAST*FACTOR or FIRST..LAST+STEP. It ends at or before LAST.
func parseRange(text string, like any) (values []any, err error) {
	parts := rangeSyntax.FindStringSubmatch(strings.ReplaceAll(text, " ", ""))
	if parts == nil || parts[3] == "" {
		return nil, fmt.Errorf("%q is no range: write FIRST..LAST*FACTOR or FIRST..LAST+STEP", text)
	}
	var numbers [3]float64
	for i, kind := range []any{like, like, 0.0} {
		value, err := parseParam(parts[[]int{1, 2, 4}[i]], kind, manifest.Axis{})
		if err != nil {
			return nil, err
		}
		numbers[i], _ = record.Number(value)
	}
	first, last, by := numbers[0], numbers[1], numbers[2]
	at := func(i float64) float64 { return first + float64(i*by) }
	if parts[3] == "*" {
		at = func(i float64) float64 { return first * math.Pow(by, i) }
	}
	if last < first || at(1) <= first || parts[3] == "*" && first < 0 || max(-first, last) > 1<<53 {
		return nil, fmt.Errorf("the range %q does not rise from its first value to its last, or is past 2⁵³", text)
	}
	// Twelve digits hide that 0.1 + 2 × 0.1 is not 0.3.
	for i := 0.0; i <= manifest.MaxCases; i++ {
		value, _ := strconv.ParseFloat(strconv.FormatFloat(at(i), 'g', 12, 64), 64)
		if _, whole := like.(int64); whole && math.Round(at(i)) <= last {
			values = append(values, int64(math.Round(at(i))))
		} else if !whole && value <= last {
			values = append(values, value)
		} else {
			return values, nil
		}
	}
	return nil, errTooMany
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
