package manifest

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"clsuite/harness/internal/bench/formula"
	"clsuite/harness/internal/record"
)

var placeholder = regexp.MustCompile(`\{([A-Za-z_]\w*)\}`)

// Expand replaces each {name} of a parameter by its value. Other braces stay, since C has uses for them.
func Expand(text string, params record.Values) string {
	return placeholder.ReplaceAllStringFunc(text, func(braced string) string {
		if value, known := params[braced[1:len(braced)-1]]; known {
			return record.FormatValue(value)
		}
		return braced
	})
}

// ExpandDefines is Expand for each define. One that is nothing but {name} gets the parameter's type too.
func ExpandDefines(defines, params record.Values) record.Values {
	expanded := defines.With()
	for name, value := range defines {
		text, _ := value.(string)
		if match := placeholder.FindStringSubmatch(text); match != nil && match[0] == text && params[match[1]] != nil {
			expanded[name] = params[match[1]]
		} else if match != nil {
			expanded[name] = Expand(text, params)
		}
	}
	return expanded
}

// DeviceValues returns what expressions can name of a device.
func DeviceValues(device record.Device) formula.Scope {
	return formula.Scope{"compute_units": device.ComputeUnits, "max_work_group_size": device.MaxGroupSize, "local_memory_bytes": device.LocalMemory}
}

func constants() formula.Scope {
	return formula.Scope{"inf": math.Inf(1), "nan": math.NaN(), "pi": math.Pi}
}

func baseScope(device record.Device, params, defines record.Values) formula.Scope {
	return constants().With(DeviceValues(device), params, ExpandDefines(defines, params))
}

// Scope returns what every expression of a case can name. It leaves out the structs if Types fails.
func (m *Manifest) Scope(device record.Device, params, defines record.Values) formula.Scope {
	scope := baseScope(device, params, defines)
	types, _ := m.Types(params)
	for name, t := range types.structs {
		scope[name] = t
	}
	return scope
}

// CheckShadows refuses a define that hides a parameter of another value from the expressions. The case
// would be named for one size, and run at another.
func (m *Manifest) CheckShadows(variant string, params, defines record.Values) error {
	expanded := ExpandDefines(defines, params)
	for _, name := range params.Names() {
		value, defined := expanded[name]
		if !defined || !m.IsDeclarative() || record.FormatValue(value) == record.FormatValue(params[name]) {
			continue
		}
		clash := fmt.Errorf("the define %s=%s would hide the parameter %[1]s=%[3]s", name, record.FormatValue(value), record.FormatValue(params[name]))
		if m.Variants[variant].Defines[name] != defines[name] {
			return fmt.Errorf("%w: set that with --param", clash)
		}
		return m.Origin.Errorf(key{"variants", variant, "defines", name}, `%w: rename one, or pass the parameter on with %s = "{%[2]s}"`, clash, name)
	}
	return nil
}

// PlaceholderHint returns a line for the message of a variant that failed to build, if one of its defines
// may have been meant to hold a parameter, and else "".
func (m *Manifest) PlaceholderHint(variant string, params record.Values) string {
	defines := m.Variants[variant].Defines
	for _, name := range defines.Names() {
		text, _ := defines[name].(string)
		if err := checkPlaceholders(text, params); err != nil {
			return "\n" + m.Origin.Errorf(key{"variants", variant, "defines", name}, "%s is pasted as it is: %w", text, err).Error()
		}
	}
	return ""
}

// ProblemWords returns the words in the buffers that a case shares with its reference. The defines among
// them shape the problem, so the reference must take the case's values for those.
func (m *Manifest) ProblemWords() (words []string) {
	for name, b := range m.Buffers {
		if b.IsChecked() || b.HasContents() && m.Uses(m.Reference, name) {
			words = append(words, b.Words()...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(words)))
}
