package workflow

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/fileio/cache"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/measure/driverbuild"
	"clsuite/harness/internal/parboil/catalogue"
	"clsuite/harness/internal/parboil/store"
	"clsuite/harness/internal/record"
)

// Supply builds the host drivers and fetches the datasets that the cases need.
func (w *Workflow) Supply(ctx context.Context, sources store.Sources, cases []plan.Case) error {
	if err := w.supplyDrivers(ctx, cases); err != nil {
		return err
	}
	return w.supplyData(ctx, sources, cases)
}

// supplyDrivers builds a worker for each benchmark whose host driver is not compiled in.
func (w *Workflow) supplyDrivers(ctx context.Context, cases []plan.Case) error {
	type supplied struct{ worker, failure string }
	byFolder := map[string]supplied{}
	for i, c := range cases {
		b := c.Of
		if b.IsDeclarative() || b.Dir == "" && w.HasDriver(b.Name) {
			continue
		}
		s, known := byFolder[b.Dir]
		if !known {
			var err error
			if s.worker, s.failure, err = w.supplyDriver(ctx, b); err != nil {
				return b.Origin.Errorf(nil, "%w", err)
			}
			byFolder[b.Dir] = s
		}
		cases[i].Worker, cases[i].DriverFailure = s.worker, s.failure
	}
	return nil
}

// supplyDriver returns the program that has a benchmark's host driver, or "" for this one. A host driver that does not
// build is no error: failure says why, and its cases fail.
func (w *Workflow) supplyDriver(ctx context.Context, b *manifest.Benchmark) (worker, failure string, err error) {
	switch {
	case b.Dir == "":
		return "", "", errors.New(`its Go driver is not compiled in: run "go generate ./benchmarks", and build suite again`)
	case w.HasDriver(b.Name) && !driverbuild.Edited(b.Dir, w.Builtin, b.Name):
		return "", "", nil
	case !driverbuild.HasDriver(b.Dir):
		return "", "", errors.New("it has no buffers and no [[launch]], and no Go driver lies beside it")
	}
	w.Say("building the driver of %s", b.Name)
	worker, err = driverbuild.Build(ctx, b.Dir, b.Name)
	unfitMachine := errors.Is(err, driverbuild.ErrOtherHarness) || errors.Is(err, driverbuild.ErrNoexec)
	if err == nil || ctx.Err() != nil || unfitMachine {
		return worker, "", err
	}
	return "", fmt.Sprintf("%s: %v", b.Dir, err), nil
}

// supplyData fetches the sets of Parboil's that the cases need, and gives those cases their folders.
func (w *Workflow) supplyData(ctx context.Context, sources store.Sources, cases []plan.Case) error {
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
	cached, err := w.OpenStore()
	if err != nil {
		return err
	}
	for i, c := range cases {
		if c.Set != nil {
			cases[i].Folder = cached.Path(c.Set)
		}
	}
	return cached.Fetch(ctx, sets, sources)
}

// supplyReferenceDevice picks the device of --reference-device, if that was given.
func (w *Workflow) supplyReferenceDevice(ctx context.Context, settings record.Settings, cases []plan.Case) error {
	if settings.ReferenceDevice == "" {
		return nil
	}
	listing, err := measure.Devices(ctx, settings.Env)
	if err != nil {
		return err
	}
	device, ambiguous, err := measure.Choose(listing.Devices, settings.ReferenceDevice)
	if err != nil {
		return fmt.Errorf("--reference-device: %w", err)
	}
	if ambiguous != nil {
		w.warnOnce(fmt.Sprintf("--reference-device is ambiguous, and device %d is taken. The choices are %s", device.Index, measure.ListDevices(ambiguous)))
	}
	if !slices.ContainsFunc(cases, func(c plan.Case) bool { return c.Of.Reference != "" }) {
		w.warnOnce("--reference-device has no effect: no manifest here names a reference, so the host computes the right answers")
	}
	for i := range cases {
		cases[i].ReferenceDevice = &device
	}
	return nil
}
