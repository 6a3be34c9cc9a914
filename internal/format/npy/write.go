package npy

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"
)

// WriteHeader starts a file of version 1.0 for an array, whose bytes the caller then writes.
// The libraries for the format need the whole array in memory, and have no half type.
func WriteHeader(w io.Writer, dtype string, shape ...int) error {
	const start, lengthBytes, alignment = magic + "\x01\x00", 2, 64
	header := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s, }", literal(dtype), tuple(shape))
	header += strings.Repeat(" ", alignment-1-(len(start)+lengthBytes+len(header))%alignment) + "\n"
	_, err := w.Write(append(binary.LittleEndian.AppendUint16([]byte(start), uint16(len(header))), header...))
	return err
}
