package protocol

import (
	"time"

	"clsuite/harness/internal/record"
)

// A Burn turns a round into a load without end, on which the worker sends a Tick several times a second.
type Burn struct {
	Duration time.Duration
	// Mix asks for the worker's own load in place of a benchmark. Its parameters are the round's.
	Mix bool
}

// The mix's parameters. Where one is absent, the worker picks it for the device.
const (
	// MixShare is the share of the free memory to test.
	MixShare = "share"
	// MixIntensity is the amount of arithmetic for each access to memory.
	MixIntensity = "intensity"
	// MostIntensity keeps the mix's floats finite.
	MostIntensity = 16
)

// MostEvents is how many wrong answers of a burn are described in full.
const MostEvents = 200

// A Tick is what a burn did since the tick before. Times are seconds since this worker's load began.
// The reply with the first tick also describes the case.
type Tick struct {
	At                float64
	Executions, Wrong int
	// Loaded is the time that those executions took, and Longest the longest wait for one so far.
	Loaded, Longest float64
	// HostCheck, in the first tick, is how long the host has taken over its checks. A wrong answer needs one more.
	HostCheck time.Duration
	// Events count their executions from this worker's first.
	Events  []record.BurnEvent
	Reading *record.Reading
}
