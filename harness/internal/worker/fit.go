package worker

import (
	"errors"
	"fmt"
	"runtime/debug"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/execute"
)

// fitted calls try, and repeats it with lower limits in w.Fit if the device refuses what the host driver declared. A
// kernel's own limits are known only once it is built.
func (w *worker) fitted(try func() error) error {
	err := recovering(try)
	for {
		misfit, _ := errors.AsType[execute.Misfit](err)
		var warning string
		switch {
		case w.checker != nil && w.checker.Tally.Executions > 0:
			return err
		case misfit.MaxGroupSize >= 1 && misfit.MaxGroupSize < w.job.Device.MaxGroupSize:
			w.Fit.MaxGroupSize = misfit.MaxGroupSize
		case misfit.OfLocalMemory && w.Manifest == nil && w.Fit.LocalMemory == 0:
			// Smaller work-groups did not help. A compiler may count more than is declared: Rusticl
			// counts some arrays twice.
			w.Fit.MaxGroupSize, w.Fit.LocalMemory = 0, w.Device.LocalMemory/2
		case w.mayHaveTooMuchLocalMemory(err):
			w.Fit.ReportedLocalOnly = true
			warning = fmt.Sprintf("the kernels are built for the %d bytes of local memory that the device reports, "+
				"since more failed:\n%v", w.Device.LocalMemory, err)
		default:
			return err
		}
		if w.session != nil {
			// A failed launch may have spoilt the context too.
			_ = w.session.Release()
			w.closeDevice()
		}
		w.session, w.checker, w.found = nil, nil, record.Case{}
		cause := err
		var stop job.Stop
		if err = recovering(try); errors.As(err, &stop) && (stop.BadInput || stop.Status == record.Skipped) {
			// The original error is clearer, because the host driver's would name a lowered limit that the device does
			// not report.
			return cause
		}
		if err == nil && warning != "" {
			w.found.Warn(record.Rebuilt, warning)
		}
	}
}

// mayHaveTooMuchLocalMemory reports whether a failure may come from local arrays past the reported size.
func (w *worker) mayHaveTooMuchLocalMemory(err error) bool {
	stop, _ := errors.AsType[job.Stop](err)
	refused := stop.Status == record.BuildError || execute.OutOfResources(err)
	return refused && w.Manifest == nil && w.asCase().Device().GrantedLocalMemory() > w.Device.LocalMemory
}

func isMisfit(err error) bool { return errors.As(err, new(execute.Misfit)) }

// recovering turns a panic into an error. A host driver's declarations report their errors by panicking.
func recovering(do func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case job.Stop:
			err = cause
		default:
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return do()
}
