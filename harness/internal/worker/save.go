package worker

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"clsuite/datasets"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/fileio/atomicfile"
	"clsuite/harness/internal/fileio/target"
	"clsuite/internal/format/npy"
)

// save writes the outputs, their expected values, the inputs, the reference's outputs, the host driver's own files and
// the program. It writes none of them if one would replace a file of the user's.
func (w *worker) save(folder string) error {
	outputs, others := w.savedFiles(folder)
	// A host driver's files can have any format, so an earlier save is recognised by its outputs, which are written
	// first.
	savedBefore := slices.ContainsFunc(outputs, func(file job.File) bool { return target.HasContents(file.Name) })
	kind := func(path string) (err error) {
		if filepath.Ext(path) == ".npy" {
			_, err = npy.Open(path)
		}
		if err != nil || !savedBefore {
			return errors.New("it is not from an earlier --save")
		}
		return nil
	}
	files := slices.Concat(outputs, others)
	for _, file := range files {
		if err := (target.File{Path: file.Name, Kind: kind, Inputs: w.job.DataFiles}).Claim(); err != nil {
			return fmt.Errorf("cannot write to %s: %w", file.Name, err)
		}
	}
	for _, file := range files {
		if err := atomicfile.Stream(file.Name, file.Write); err != nil {
			return err
		}
	}
	return nil
}

// savedFiles lists the output buffers and the other files, each named by its whole path.
func (w *worker) savedFiles(folder string) (outputs, others []job.File) {
	for _, b := range w.job.Buffers {
		shape := b.Shape
		if shape == nil {
			shape = []int{b.Count}
		}
		array := func(side string, write func(io.Writer) error) job.File {
			return job.File{Name: filepath.Join(folder, side, b.Name+".npy"), Write: func(file io.Writer) error {
				return cmp.Or(npy.WriteHeader(file, b.DType, shape...), write(file))
			}}
		}
		if b.Contents != nil && !b.Derived {
			others = append(others, array("input", b.WriteContents))
		}
		if _, referenced := w.answers()[b.Name]; referenced {
			others = append(others, array("reference", func(file io.Writer) error {
				_, err := file.Write(w.answer(b))
				return err
			}))
		}
		if b.Check == nil {
			continue
		}
		outputs = append(outputs, array("output", func(file io.Writer) error { return w.session.CopyTo(file, b) }))
		if w.job.AskCheck(b, job.NaNs, func(job.Rights) {}) {
			others = append(others, array("expected", func(file io.Writer) error { return w.writeExpected(file, b) }))
		} else if !w.job.IsReference {
			w.job.Note("--save has no expected values for " + b.Name + ", whose check does not give one for each element")
		}
	}
	for _, file := range w.job.Files {
		others = append(others, job.File{Name: filepath.Join(folder, "output", file.Name), Write: file.Write})
	}
	if !w.job.Draw.Second {
		others = append(others, w.programFiles(filepath.Join(folder, "program"))...)
	}
	return outputs, others
}

// writeExpected writes an output's right values, rounded to its own type.
func (w *worker) writeExpected(file io.Writer, b *job.Buffer) (err error) {
	t := b.ElementType()
	step := max(1, job.BlockBytes/t.Size)
	block := make([]byte, min(step, b.Count)*t.Size)
	w.job.AskCheck(b, job.NaNs, func(rights job.Rights) {
		for first := rights.First; first < rights.End && err == nil; first += step {
			count := min(step, rights.End-first)
			store := func(right job.Right) { t.Store(block, right.Element-first, right.Component, right.Value) }
			datasets.Parallel(count, func(start, end int) { rights.Visit(first+start, first+end, store) })
			_, err = file.Write(block[:count*t.Size])
		}
	})
	return err
}
