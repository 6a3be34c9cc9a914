package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
)

const listingTimeout = 30 * time.Second

// Devices lists the devices that a worker sees, with env added to its environment.
func Devices(ctx context.Context, env []string) ([]record.Device, error) {
	return devicesWithin(ctx, env, listingTimeout)
}

func devicesWithin(ctx context.Context, env []string, timeout time.Duration) ([]record.Device, error) {
	const wayOut = "To use another driver alone, set OCL_ICD_VENDORS to its .icd file in /etc/OpenCL/vendors."
	got, err := ask(ctx, "", protocol.Request{}, env, timeout)
	switch {
	case errors.Is(err, errTimeout):
		return nil, fmt.Errorf("an OpenCL driver hangs while listing its devices: there was no answer in %v\n%s", timeout, wayOut)
	case errors.As(err, new(crash)):
		return nil, fmt.Errorf("an OpenCL driver crashed while listing its devices: %w\n%s", err, wayOut)
	case err != nil:
		return nil, err
	case got.Refusal != "":
		return nil, errors.New(got.Refusal)
	}
	return got.Devices, nil
}

// Choose picks a device by its index, its type or a part of its name. Where several fit, as all do
// for an empty selector, it takes the strongest GPU, else the strongest CPU.
func Choose(devices []record.Device, selector string) (record.Device, error) {
	wanted := strings.ToLower(strings.TrimSpace(selector))
	index, notIndex := strconv.Atoi(wanted)
	fitting := slices.DeleteFunc(slices.Clone(devices), func(d record.Device) bool {
		switch {
		// A longer number is a model's, as in "4090".
		case notIndex == nil && len(wanted) <= 2:
			return d.Index != index
		case slices.Contains([]string{"gpu", "cpu", "accelerator"}, wanted):
			return d.Type != wanted
		}
		return !strings.Contains(strings.ToLower(d.Name+"\n"+d.Platform), wanted)
	})
	if len(fitting) == 0 {
		var names []string
		for _, d := range devices {
			names = append(names, fmt.Sprintf("%d: %s (%s)", d.Index, d.Name, d.Type))
		}
		return record.Device{}, fmt.Errorf("no device matches %q; the devices are %s", selector, strings.Join(names, ", "))
	}
	return slices.MaxFunc(fitting, func(a, b record.Device) int {
		return cmp.Or(rank(a)-rank(b), a.ComputeUnits*a.ClockMHz-b.ComputeUnits*b.ClockMHz)
	}), nil
}

// rank comes before counting compute units, which differ too much between kinds of device.
func rank(d record.Device) int {
	switch {
	case d.Simulated():
		return 0
	case d.Type == "gpu" && !d.SharesHostRAM:
		return 4
	case d.Type == "gpu":
		return 3
	case d.Type == "cpu":
		return 2
	}
	return 1
}
