package cli

import (
	"context"

	"clsuite/harness/internal/ondemand"
	"clsuite/harness/internal/plan"
)

// supplyDrivers builds a worker for each benchmark whose Go driver is not compiled in.
func (a *app) supplyDrivers(ctx context.Context, cases []plan.Case) error {
	workers := map[string]string{}
	for i, c := range cases {
		b := c.Of
		if b.HasRecipe() || a.drivers[b.Name] != nil {
			continue
		}
		if b.Dir == "" {
			return b.Origin.Errorf(nil, `its Go driver is not compiled in: run "go generate ./benchmarks", and build suite again`)
		}
		if workers[b.Dir] == "" {
			if !ondemand.HasDriver(b.Dir) {
				return b.Origin.Errorf(nil, "it has no buffers and no [[launch]], and no Go driver lies beside it")
			}
			a.say("building the driver of %s", b.Name)
			var err error
			if workers[b.Dir], err = ondemand.Build(ctx, b.Dir, b.Name); err != nil {
				return b.Origin.Errorf(nil, "%w", err)
			}
		}
		cases[i].Worker = workers[b.Dir]
	}
	return nil
}
