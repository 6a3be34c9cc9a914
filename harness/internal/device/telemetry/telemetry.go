// Package telemetry reads what a card's management library knows of it. It never changes a setting, and
// a card without such a library is no error.
package telemetry

import "clsuite/harness/internal/record"

// A Card is one physical device, as one source sees it.
type Card interface {
	// Processes counts those that hold a compute context on the card, or returns 0 if that is not known.
	// It gives no pids: inside a container they are another namespace's, and match none of ours.
	Processes() int
	Close()
}

// Open finds an OpenCL device's card. Without a source, it returns one of which nothing is known.
func Open(device record.Device) Card {
	if device.Type == "gpu" {
		if card := openNVML(nvmlLibrary, device); card != nil {
			return card
		}
	}
	return unknownCard{}
}

// nvmlLibrary comes with NVIDIA's driver.
const nvmlLibrary = "libnvidia-ml.so.1"

type unknownCard struct{}

func (unknownCard) Processes() int { return 0 }
func (unknownCard) Close()         {}
