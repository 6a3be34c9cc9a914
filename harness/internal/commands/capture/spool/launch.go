package spool

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"clsuite/harness/internal/record"
	"clsuite/internal/format/texture"
)

// A Launch is all that the layer recorded of one launch.
type Launch struct {
	record.Recording
	Process Process
	// DevicePlace counts the device among those of its platform, from 0.
	DevicePlace int
	// Log is the compiler's, for a program that did not build.
	Log                   string
	Extensions            []string
	Global, Local, Offset []int
	// Units are the parts that were compiled and linked. Most programs have one.
	Units []*Unit
	// Files holds the included files by their paths, or by the names that clCompileProgram gave them.
	Files map[string]string
	// Includes holds the path that each #include led to.
	Includes  map[Include]string
	Arguments []*Argument
	Memory    []*Memory
}

// A Process is the one that made a launch, as it was at its first call of OpenCL.
type Process struct {
	// Library is the OpenCL library that it called, and Folder its working folder.
	Executable, Library, Folder string
	Environment                 []string
}

// A Unit is source, a SPIR-V module or a vendor's binary, and its options.
type Unit struct {
	Source, Options string
	// Folder is the working folder at the build.
	Folder        string
	SPIRV, Binary []byte
}

// An Include is a name as a file spells it. From is "" for a unit's own source.
type Include struct{ From, Name string }

// An Argument has a Memory, a Sampler or a Value, or else is local memory or a null pointer.
type Argument struct {
	// Name and Type are "" where the runtime does not tell them.
	Name, Type string
	Size       int
	Memory     *Memory
	Sampler    *texture.Sampler
	Value      []byte

	space, access, qualifiers int
}

// OpenCL's codes.
const (
	globalSpace, constantSpace = 0x119B, 0x119D
	readOnly, writeOnly        = 0x11A0, 0x11A1
	readWrite                  = 0x11A2
	constType                  = 1
	memWriteOnly, memReadOnly  = 1 << 1, 1 << 2
)

// IsPointer reports whether the kernel is known to take global or constant memory here.
func (a *Argument) IsPointer() bool { return a.space == globalSpace || a.IsConstant() }

// IsConstant reports whether the argument is in the constant address space.
func (a *Argument) IsConstant() bool { return a.space == constantSpace }

// MayWrite reports whether nothing forbids the kernel to write the argument's memory.
func (a *Argument) MayWrite() bool {
	return !a.IsConstant() && a.qualifiers&constType == 0 && a.Memory.flags&memReadOnly == 0 && (a.Memory.Image == nil || a.access != readOnly)
}

// OnlyWrites reports whether the kernel must not read the argument's memory.
func (a *Argument) OnlyWrites() bool {
	return a.access == writeOnly || a.Memory.flags&memWriteOnly != 0
}

// A Memory is a buffer, a sub-buffer or an image.
type Memory struct {
	// Those with the same Parent may overlap. Buffers in the host's memory have 0, and their address as Start.
	Parent, Start int
	Image         *texture.Image
	// After is nil if the launch changed nothing.
	Before, After []byte

	flags int
}

var errDamaged = errors.New("its recording is damaged")

// Read reads the kernel's File.
func (k Kernel) Read() (*Launch, error) {
	data, err := os.ReadFile(k.File)
	if err != nil {
		return nil, err
	}
	launch, err := parse(data)
	if err == nil {
		nameFromModule(launch.Arguments, launch.Units[0].SPIRV, k.Name)
	}
	return launch, err
}

func parse(data []byte) (*Launch, error) {
	r, err := parseProgram(data)
	if err == nil && (len(r.Global) == 0 || r.filled != len(r.Memory)) {
		err = errDamaged
	}
	if err != nil {
		return nil, err
	}
	return r.Launch, nil
}

