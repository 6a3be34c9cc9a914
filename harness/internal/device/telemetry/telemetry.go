// Package telemetry reads what a card's management library or its kernel driver knows of it. It never
// changes a setting, and a card without such a source is no error.
package telemetry

import (
	"cmp"
	"os"

	"clsuite/harness/internal/record"
)

// A Card is one physical device, as one source sees it. Different methods may run at once.
type Card interface {
	// Read returns the present clocks, temperatures and power, or nil if none is known.
	Read() *record.Reading
	// Survey returns the limits, the link and the counters, or nil without a source. The present counts
	// are both Before and After.
	Survey() *record.Telemetry
	// Link returns the link as Survey does, and is quick enough to find the card still under load.
	Link() record.Link
	// FreeMemory returns the bytes that no process holds, or 0 if that is not known.
	FreeMemory() int
	// Processes counts those that hold a compute context on the card, or returns 0 if that is not known.
	// It gives no pids: inside a container they are another namespace's, and match none of ours.
	Processes() int
	Close()
}

// Open finds an OpenCL device's card. Without a source, it returns one of which nothing is known. A query
// that blocks gives no answer, and holds up its caller only briefly.
func Open(device record.Device) Card {
	if device.Type == "cpu" {
		return unknownCard{}
	}
	return newGuardedCard(func() Card { return find(device) }, openLimit, queryLimit)
}

func find(device record.Device) Card {
	// A twin shares its UUID or its address with an earlier card, so a look-up by those would find that card's sensors.
	if device.Twin > 0 && device.UUID == "" {
		return unknownCard{}
	} else if device.Twin > 0 {
		device.UUID = ""
	}
	if card := openNVML(nvmlLibrary, device); card != nil {
		return card
	}
	if card := openSysfs(cmp.Or(os.Getenv("SUITE_SYSFS"), "/sys"), device.PCI); card != nil {
		return card
	}
	return unknownCard{}
}

// nvmlLibrary comes with NVIDIA's driver.
const nvmlLibrary = "libnvidia-ml.so.1"

type unknownCard struct{}

func (unknownCard) Read() *record.Reading     { return nil }
func (unknownCard) Survey() *record.Telemetry { return nil }
func (unknownCard) Link() record.Link         { return record.Link{} }
func (unknownCard) FreeMemory() int           { return 0 }
func (unknownCard) Processes() int            { return 0 }
func (unknownCard) Close()                    {}

func nilIfEmpty(r record.Reading) *record.Reading {
	for _, figure := range r.Figures() {
		if *figure > 0 {
			return &r
		}
	}
	return nil
}
