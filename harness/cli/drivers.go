package cli

import (
	"context"

	"clsuite/harness/internal/plan"
)

// supplyDrivers makes sure that something can declare each case.
func (a *app) supplyDrivers(_ context.Context, cases []plan.Case) error {
	for _, c := range cases {
		if !c.Of.HasRecipe() && a.drivers[c.Benchmark] == nil {
			return c.Of.Origin.Errorf(nil, "it has no [[launch]], and no Go driver lies beside it")
		}
	}
	return nil
}
