package manifest

import (
	"maps"
	"math"
	"slices"

	"clsuite/harness/internal/bench/formula"
	"clsuite/harness/internal/record"
)

// WithDerived returns a case's parameters together with those that the manifest derives from them.
func (m *Manifest) WithDerived(params record.Values) (record.Values, error) {
	params = params.With()
	for _, name := range m.derivedInOrder {
		number, err := formula.Evaluate(string(m.Derived[name]), constants().With(params))
		if err == nil {
			err = checkValue(name, number.Float())
		}
		if err != nil {
			return nil, m.Origin.Errorf(key{"derived", name}, "%w", err)
		}
		// n / 2 is a float, and would be no size in a define or for a script.
		params[name] = number.Float()
		if whole, _ := number.Truncate(); math.Abs(number.Float()) < 1<<63 && float64(whole) == number.Float() {
			params[name] = whole
		}
	}
	return params, nil
}

// derived checks the derived parameters, puts each after those that it reads, and makes them known.
func (v *validator) derived() {
	names := slices.Sorted(maps.Keys(v.Derived))
	for _, name := range names {
		_, taken := v.known[name]
		v.check(key{"derived", name}, checkValue(name, true))
		v.require(!taken, key{"derived", name}, "%s is also given as a parameter", name)
		v.known[name] = nil
	}
	scope := constants().With(v.known)
	var place func(name string, waiting []string)
	place = func(name string, waiting []string) {
		v.require(!slices.Contains(waiting, name), key{"derived", name}, "it depends on itself")
		if v.err != nil || v.Derived[name] == "" || slices.Contains(v.derivedInOrder, name) {
			return
		}
		for _, used := range v.expression(key{"derived", name}, v.Derived[name], scope) {
			place(used, append(waiting, name))
		}
		v.derivedInOrder = append(v.derivedInOrder, name)
	}
	for _, name := range names {
		place(name, nil)
	}
}
