// Package protocol is what the parent and a worker process say to each other.
//
// The parent starts a worker with the argument Command and writes a Request to its stdin: a case and
// one operation. It keeps stdin open, and the worker exits when that closes. The worker answers with
// Messages on stdout, the last of which is a Reply. After a round that passed, it may take another Request.
package protocol

import (
	"time"

	"clsuite/harness/internal/record"
	"clsuite/internal/format/tomlfile"
)

// Command is the hidden first argument that makes the program a worker.
const Command = "__worker"

// A Request asks for one operation.
type Request struct {
	// Marker starts each of the worker's messages.
	Marker   string
	Settings record.Settings
	// Case is empty for the operations on devices and, but for its device and parameters, for BurnMix.
	Case Case
	// Operation is one of the types in operations.go.
	Operation any
	// Last says that no request will follow, so the worker should release the device and end.
	Last bool
}

// A Case is what a worker needs to declare and build one case.
type Case struct {
	ID     string
	Device record.Device
	// DeviceKey names the physical device in its lock.
	DeviceKey string
	Benchmark string
	Variant   string
	Kind      string
	Revision  int
	// Folder is the dataset's path, or "" for generated data.
	Folder  string
	Params  record.Values
	Defines record.Values
	// Pinned names the defines that the user set.
	Pinned []string
	// Source is the whole program, with its includes written out.
	Source string
	// SPIRV is a module, in place of Source.
	SPIRV []byte
	// BuildOptions are the variant's own. The user's are in the settings.
	BuildOptions string

	// Manifest is that of a declarative benchmark, and else nil.
	Manifest *tomlfile.File
	// Script is the command of the benchmark's folder. The one in Manifest, which may be from an archive, is never run.
	Script []string
	// Trial marks a size that the user did not choose. Where the manifest makes no sense with it, the
	// case is skipped and not refused.
	Trial bool
	// Boundary marks a size that is only checked, and whose few elements may be near zero by chance.
	Boundary bool
	// MostBytes, if set, is the size of the buffers past which the case is refused.
	MostBytes int
	// Answers are the outputs of the manifest's reference variant.
	Answers Answers

	// These fields carry what the case's earlier workers found.
	Fit              Fit
	ExecutionsBefore int
	RightOutputs     []uint64
}

// Answers locate a reference variant's outputs in a file.
type Answers struct {
	Path string
	// End is the offset at which the file is free.
	End int64
	// Timed has the outputs for the timed input, and Second those for the second input with the number 1,
	// if the reference ran on that.
	Timed, Second map[string]Extent
}

// An Extent is a part of a file.
type Extent struct {
	Offset int64
	Bytes  int
}

// A Fit holds the lowered limits that a host driver is given, where the device's own proved too high.
type Fit struct {
	// MaxGroupSize and LocalMemory are 0 where the device's own limit applies.
	MaxGroupSize, LocalMemory int
	ReportedLocalOnly         bool
}

// A Message from a worker is a Reply, a NewInput, a Built, a Stopped, a Turn, a BurnStart or a Tick. One to a
// worker is a Request or a Turn.
type Message any

// A Reply ends an operation.
type Reply struct {
	Verdict
	// Refused blames the user's input or the machine, and not the case. The run should end.
	Refused bool
	// Body has the type that the operation names.
	Body any
	// Pending, if set, is how long to wait for a later reply. This reply counts if no other comes.
	Pending time.Duration
	// Stays is set if the worker has released all that the case held, and waits for another request.
	Stays bool
}

// A Verdict says whether an operation passed, and why not.
type Verdict struct {
	Status  record.Status
	Message string
	// RuledOut marks a made-up size that the manifest does not allow.
	RuledOut bool
}

// NewInput says that the worker turns to the second input with this number, from 1. Each one gets a time
// limit of its own, and whatever fails from now on fails on that input.
type NewInput struct{ Number int }

// Printing brackets the execution whose printf output the user is shown.
type Printing struct{ On bool }

// A Turn is what a worker says as it hands over to its partner in lock-step. The parent passes it on.
type Turn int

// The turns. The parent says Leaving for a worker whose round has ended.
const (
	WantsMore Turn = iota
	Satisfied
	Leaving
)

// TurnsAhead is the capacity of a channel of turns. A side sends at most one turn and one Leaving before it hears from
// the other side.
const TurnsAhead = 4

// Stopped says what the worker was doing when its stdin closed.
type Stopped struct{ Activity string }

// LongestWait bounds one wait for the device. A round may have three long waits, and must have most
// of its time limit left for work.
func LongestWait(settings record.Settings) time.Duration { return settings.Timeout / 6 }

// LongestReference is the most that a second input and its right answer may take to compute.
func LongestReference(settings record.Settings) time.Duration { return settings.Timeout / 6 }
