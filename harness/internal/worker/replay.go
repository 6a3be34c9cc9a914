package worker

import (
	"cmp"
	"os"
	"path/filepath"

	"clsuite/harness/internal/protocol"
)

// mostKeptPrograms bounds the memory of a worker that replays. A new worker then takes over.
const mostKeptPrograms = 256

// replay runs a case once, without poison or checks, and writes what the kernels left in its outputs.
func (w *worker) replay(op protocol.Replay) error {
	err := recovering(func() error {
		if err := w.andData(w.declare()); err != nil {
			return err
		}
		if err := w.openSession(); err != nil {
			return err
		}
		if err := w.session.CheckImages(); err != nil {
			return err
		}
		leave := w.phases.During("building the kernels")
		err := w.session.BuildOnce(w.Source, w.SPIRV, w.buildOptions())
		if leave(); err != nil {
			return err
		}
		return w.session.RunOnce()
	})
	for _, b := range w.job.Buffers {
		if b.Written && err == nil {
			var file *os.File
			if file, err = os.Create(filepath.Join(op.Folder, b.Name)); err == nil {
				err = cmp.Or(w.session.CopyTo(file, b), file.Close())
			}
		}
	}
	// After a fault the device may be stuck, and ending the process is the safer release.
	if (err == nil || isMisfit(err)) && w.session != nil {
		w.release()
		w.released = w.released && w.device != nil && w.device.KeptPrograms() < mostKeptPrograms
	}
	return err
}