// parseProgram reads a series of fields, each a line "NAME LENGTH" and that many bytes. They must hold a program.
func parseProgram(rest []byte) (reader, error) {
	r := reader{Launch: &Launch{Files: map[string]string{}, Includes: map[Include]string{}}, unit: &Unit{}, argument: &Argument{}, memory: &Memory{}}
	for len(rest) > 0 {
		line, after, _ := bytes.Cut(rest, []byte("\n"))
		name, digits, _ := strings.Cut(string(line), " ")
		length, err := strconv.Atoi(digits)
		if err != nil || length < 0 || length > len(after) {
			return r, errDamaged
		}
		if err := r.add(name, after[:length:length]); err != nil {
			return r, err
		}
		rest = after[length:]
	}
	if len(r.Units) == 0 {
		return r, errDamaged
	}
	return r, nil
}

// A reader keeps what the next fields belong to.
type reader struct {
	*Launch
	unit     *Unit
	file     string
	include  Include
	argument *Argument
	memory   *Memory
	filled   int
}

func (r *reader) add(name string, value []byte) error {
	texts := map[string]*string{
		"process": &r.Program, "platform": &r.Platform, "device": &r.Device, "driver": &r.DriverVersion,
		"source": &r.unit.Source, "folder": &r.unit.Folder,
		"file": &r.file, "include": &r.include.Name, "from": &r.include.From,
		"type": &r.argument.Type, "log": &r.Log,
		"executable": &r.Process.Executable, "library": &r.Process.Library, "working-folder": &r.Process.Folder,
	}
	if to := texts[name]; to != nil {
		*to = string(value)
		return nil
	}
	switch name {
	case "name":
		// PoCL's headers rename whatever has the name of a built-in function.
		r.argument.Name = strings.TrimPrefix(string(value), "_cl_")
	case "extensions":
		r.Extensions = strings.Fields(string(value))
	case "variable":
		r.Process.Environment = append(r.Process.Environment, string(value))
	case "options":
		r.unit = &Unit{Options: string(value)}
		r.Units = append(r.Units, r.unit)
	case "binary":
		r.Units = append(r.Units, &Unit{Binary: value})
	case "spirv":
		r.unit.SPIRV = value
	case "text":
		r.Files[r.file] = string(value)
	case "leads-to":
		r.Includes[r.include] = string(value)
	case "value":
		r.argument.Value = value
	case "before":
		if r.filled++; r.filled > len(r.Memory) {
			return errDamaged
		}
		r.memory = r.Memory[r.filled-1]
		r.memory.Before = value
	case "after":
		r.memory.After = value
	default:
		return r.addNumbers(name, value)
	}
	return nil
}

func (r *reader) addNumbers(name string, value []byte) error {
	var n [6]int
	count := min(len(value)/8, len(n))
	for i := range count {
		n[i] = int(binary.NativeEndian.Uint64(value[8*i:]))
	}
	switch name {
	case "launch":
		r.Recording.Launch = n[0]
	case "device-place":
		r.DevicePlace = n[0]
	case "global":
		r.Global = n[:count]
	case "local":
		r.Local = n[:count]
	case "offset":
		r.Offset = n[:count]
	case "argument":
		r.argument = &Argument{space: n[0], access: n[1], qualifiers: n[2], Size: n[3]}
		r.Arguments = append(r.Arguments, r.argument)
	case "sampler":
		r.argument.Sampler = &texture.Sampler{Address: uint32(n[0]), Filter: uint32(n[1]), Normalized: n[2] != 0}
	case "memory":
		if n[0] == len(r.Memory) {
			r.Memory = append(r.Memory, &Memory{})
		}
		if n[0] < 0 || n[0] >= len(r.Memory) {
			return errDamaged
		}
		r.memory, r.argument.Memory = r.Memory[n[0]], r.Memory[n[0]]
	case "place":
		r.memory.Parent, r.memory.Start, r.memory.flags = n[0], n[1], n[2]
	case "image":
		r.memory.Image = &texture.Image{Format: texture.Format{Order: uint32(n[0]), Type: uint32(n[1])}, Width: n[2], Height: n[3], Depth: n[4], OfBuffer: n[5] != 0}
	default:
		return fmt.Errorf("%w: it has the field %.20q", errDamaged, name)
	}
	return nil
}
