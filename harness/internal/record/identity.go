package record

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file alone decides which physical card a device is, which model, and which runtime drives it.

// A Card identifies a physical card within a host. Two equal Cards are the same card in the same slot.
type Card struct {
	UUID, PCI string
	// index is the device's, and is set only if the runtime gives neither a UUID nor a PCI address.
	index int
	// twin tells apart the cards to which a runtime gives one UUID or one address.
	twin int
}

// NumberTwins sets the Twin of devices that one platform listed together, in that order. Such devices are different
// cards even if their UUIDs or addresses are equal: ROCm leaves out the PCI domain, and so gives four MI300As one
// address.
func NumberTwins(listed []*Device) {
	earlier := map[string]int{}
	for _, d := range listed {
		if id := cmp.Or(d.UUID, d.PCI); id != "" {
			d.Twin = max(d.Twin, earlier[id])
			earlier[id] = d.Twin + 1
		}
	}
}

// Card returns the physical card behind the device.
func (d Device) Card() Card {
	card := Card{UUID: d.UUID, PCI: d.PCI, twin: d.Twin}
	if !card.Known() {
		card.index = d.Index
	}
	return card
}

// Known reports whether the card can be recognised in another listing of the devices. An index changes with
// what is installed, and under Slurm each task's card is device 0.
func (c Card) Known() bool { return c.ID() != "" }

// ID follows a card from one listing, runtime or slot to another, and --device accepts it unless the card has a
// twin. It is "" for a card that is not Known.
func (c Card) ID() string {
	id := cmp.Or(c.UUID, c.PCI)
	if id != "" && c.twin > 0 {
		id += "#" + strconv.Itoa(c.twin)
	}
	return id
}

// Key tells the cards of one listing apart. It is the same for all runtimes that offer a Known card.
func (c Card) Key() string { return cmp.Or(c.ID(), strconv.Itoa(c.index)) }

// Label is what a person finds the card by, or "".
func (c Card) Label() string { return cmp.Or(c.PCI, c.UUID) }

// ProductName is what reports call the device. A board's name keeps the instruction set beside it, because ROCm
// calls every board that it does not know "AMD Radeon Graphics".
func (d Device) ProductName() string {
	if d.Board != "" && d.Board != d.Name {
		return fmt.Sprintf("%s (%s)", d.Board, d.Name)
	}
	return cmp.Or(d.Name, "Unnamed device")
}

// IsCalled reports whether a stored name is the device's. Older files have no board in it.
func (d Device) IsCalled(name string) bool { return name == d.ProductName() || name == d.Name }

// mayShareBoard reports whether the boards are equal or one is unknown, as it is in an older result.
func (d Device) mayShareBoard(other Device) bool {
	return d.Board == other.Board || d.Board == "" || other.Board == ""
}

// SameModel reports whether both devices are one Model, as far as their results tell.
func (d Device) SameModel(other Device) bool {
	return d.mayShareBoard(other) && Device{Name: d.Name}.Model() == Device{Name: other.Name}.Model()
}

// Mesa names a device as in "AMD Radeon RX 6800 (radeonsi, navi21, LLVM 15.0.6, DRM 3.49, 6.1.0-13-amd64)".
var versionInName = regexp.MustCompile(`\b(LLVM|DRM) \d[^,)]*|, \d+\.\d[^,)]*`)

// Model is the part of the product's name that stays the same when its software is upgraded.
func (d Device) Model() string {
	name := d.ProductName()
	// PoCL 4 renamed its device.
	if rest, old := strings.CutPrefix(name, "pthread-"); old {
		name = "cpu-" + rest
	}
	return versionInName.ReplaceAllString(name, "")
}

// A Class is a model under a platform of any version. Devices of one class should be equally fast.
type Class struct{ Model, Platform string }

// Class returns the device's class.
func (d Device) Class() Class { return Class{d.Model(), d.Platform} }

// Runtime names the platform and the version of its OpenCL driver.
func (d Device) Runtime() string { return strings.TrimSpace(d.Platform + " " + d.DriverVersion) }

// SameHardware reports whether host drivers would plan the same work for both devices.
func (d Device) SameHardware(other Device) bool {
	return d.Name == other.Name && d.mayShareBoard(other) && d.ComputeUnits == other.ComputeUnits
}

// SameDevice reports whether two listings on one host describe the same card under the same platform.
func (d Device) SameDevice(other Device) bool {
	return d.Name == other.Name && d.Platform == other.Platform && d.Card() == other.Card()
}

// DeviceChange says why rounds on the second result's device cannot be added to the first's, or returns "".
func DeviceChange(was, now *Result) string {
	// The clock and the memory's size are left out, because some runtimes report other ones each time.
	model := func(d Device) string {
		return fmt.Sprintf("%s (%s, %d compute units, work-groups up to %d)",
			d.ProductName(), d.Runtime(), d.ComputeUnits, d.MaxGroupSize)
	}
	earlier := was.Device
	earlier.Board = cmp.Or(earlier.Board, now.Device.Board)
	if before, after := model(earlier), model(now.Device); before != after {
		return fmt.Sprintf("the device has changed: it was %s, and is now %s", before, after)
	}
	if before, after := was.describeCard(), now.describeCard(); was.Device.Card().Known() && before != after {
		return fmt.Sprintf("the device has changed: it was the one %s, and is now the one %s", before, after)
	}
	return ""
}

// describeCard adds the host to a PCI address, which recurs on every host.
func (r *Result) describeCard() string {
	switch card := r.Device.Card(); {
	case card.UUID != "":
		return "with UUID " + card.ID()
	case card.Known():
		return "at " + card.ID() + " in " + r.Host.Name
	}
	return "without a UUID"
}

// locatingVariable matches the variables that only locate files or cards. The libraries' hashes and the device's
// name show whether a change in one of them made a difference.
var locatingVariable = regexp.MustCompile(`CACHE|^OCL_ICD_|^LD_|_VISIBLE_DEVICES$|^CUDA_|^SUITE_OPENCL_LIBRARY$`)

// RuntimeChange says how the hardware or the build of its runtime differs between two results, or returns "".
func RuntimeChange(was, now *Result) string {
	before, after := was.Device, now.Device
	switch {
	case !before.SameHardware(after):
		return "the device is another"
	case before.Runtime() != after.Runtime():
		return "the runtime is another"
	}
	if name := cmp.Or(after.libraryNotIn(before), before.libraryNotIn(after)); name != "" {
		return "the runtime's libraries have changed, among them " + name
	}
	for _, change := range VariableChanges(was.variables(), now.variables()) {
		if !locatingVariable.MatchString(change.Name) && change.Was+change.Now != emptyValue {
			return "the runtime's variable " + change.Name + " has changed"
		}
	}
	return ""
}

// libraryNotIn names a library of the device whose contents none of the other's has, at whatever path.
func (d Device) libraryNotIn(other Device) string {
	for _, library := range d.Libraries {
		if !slices.ContainsFunc(other.Libraries, func(l Library) bool { return l.SHA256 == library.SHA256 }) {
			return filepath.Base(library.Path)
		}
	}
	return ""
}
