package worker

import (
	"clsuite/harness/internal/device/telemetry"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/execute"
)

// hardware is what stays open from one case to the next. Opening a GPU takes longer than most rounds do.
type hardware struct {
	device *execute.OpenDevice
	// card is set once the device is open, and latestSurvey holds the card's latest limits and error counts.
	card         telemetry.Card
	latestSurvey *record.Telemetry
}

func (h *hardware) open(chosen record.Device) error {
	if h.device == nil {
		device, err := execute.Open(chosen)
		if err != nil {
			return err
		}
		h.device = device
	}
	if h.card == nil {
		h.card = telemetry.Open(chosen)
		h.latestSurvey = h.card.Survey()
	}
	return nil
}

func (h *hardware) closeCard() {
	if h.card != nil {
		h.card.Close()
		h.card = nil
	}
}

func (h *hardware) closeDevice() {
	if h.device != nil {
		h.device.Release()
		h.device = nil
	}
}
