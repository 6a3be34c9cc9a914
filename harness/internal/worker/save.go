package worker

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"clsuite/harness/internal/job"
)

// save writes the inputs, the outputs and the driver's own files.
func (r *round) save() error {
	var faults []error
	room := make([]byte, blockBytes)
	for _, b := range r.job.Buffers {
		if b.Contents != nil && !b.Derived {
			faults = append(faults, r.saveFile("input", b.Name+".npy", func(w io.Writer) error {
				err := writeNpyHeader(w, b)
				for offset := 0; offset < b.Size() && err == nil; offset += blockBytes {
					_, err = w.Write(contentsAt(b, offset, room))
				}
				return err
			}))
		}
		if b.Check != nil {
			faults = append(faults, r.saveFile("output", b.Name+".npy", func(w io.Writer) error {
				if err := writeNpyHeader(w, b); err != nil {
					return err
				}
				return r.readBlocks(b, func(_ int, block []byte) error {
					_, err := w.Write(block)
					return err
				})
			}))
		}
	}
	for _, file := range r.job.Files {
		faults = append(faults, r.saveFile("output", file.Name, file.Write))
	}
	return errors.Join(faults...)
}

// saveFile gives the file its name only once it is whole.
func (r *round) saveFile(side, name string, write func(io.Writer) error) error {
	path := filepath.Join(r.SaveTo, side, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	buffered := bufio.NewWriter(file)
	if err := errors.Join(write(buffered), buffered.Flush(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// writeNpyHeader starts a NumPy file of version 1.0. The libraries for it need the whole array in
// memory, and have no half type.
func writeNpyHeader(w io.Writer, b *job.Buffer) error {
	const magic, lengthBytes, alignment = "\x93NUMPY\x01\x00", 2, 64
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%d,), }", b.DType, b.Count)
	header += strings.Repeat(" ", alignment-1-(len(magic)+lengthBytes+len(header))%alignment) + "\n"
	_, err := w.Write(append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(header))), header...))
	return err
}
