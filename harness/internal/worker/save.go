package worker

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/fileio/atomicfile"
	"clsuite/internal/format/npy"
)

// save writes the inputs, the outputs, the reference's, and the driver's own files.
func (r *round) save() error {
	var faults []error
	for _, b := range r.job.Buffers {
		if b.Contents != nil && !b.Derived {
			faults = append(faults, r.saveFile("input", b.Name+".npy", func(w io.Writer) error {
				if err := writeHeader(w, b); err != nil {
					return err
				}
				return b.WriteContents(w)
			}))
		}
		if _, referenced := r.Answers.Buffers[b.Name]; referenced {
			faults = append(faults, r.saveFile("reference", b.Name+".npy", func(w io.Writer) error {
				if err := writeHeader(w, b); err != nil {
					return err
				}
				_, err := w.Write(r.answer(b))
				return err
			}))
		}
		if b.Check != nil {
			faults = append(faults, r.saveFile("output", b.Name+".npy", func(w io.Writer) error {
				if err := writeHeader(w, b); err != nil {
					return err
				}
				return r.session.ReadBlocks(b, func(_ int, block []byte) error {
					_, err := w.Write(block)
					return err
				})
			}))
		}
	}
	for _, file := range r.job.Files {
		faults = append(faults, r.saveFile("output", file.Name, file.Write))
	}
	return cmp.Or(faults...)
}

func writeHeader(w io.Writer, b *job.Buffer) error {
	if b.Shape != nil {
		return npy.WriteHeader(w, b.DType, b.Shape...)
	}
	return npy.WriteHeader(w, b.DType, b.Count)
}

// saveFile gives the file its name only once it is whole.
func (r *round) saveFile(side, name string, write func(io.Writer) error) error {
	path := filepath.Join(r.SaveTo, side, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.Stream(path, write)
}
