package worker

import (
	"errors"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/reproducer"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/execute"
)

// export writes a reproducer without opening the device. Its error is never nil, since there is no context to release.
func (r *round) export() error {
	// A launch that the device would refuse is worth a reproducer too.
	if err := r.declare(); err != nil && !errors.As(err, new(execute.Misfit)) {
		return err
	}
	program := reproducer.Program{Title: r.ID, SPIRV: r.SPIRV}
	program.Source, program.Options = execute.AsBuilt(r.job, r.Source, r.buildOptions())
	defer r.phases.During("writing the reproducer")()
	if err := reproducer.Write(r.ExportTo, r.job, program); err != nil {
		job.Refuse("%v", err)
	}
	return job.Stop{Status: record.Pass}
}
