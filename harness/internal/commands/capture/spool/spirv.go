package spool

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"
)

// SPIR-V's opcodes.
const (
	opName, opEntryPoint                                = 5, 15
	opTypeInt, opTypeFloat, opTypeVector, opTypePointer = 21, 22, 23, 32
	opFunction, opFunctionParameter                     = 54, 55
	opAtomicLoad, opAtomicXor, opAtomicFAdd             = 227, 242, 6035
)

const headerBytes, wordBytes = 20, 4

// instructions yields the opcodes and the operands of a module, up to the first that is damaged.
func instructions(module []byte) iter.Seq2[uint16, []byte] {
	return func(yield func(uint16, []byte) bool) {
		for rest := module[min(headerBytes, len(module)):]; len(rest) >= wordBytes; {
			opcode, length := binary.LittleEndian.Uint16(rest), wordBytes*int(binary.LittleEndian.Uint16(rest[2:]))
			if length == 0 || length > len(rest) || !yield(opcode, rest[wordBytes:length]) {
				return
			}
			rest = rest[length:]
		}
	}
}

// FloatsAndAtomics reports whether a SPIR-V module has a floating type, and whether it has an atomic operation.
func FloatsAndAtomics(module []byte) (floats, atomics bool) {
	for opcode := range instructions(module) {
		floats = floats || opcode == opTypeFloat
		atomics = atomics || opAtomicLoad <= opcode && opcode <= opAtomicXor || opcode == opAtomicFAdd
	}
	return floats, atomics
}

// nameFromModule gives the arguments what a SPIR-V module says of them, where the runtime told nothing.
// Its integers have no sign, and its structs stay unknown.
func nameFromModule(arguments []*Argument, module []byte, kernel string) {
	names, types, spaces := map[uint32]string{}, map[uint32]string{}, map[uint32]int{}
	var entry, function uint32
	for opcode, given := range instructions(module) {
		if len(arguments) == 0 {
			return
		}
		// The padding stands for the operands that an instruction lacks.
		operands := append(bytes.Clone(given), make([]byte, 3*wordBytes)...)
		word := func(i int) uint32 { return binary.LittleEndian.Uint32(operands[wordBytes*i:]) }
		switch opcode {
		case opName:
			names[word(0)] = text(operands[wordBytes:])
		case opEntryPoint:
			if text(operands[2*wordBytes:]) == kernel {
				entry = word(1)
			}
		case opTypeInt:
			types[word(0)] = map[uint32]string{8: "char", 16: "short", 32: "int", 64: "long"}[word(1)]
		case opTypeFloat:
			types[word(0)] = map[uint32]string{16: "half", 32: "float", 64: "double"}[word(1)]
		case opTypeVector:
			types[word(0)] = fmt.Sprint(types[word(1)], word(2))
		case opTypePointer:
			types[word(0)], spaces[word(0)] = types[word(2)], map[uint32]int{0: constantSpace, 5: globalSpace}[word(1)]
		case opFunction:
			function = word(1)
		case opFunctionParameter:
			if function != entry {
				continue
			}
			if a := arguments[0]; a.Type == "" {
				a.Name, a.Type, a.space = names[word(1)], types[word(0)], spaces[word(0)]
			}
			arguments = arguments[1:]
		}
	}
}
