package plan

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clsuite/harness/internal/manifest"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/suggest"
)

const maxCases = 10_000

var errTooMany = fmt.Errorf("the sweep is past the limit of %d cases: narrow it with --param", maxCases)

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

// settings returns, for each case, the parameters that differ from the dataset's own.
func (s Selection) settings(b *manifest.Benchmark, data dataset, sweeps sweeps, device record.Device) ([]record.Values, error) {
	own := data.own
	swept := map[string][]any{}
	if s.Breadth == Full {
		for name, axis := range b.Axes {
			if _, applies := own[name]; applies {
				swept[name] = axis.Values
			}
		}
	}
	typed := sweeps.of(own)
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		var err error
		if swept[name], err = parseParams(name, typed[name], own[name], b.Axes[name]); err != nil {
			return nil, err
		}
	}

	settings := s.listed(b, data)
	for _, name := range slices.Sorted(maps.Keys(swept)) {
		if len(settings)*len(swept[name]) > maxCases {
			return nil, errTooMany
		}
		var crossed []record.Values
		for _, setting := range settings {
			for _, value := range swept[name] {
				crossed = append(crossed, setting.With(record.Values{name: value}))
			}
		}
		settings = crossed
	}
	return distinct(settings, own, supportedDefaults(b, own, device)), nil
}

// listed returns the settings that the manifest gives for the breadth.
func (s Selection) listed(b *manifest.Benchmark, data dataset) []record.Values {
	asItStands, edges := []record.Values{{}}, b.Edges
	// Edges reshape generated data. A folder's files have one shape, and an output for that one.
	if !data.generated() {
		edges = nil
	}
	switch {
	case s.Breadth == Telling && len(b.Cases) > 0:
		return b.Cases
	case s.Breadth == Edges:
		return slices.Concat(asItStands, edges)
	case s.Breadth == Thorough:
		settings := slices.Concat(asItStands, b.Cases)
		for _, name := range b.AxisNames() {
			for _, value := range b.Axes[name].Values {
				settings = append(settings, record.Values{name: value})
			}
		}
		return append(settings, edges...)
	}
	return asItStands
}

// supportedDefaults replaces an axis's default, where the device lacks what that needs, by the
// first value that it can run.
func supportedDefaults(b *manifest.Benchmark, own record.Values, device record.Device) record.Values {
	defaults := record.Values{}
	for name, axis := range b.Axes {
		values := append([]any{own[name]}, axis.Values...)
		first := slices.IndexFunc(values, func(value any) bool {
			extension := axis.Requires[record.FormatValue(value)]
			return extension == "" || device.Has(extension)
		})
		if first > 0 {
			defaults[name] = values[first]
		}
	}
	return defaults
}

// distinct reduces settings to what differs from own, and drops the repeats.
func distinct(settings []record.Values, own, defaults record.Values) []record.Values {
	var kept []record.Values
	seen := map[string]bool{}
	for _, setting := range settings {
		setting = defaults.With(setting)
		maps.DeleteFunc(setting, func(name string, value any) bool { return own[name] == nil || own[name] == value })
		if key := setting.String(); !seen[key] {
			seen[key] = true
			kept = append(kept, setting)
		}
	}
	return kept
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

var decimalFloat = regexp.MustCompile(`^-?[0-9]*[.eE][-+0-9eE]*$`)

// ParseDefines reads "K=V" pairs. A bare K means K=1, as it does for a compiler.
func ParseDefines(pairs []string) (record.Values, error) {
	defines := record.Values{}
	for _, pair := range pairs {
		name, text, found := strings.Cut(pair, "=")
		if !found {
			text = "1"
		}
		// What C would read otherwise, such as 010 or 1.5f, stays text.
		defines[name] = text
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil && record.FormatValue(whole) == text {
			defines[name] = whole
		} else if number, err := strconv.ParseFloat(text, 64); err == nil && decimalFloat.MatchString(text) {
			defines[name] = number
		}
	}
	if err := manifest.CheckValues(defines); err != nil {
		return nil, fmt.Errorf("--define: %w", err)
	}
	return defines, nil
}
