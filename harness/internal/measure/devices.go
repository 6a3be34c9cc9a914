package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/internal/advice"
)

const listingTimeout = 30 * time.Second

// A Listing is what a worker sees of the machine's devices.
type Listing protocol.Listing

// Devices lists the devices that a worker sees, with env added to its environment.
func Devices(ctx context.Context, env []string) (Listing, error) {
	return devicesWithin(ctx, env, listingTimeout)
}

func devicesWithin(ctx context.Context, env []string, limit time.Duration) (Listing, error) {
	wayOut := advice.Here.AvoidDriver
	got := Supervise(ctx, Worker{Env: env, Limit: limit}, protocol.ListDevices{})
	switch got.Ending {
	case TimedOut:
		return Listing{}, fmt.Errorf("an OpenCL driver hangs while listing its devices: there was no answer in %v\n%s",
			limit, wayOut)
	case Crashed:
		return Listing{}, fmt.Errorf("an OpenCL driver crashed while listing its devices: %s\n%s", got.Message, wayOut)
	}
	for i, device := range got.Reply.Devices {
		// The protocol turns an empty list into nil, which JSON would write as null.
		got.Reply.Devices[i].Extensions = append([]string{}, device.Extensions...)
	}
	return Listing(got.Reply), got.Failure()
}

// TryDefault tries to open the default device, if there are others to fall back on. It marks a device that fails as
// unusable, and tries the next.
func (l Listing) TryDefault(ctx context.Context, env []string) error {
	for {
		usable := slices.DeleteFunc(slices.Clone(l.Devices), func(d record.Device) bool { return d.Unusable != "" })
		if len(usable) < 2 {
			return nil
		}
		best := slices.MaxFunc(usable, byStrength)
		got := Supervise(ctx, Worker{Env: env, Limit: listingTimeout}, protocol.ProbeDevice{Device: best})
		switch got.Ending {
		case Refused:
			l.Devices[best.Index].Unusable = got.Message
		case TimedOut, Crashed:
			l.Devices[best.Index].Unusable = "opening it failed: " + got.Message
		default:
			return got.Err
		}
	}
}

// Faults describes all that was passed over or cannot be used.
func (l Listing) Faults() []string {
	faults := slices.Clone(l.PassedOver)
	for _, d := range l.Devices {
		if d.Unusable != "" {
			faults = append(faults, fmt.Sprintf("device %d, %s, is passed over: %s", d.Index, d.ProductName(), d.Unusable))
		}
	}
	return faults
}

// Choose picks a device by its index, its type, its UUID, its PCI address or a part of its name.
// Where several fit, as all do for an empty selector, it takes the strongest GPU, else the strongest
// CPU. It then also returns the choices, if the selector was meant to name one device.
func Choose(devices []record.Device, selector string) (chosen record.Device, ambiguous []record.Device, err error) {
	wanted := strings.ToLower(strings.TrimSpace(selector))
	index, notIndex := strconv.Atoi(wanted)
	isType := slices.Contains([]string{"gpu", "cpu", "accelerator"}, wanted)
	fitting := slices.DeleteFunc(slices.Clone(devices), func(d record.Device) bool {
		switch {
		// A longer number is a model's, as in "4090".
		case notIndex == nil && len(wanted) <= 2:
			return d.Index != index
		case isType:
			return d.Type != wanted
		}
		return !hasUUID(d, wanted) && !hasAddress(d, wanted) &&
			!strings.Contains(strings.ToLower(d.ProductName()+"\n"+d.Platform), wanted)
	})
	if len(fitting) == 0 {
		return record.Device{}, nil, fmt.Errorf("no device matches %q; the devices are %s", selector,
			ListDevices(devices))
	}
	if len(fitting) > 1 && wanted != "" && !isType {
		ambiguous = fitting
	}
	chosen = slices.MaxFunc(fitting, byStrength)
	if chosen.Unusable != "" {
		err = fmt.Errorf("device %d, %s, cannot be used: %s", chosen.Index, chosen.Name, chosen.Unusable)
	}
	return chosen, ambiguous, err
}

// AllDevices is the selector for every GPU, or for every device where there is no GPU.
const AllDevices = "all"

