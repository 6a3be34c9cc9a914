package workflow

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
)

// A Target is a request on one device, with the benchmarks that it can name.
type Target struct {
	Request
	Library *manifest.Library
	Device  record.Device
}

// Discover reads the benchmarks.
func (w *Workflow) Discover(r *Request) (*manifest.Library, error) {
	library, err := manifest.Discover(w.Builtin, r.Settings.Benchmarks)
	if err == nil {
		r.Settings.Benchmarks = library.Roots()
		library.SearchLike(r.Settings.BuildOpts)
	}
	return library, err
}

// survey reads the benchmarks and lists the devices.
func (w *Workflow) survey(ctx context.Context, r *Request) (*manifest.Library, measure.Listing, error) {
	library, err := w.Discover(r)
	if err != nil {
		return nil, measure.Listing{}, err
	}
	listing, err := measure.Devices(ctx, r.Settings.Env)
	if err == nil && r.Settings.Device == "" {
		err = listing.TryDefault(ctx, r.Settings.Env)
	}
	return library, listing, err
}

// choose returns the devices that a selector names, and whether it is a list or "all".
func (w *Workflow) choose(listing measure.Listing, selector string) (_ []record.Device, isList bool, err error) {
	if several, err := measure.ChooseSeveral(listing.Devices, selector); err != nil || len(several) > 0 {
		// A list includes its unusable devices, whose cases then fail.
		for _, fault := range listing.PassedOver {
			w.warnOnce(fault)
		}
		return several, true, err
	}
	for _, fault := range listing.Faults() {
		w.warnOnce(fault)
	}
	device, ambiguous, err := measure.Choose(listing.Devices, selector)
	if ambiguous != nil {
		w.warnOnce(fmt.Sprintf("%q is ambiguous, and device %d is taken. The choices are %s",
			selector, device.Index, measure.ListDevices(ambiguous)))
	}
	return []record.Device{device}, false, err
}

// OneTarget picks the device for a command that takes only one. If preferred selects a device, it overrides the
// request's selector.
func (w *Workflow) OneTarget(ctx context.Context, r *Request, preferred string) (*Target, error) {
	library, listing, err := w.survey(ctx, r)
	if err != nil {
		return nil, err
	}
	selector := r.Settings.Device
	if _, ambiguous, err := measure.Choose(listing.Devices, preferred); preferred != "" && err == nil && ambiguous == nil {
		selector = preferred
	}
	devices, isList, err := w.choose(listing, selector)
	if isList && err == nil {
		err = fmt.Errorf("this command takes one device, and not %q; the devices are %s",
			selector, measure.ListDevices(listing.Devices))
	}
	if err != nil {
		return nil, err
	}
	return &Target{*r, library, devices[0]}, nil
}

// Prepare plans the run that a request describes, on one device.
func (w *Workflow) Prepare(ctx context.Context, r *Request) (*measure.Run, error) {
	t, err := w.OneTarget(ctx, r, "")
	if err != nil {
		return nil, err
	}
	return w.prepareOn(ctx, t)
}

func (w *Workflow) prepareOn(ctx context.Context, t *Target) (*measure.Run, error) {
	t.Selection.Tune = tunedDefines(t.Settings, t.Device)
	cases, err := t.Selection.Cases(t.Library, t.Device)
	if err != nil {
		return nil, err
	}
	w.warnOfShadowedFolders(t.Selection, cases)
	w.WarnOfIdleDefines(t.Selection.Defines, cases)
	return w.NewRun(ctx, t, cases)
}

// NewRun makes planned cases ready to run.
func (w *Workflow) NewRun(ctx context.Context, t *Target, cases []plan.Case) (*measure.Run, error) {
	if err := w.Supply(ctx, t.Sources, cases); err != nil {
		return nil, err
	}
	if err := w.supplyReferenceDevice(ctx, t.Settings, cases); err != nil {
		return nil, err
	}
	if err := w.applyTuned(&t.Settings, t.Device, cases); err != nil {
		return nil, err
	}
	run := w.Host.NewRun(t.Device, t.Settings, cases)
	run.Labels = t.Labels
	if strings.TrimSpace(t.SaveTo) == "" {
		return run, nil
	}
	var err error
	run.SaveTo, err = filepath.Abs(t.SaveTo)
	return run, err
}
