package worker

import (
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/reproducer"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/worker/execute"
)

// export writes a reproducer of the case.
func (w *worker) export(op protocol.Export) error {
	return recovering(func() error {
		// A launch that the device would refuse is worth a reproducer too.
		if err := w.andData(w.declare()); err != nil && !isMisfit(err) {
			return err
		}
		program := w.programAsBuilt()
		var second func() (*job.Job, error)
		if op.SecondInput > 0 {
			second = func() (*job.Job, error) {
				err := w.declareSecond(op.SecondInput)
				return w.job, err
			}
		}
		defer w.phases.During("writing the reproducer")()
		return refusal(reproducer.Write(op.Folder, w.job, second, program))
	})
}

// exportKernels writes the program that the case would build.
func (w *worker) exportKernels(op protocol.ExportKernels) error {
	return w.fitted(func() error {
		j := w.newJob()
		j.WithoutData = true
		if err := w.declareInto(j); err != nil {
			return err
		}
		return refusal(reproducer.WriteKernels(op.Folder, j, w.programAsBuilt()))
	})
}

func (w *worker) programAsBuilt() reproducer.Program {
	program := reproducer.Program{Title: w.ID, SPIRV: w.SPIRV}
	program.Source, program.Options = execute.AsBuilt(w.job, w.Source, w.buildOptions())
	return program
}
