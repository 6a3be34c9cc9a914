package worker

import (
	"bytes"
	"cmp"
	"errors"
	"maps"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/specimen"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/execute"
)

// unroll writes the case as a sequence of launches.
func (w *worker) unroll(op protocol.Unroll) error {
	return recovering(func() error {
		if w.SPIRV != nil {
			return refusal(errors.New("its program is SPIR-V, and only OpenCL C can be reduced"))
		}
		err := w.andData(w.declare())
		if err == nil && op.SecondInput > 0 {
			err = w.declareSecond(op.SecondInput)
		}
		if err != nil {
			return err
		}
		source, options := execute.AsBuilt(w.job, w.Source, w.buildOptions())
		sequence, err := specimen.Unroll(w.job, source, options)
		if err != nil {
			return refusal(err)
		}
		return refusal(specimen.Save(op.Path, sequence))
	})
}

// runSpecimen stays for another request unless the launch itself fails. Most candidates of a reduction do not build.
func (w *worker) runSpecimen(op protocol.RunSpecimen) error {
	s, err := specimen.Load[specimen.Specimen](op.Path)
	if err != nil {
		return refusal(err)
	}
	return recovering(func() error {
		w.job = s.Job()
		if err := w.openSession(); err != nil {
			return refusal(err)
		}
		var outcome specimen.Outcome
		if s, outcome.Parameters, err = w.buildSpecimen(s); err != nil {
			w.release()
			return err
		}
		if s.Kernel != "" {
			if outcome.Changed, err = w.launchSpecimen(s, op.Twice); err != nil {
				return err
			}
		}
		w.release()
		return refusal(specimen.Save(op.Path, outcome))
	})
}

// buildSpecimen also binds the arguments under Oclgrind, which sees each candidate first and knows its parameters.
func (w *worker) buildSpecimen(s specimen.Specimen) (_ specimen.Specimen, parameters []specimen.Parameter, err error) {
	if _, err := w.session.Build("#line 1 \"kernels.cl\"\n"+s.Source, s.Options); err != nil {
		return s, nil, err
	}
	w.send(protocol.Built{})
	if s.Kernel != "" && w.Device.Simulated() {
		if parameters, err = w.session.Parameters(s.Kernel); err == nil {
			s, err = s.Bind(parameters)
		}
	}
	return s, parameters, err
}

// launchSpecimen returns the buffers that the launch changes.
func (w *worker) launchSpecimen(s specimen.Specimen, twice bool) (map[string][]byte, error) {
	*w.job = *s.Job()
	// The guard zones are not checked. They keep a short overrun from spoiling the worker's next specimen.
	w.job.GuardBytes = execute.GuardBytes(w.Device)
	if err := cmp.Or(w.session.CheckImages(), execute.CheckShapes(w.Device, w.job.Steps...)); err != nil {
		return nil, err
	}
	if s.GoesByName() {
		// This finds the arguments' positions.
		if err := w.session.CheckSignatures(); err != nil {
			return nil, err
		}
	}
	if err := w.session.Upload(); err != nil {
		return nil, err
	}
	first, err := w.executeSpecimen(s)
	if err != nil || !twice {
		return first, err
	}
	const poison = 0x7F7F7F7F
	if err := w.session.PoisonLocalMemory(poison); err != nil {
		return nil, err
	}
	second, err := w.executeSpecimen(s)
	if err == nil && !maps.EqualFunc(first, second, bytes.Equal) {
		err = job.Stop{Status: record.Wrong, Message: "its outputs differ from one execution to the next"}
	}
	return first, err
}

func (w *worker) executeSpecimen(s specimen.Specimen) (changed map[string][]byte, err error) {
	// Every buffer has initial bytes, so none takes the poison.
	if err := w.session.Reset(0); err != nil {
		return nil, err
	}
	if _, err := w.session.Run(execute.Options{}); err != nil {
		return nil, err
	}
	changed = map[string][]byte{}
	for i, b := range s.Buffers {
		after := make([]byte, len(b.Bytes))
		if err := w.session.ReadInto(after, w.job.Buffers[i]); err != nil {
			return nil, err
		}
		if !bytes.Equal(after, b.Bytes) {
			changed[b.Name] = after
		}
	}
	return changed, nil
}
