package cli

import (
	"context"
	"slices"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/fileio/cache"
	"clsuite/harness/internal/parboil/catalogue"
	"clsuite/harness/internal/run/driverbuild"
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
			if !driverbuild.HasDriver(b.Dir) {
				return b.Origin.Errorf(nil, "it has no buffers and no [[launch]], and no Go driver lies beside it")
			}
			a.say("building the driver of %s", b.Name)
			var err error
			if workers[b.Dir], err = driverbuild.Build(ctx, b.Dir, b.Name); err != nil {
				return b.Origin.Errorf(nil, "%w", err)
			}
		}
		cases[i].Worker = workers[b.Dir]
	}
	return nil
}

// supplyData fetches the sets of Parboil's that the cases need, and gives those cases their folders.
func (a *app) supplyData(ctx context.Context, sources sourceFlags, cases []plan.Case) error {
	// Workers treat the cache's faults as no error, so a mistyped limit must be caught here.
	if _, err := cache.Limit(); err != nil {
		return err
	}
	var sets []*catalogue.Set
	for _, c := range cases {
		if c.Set != nil && !slices.Contains(sets, c.Set) {
			sets = append(sets, c.Set)
		}
	}
	if len(sets) == 0 {
		return nil
	}
	cached, err := a.openStore()
	if err != nil {
		return err
	}
	for i, c := range cases {
		if c.Set != nil {
			cases[i].Folder = cached.Path(c.Set)
		}
	}
	return cached.Fetch(ctx, sets, sources.orEnvironment())
}
