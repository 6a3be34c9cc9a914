package worker

import (
	"errors"
	"fmt"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/execute"
)

// runFitted runs the round, and starts again with lower limits where the device refuses what the host
// driver declared. A kernel's own limits are known only once it is built.
func (r *round) runFitted() error {
	err := r.run()
	for {
		var misfit execute.Misfit
		var warning string
		switch {
		case r.checker != nil && r.checker.Tally.Executions > 0:
			return err
		case errors.As(err, &misfit) && misfit.MaxGroupSize >= 1 && misfit.MaxGroupSize < r.job.Device.MaxGroupSize:
			r.Fit.MaxGroupSize = misfit.MaxGroupSize
		case misfit.OfLocalMemory && r.Manifest == nil && r.Fit.LocalMemory == 0:
			// Smaller work-groups did not help. A compiler may count more than is declared: Rusticl counts some arrays twice.
			r.Fit.MaxGroupSize, r.Fit.LocalMemory = 0, r.Device.LocalMemory/2
		case r.mayHaveTooMuchLocalMemory(err):
			r.Fit.ReportedLocalOnly = true
			warning = fmt.Sprintf("the kernels are built for the %d bytes of local memory that the device reports, since more failed:\n%v", r.Device.LocalMemory, err)
		default:
			return err
		}
		if r.session != nil {
			r.session.Context.Release()
		}
		r.session, r.checker, r.found = nil, nil, record.Case{}
		cause := err
		var stop job.Stop
		if err = r.run(); errors.As(err, &stop) && (stop.BadInput || stop.Status == record.Skipped) {
			// The driver would blame a limit that the device does not report.
			return cause
		}
		if err == nil && warning != "" {
			r.found.Warn(record.Rebuilt, warning)
		}
	}
}

// mayHaveTooMuchLocalMemory reports whether a failure may come from local arrays past the reported size.
func (r *round) mayHaveTooMuchLocalMemory(err error) bool {
	var stop job.Stop
	refused := errors.As(err, &stop) && stop.Status == record.BuildError || errors.Is(err, opencl.OutOfResources)
	return refused && r.Manifest == nil && r.asCase().Device().GrantedLocalMemory() > r.Device.LocalMemory
}