// ChooseSeveral picks the devices that AllDevices or a list of selectors names. It returns none for a selector of one
// device, whose name may well hold a comma. "all" includes a broken card, because its failure is what the user is
// looking for.
func ChooseSeveral(devices []record.Device, selector string) (chosen []record.Device, err error) {
	if strings.EqualFold(strings.TrimSpace(selector), AllDevices) {
		hasGPU := slices.ContainsFunc(devices, func(d record.Device) bool { return d.Type == "gpu" && !d.Simulated() })
		hasReal := slices.ContainsFunc(devices, func(d record.Device) bool { return !d.Simulated() })
		return slices.DeleteFunc(slices.Clone(devices), func(d record.Device) bool {
			return hasGPU && d.Type == "cpu" || hasReal && d.Simulated()
		}), nil
	}
	if one, _, _ := Choose(devices, selector); one.Name != "" || !strings.Contains(selector, ",") {
		return nil, nil
	}
	for part := range strings.SplitSeq(selector, ",") {
		device, ambiguous, err := Choose(devices, part)
		switch {
		case strings.TrimSpace(part) == "":
			return nil, fmt.Errorf("the list of devices %q has an empty entry", selector)
		case err != nil && device.Unusable == "":
			return nil, err
		case ambiguous != nil:
			return nil, fmt.Errorf("%q is ambiguous. The choices are %s", part, ListDevices(ambiguous))
		case slices.ContainsFunc(chosen, func(d record.Device) bool { return d.Index == device.Index }):
			return nil, fmt.Errorf("the list %q names device %d twice", selector, device.Index)
		}
		chosen = append(chosen, device)
	}
	return chosen, nil
}

func byStrength(a, b record.Device) int {
	return cmp.Or(rank(a)-rank(b), a.ComputeUnits*a.ClockMHz-b.ComputeUnits*b.ClockMHz)
}

// ListDevices names devices, each with what would select it.
func ListDevices(devices []record.Device) string {
	var names []string
	for _, d := range devices {
		facts := slices.DeleteFunc([]string{d.Type, d.PCI, d.UUID}, func(fact string) bool { return fact == "" })
		names = append(names, fmt.Sprintf("%d: %s (%s)", d.Index, d.ProductName(), strings.Join(facts, ", ")))
	}
	return strings.Join(names, ", ")
}

// hasUUID takes the start of a UUID too, and the prefix with which nvidia-smi writes one.
func hasUUID(d record.Device, text string) bool {
	const leastDigits = 8
	digits := strings.NewReplacer("gpu-", "", "mig-", "", "-", "")
	start := digits.Replace(text)
	return len(start) >= leastDigits && strings.HasPrefix(digits.Replace(d.UUID), start)
}

var pciAddress = regexp.MustCompile(`^(?:(?:0000)?([0-9a-f]{4,}):)?([0-9a-f]{2}:[0-9a-f]{2}\.[0-7])$`)

// hasAddress takes a PCI address without its domain, as lspci writes it, or with nvidia-smi's long one.
func hasAddress(d record.Device, text string) bool {
	parts := pciAddress.FindStringSubmatch(text)
	return parts != nil && strings.HasSuffix(d.PCI, parts[1]+":"+parts[2])
}

// rank orders the kinds of device. It takes priority over compute units, which are not comparable between kinds.
func rank(d record.Device) int {
	switch {
	case d.Unusable != "":
		return -1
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

// EachDevice calls use for each device, and returns the first error. Different cards run concurrently. Two runtimes on
// one card run one after the other, and so do the CPU's runtimes, after the cards have finished.
func EachDevice(devices []record.Device, use func(i int) error) error {
	faults := make([]error, len(devices))
	inTurn := func(queue []int) {
		for _, i := range queue {
			if faults[i] = use(i); errors.Is(faults[i], context.Canceled) {
				return
			}
		}
	}
	var onCPU []int
	byCard := map[string][]int{}
	for i, d := range devices {
		if card := d.Card().Key(); d.Type != "cpu" {
			byCard[card] = append(byCard[card], i)
		} else {
			onCPU = append(onCPU, i)
		}
	}
	var cards sync.WaitGroup
	for _, queue := range byCard {
		cards.Go(func() { inTurn(queue) })
	}
	cards.Wait()
	inTurn(onCPU)
	return cmp.Or(faults...)
}
