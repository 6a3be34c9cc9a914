package execute

import (
	"crypto/sha256"
	"fmt"
)

// BuildOnce is Build, or BuildSPIRV for a module, except that the program stays with the device. A later session
// with the same code and options takes it from there.
func (s *Session) BuildOnce(source string, module []byte, options string) (err error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %s%s", options, macros(s.Job), len(module), module, source))
	program, built := s.open.keptPrograms[key]
	if !built {
		owner := s.open.NewSession(s.Job, s.Phases)
		owner.context = s.open.context
		if module != nil {
			_, err = owner.BuildSPIRV(module, options)
		} else {
			_, err = owner.Build(source, options)
		}
		if err != nil {
			return err
		}
		program = owner.program
		s.open.keptPrograms[key] = program
	}
	s.program = program.In(s.context)
	return nil
}

// KeptPrograms counts those that BuildOnce has built.
func (d *OpenDevice) KeptPrograms() int { return len(d.keptPrograms) }

// RunOnce uploads the input, and runs the steps.
func (s *Session) RunOnce() error {
	if err := s.Upload(); err != nil {
		return err
	}
	if err := s.Reset(0); err != nil {
		return err
	}
	_, err := s.Run(Options{})
	return err
}
