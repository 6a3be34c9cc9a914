package manifest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// MaxModuleBytes is the limit for a SPIR-V module.
const MaxModuleBytes = 16 << 20

// module reads a SPIR-V file, if name is not "".
func (b *Benchmark) module(name string) ([]byte, error) {
	if name == "" {
		return nil, nil
	}
	place, found := b.resolve(name, b.manifest)
	if !found {
		return nil, fmt.Errorf("there is no file %s", name)
	}
	file, err := b.library.openFile(place)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	module, err := io.ReadAll(io.LimitReader(file, MaxModuleBytes+1))
	if err == nil {
		err = CheckModule(module)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return module, nil
}

// CheckModule requires bytes to be a SPIR-V header and whole instructions. A runtime may end the process
// on anything else.
func CheckModule(module []byte) error {
	const magic, wordBytes, headerBytes = 0x07230203, 4, 20
	if len(module) > MaxModuleBytes {
		return fmt.Errorf("past the limit of %d MiB", MaxModuleBytes>>20)
	}
	if len(module) < headerBytes || binary.LittleEndian.Uint32(module) != magic {
		return errors.New("not a little-endian SPIR-V module: llvm-spirv makes one from bitcode, and spirv-as from text")
	}
	for rest := module[headerBytes:]; len(rest) > 0; {
		length := 0
		if len(rest) >= wordBytes {
			length = wordBytes * int(binary.LittleEndian.Uint16(rest[2:]))
		}
		if length == 0 || length > len(rest) {
			return fmt.Errorf("the module is damaged or cut short, at byte %d", len(module)-len(rest))
		}
		rest = rest[length:]
	}
	return nil
}
