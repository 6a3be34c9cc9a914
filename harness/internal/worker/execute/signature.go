package execute

import (
	"fmt"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
	"clsuite/internal/format/scalar"
)

// CheckSignatures compares each launch's arguments with its kernel's parameters, where the runtime
// tells them. OpenCL itself would take any value of the right size, and any buffer.
func (s *Session) CheckSignatures() error {
	for _, step := range s.Job.Steps {
		if step.Kernel == "" {
			continue
		}
		kernel, err := s.kernel(step.Kernel)
		if err != nil {
			return err
		}
		parameters, known := kernel.Parameters()
		if !known {
			continue
		}
		if err := checkArgs(step.Args, parameters); err != nil {
			return fmt.Errorf("kernel %s: %w", step.Kernel, err)
		}
	}
	return nil
}

func checkArgs(args []job.Arg, parameters []opencl.Parameter) error {
	if len(args) != len(parameters) {
		var declared []string
		for _, p := range parameters {
			declared = append(declared, p.String())
		}
		return fmt.Errorf("it takes %d arguments (%s), and the launch gives %d", len(parameters), strings.Join(declared, ", "), len(args))
	}
	for i, arg := range args {
		given, spaces := "a value", []opencl.Space{opencl.Private}
		if arg.Buffer != nil {
			given, spaces = "the buffer "+arg.Buffer.Name, []opencl.Space{opencl.Global, opencl.Constant}
		} else if arg.Value == nil {
			given, spaces = "local memory", []opencl.Space{opencl.Local}
		}
		if p := parameters[i]; !slices.Contains(spaces, p.Space) || !typeFits(arg, p.Type) {
			if arg.Type != "" {
				given += " of type " + arg.Type
			}
			return fmt.Errorf("argument %d is declared as %q, and the launch gives %s", i+1, p, given)
		}
	}
	return nil
}

// typeFits allows another signedness, and a buffer that the kernel reads as vectors. It must also
// allow a typedef, since the runtime tells only its name.
func typeFits(arg job.Arg, declared string) bool {
	declared = strings.TrimRight(declared, "* ")
	element := strings.TrimRight(declared, "0123456789")
	if arg.Type == "" || !slices.Contains(scalar.Names(), element) {
		return true
	}
	return strings.TrimPrefix(arg.Type, "u") == strings.TrimPrefix(element, "u") && (arg.Buffer != nil || element == declared)
}
