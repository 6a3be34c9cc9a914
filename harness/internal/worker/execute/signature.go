package execute

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/specimen"
	"clsuite/harness/internal/device/opencl"
	"clsuite/internal/format/element"
	"clsuite/internal/suggest"
)

const samplerType = "sampler_t"

// CheckSignatures compares each launch's arguments with its kernel's parameters, where the runtime reports them. OpenCL
// itself would accept any value of the right size, and any buffer.
func (s *Session) CheckSignatures() error {
	return s.eachSignature(func(step job.Step, parameters []opencl.Parameter) error {
		if err := checkArgs(step.Args, parameters); err != nil {
			return fmt.Errorf("kernel %s: %w", step.Kernel, err)
		}
		return nil
	})
}

// Parameters returns what a kernel declares, and fails on a runtime that does not tell.
func (s *Session) Parameters(name string) (declared []specimen.Parameter, err error) {
	kernel, err := s.kernel(name)
	if err != nil || kernel.Args == 0 {
		return nil, err
	}
	parameters, known := kernel.Parameters()
	if !known {
		return nil, fmt.Errorf("the runtime does not tell the parameters of %s", name)
	}
	for _, p := range parameters {
		declared = append(declared, specimen.Parameter{Name: p.Name, Type: fmt.Sprintln(p.Space, p.Access, p.Type)})
	}
	return declared, nil
}

// eachSignature gives use each launch with its arguments in the order of the kernel's parameters.
func (s *Session) eachSignature(use func(job.Step, []opencl.Parameter) error) error {
	for step := range s.Job.AllSteps() {
		if step.Kernel == "" {
			continue
		}
		kernel, err := s.kernel(step.Kernel)
		if err != nil {
			return err
		}
		parameters, known := kernel.Parameters()
		if len(step.Args) > 0 && step.Args[0].Name != "" {
			if step.Args, err = s.matchNames(step, parameters, known); err != nil {
				return fmt.Errorf("kernel %s: %w", step.Kernel, err)
			}
		}
		if known {
			if err := use(step, parameters); err != nil {
				return err
			}
		}
	}
	return nil
}

type parameterName struct{ kernel, name string }

// matchNames returns named arguments in the kernel's order, and keeps their positions for the launches.
func (s *Session) matchNames(step job.Step, parameters []opencl.Parameter, known bool) ([]job.Arg, error) {
	var names, missing []string
	for _, p := range parameters {
		names = append(names, p.Name)
	}
	if !known || slices.Contains(names, "") {
		return nil, errors.New("the runtime does not tell the names of its parameters, so give args as a list")
	}
	ordered := make([]job.Arg, len(parameters))
	for _, arg := range step.Args {
		position := slices.Index(names, arg.Name)
		if position < 0 {
			return nil, fmt.Errorf("%w%s", suggest.Unknown("parameter", arg.Name, names), placeOf(arg))
		}
		ordered[position], s.positions[parameterName{step.Kernel, arg.Name}] = arg, position
	}
	for i, arg := range ordered {
		if arg.Name == "" {
			missing = append(missing, strconv.Quote(parameters[i].String()))
		}
	}
	if missing != nil {
		return nil, fmt.Errorf("the launch gives no argument for %s", strings.Join(missing, ", "))
	}
	return ordered, nil
}

func checkArgs(args []job.Arg, parameters []opencl.Parameter) error {
	if len(args) != len(parameters) {
		var declared []string
		for _, p := range parameters {
			declared = append(declared, p.String())
		}
		return fmt.Errorf("it takes %d arguments (%s), and the launch gives %d", len(parameters),
			strings.Join(declared, ", "), len(args))
	}
	for i, arg := range args {
		if given, fits := match(arg, parameters[i]); !fits {
			return fmt.Errorf("argument %d is declared as %q, and the launch gives %s%s%s", i+1, parameters[i], given,
				placeOf(arg), castAdvice(arg, parameters[i]))
		}
	}
	return nil
}

// match describes an argument, and reports whether a parameter can take it.
func match(arg job.Arg, p opencl.Parameter) (given string, fits bool) {
	ofType := ""
	if arg.Type != nil {
		ofType = " of type " + arg.Type.Name
	}
	switch b := arg.Buffer; {
	case b != nil && b.Image != nil && p.Access == opencl.WriteOnly && !b.Written:
		return "the image " + b.Name + ", which is a read-only input", false
	case b != nil && b.Image != nil:
		renamed := !strings.Contains(p.Type, "image") || !strings.HasSuffix(p.Type, "_t")
		return "the " + b.Image.TypeName() + " " + b.Name,
			p.IsImage() && (renamed || strings.HasSuffix(p.Type, b.Image.TypeName()))
	case b != nil && p.IsImage():
		return "the buffer " + b.Name + ", which is not declared as an image", false
	case b != nil:
		return "the buffer " + b.Name + ofType,
			(p.Space == opencl.Global || p.Space == opencl.Constant) && typeFits(arg, p)
	case arg.Null:
		return "a null pointer", (p.Space == opencl.Global || p.Space == opencl.Constant) && !p.IsImage()
	case arg.Sampler != nil:
		return "a sampler", p.Type == samplerType || p.Space == opencl.Private && !p.IsImage() && builtinType(p) == nil
	case arg.Value == nil:
		return "local memory", p.Space == opencl.Local
	}
	return "a value" + ofType, p.Space == opencl.Private && !p.IsImage() && p.Type != samplerType && typeFits(arg, p)
}

func typeName(p opencl.Parameter) string { return strings.TrimRight(p.Type, "* ") }

// builtinType returns the scalar or vector that a parameter is or points to, or nil.
func builtinType(p opencl.Parameter) *element.Type {
	if t, err := element.Named(typeName(p)); err == nil && t.Name == typeName(p) {
		return t
	}
	return nil
}

// typeFits allows another signedness, a buffer that the kernel reads in wider or narrower vectors, and any
// buffer for a pointer to bytes. It must also allow a typedef, since the runtime tells only its name.
func typeFits(arg job.Arg, p opencl.Parameter) bool {
	declared := builtinType(p)
	if arg.Type == nil || declared == nil {
		return true
	}
	// A uchar4 is more likely a pixel than raw bytes, unless the buffer holds structs.
	if arg.Buffer != nil && (declared.Size == 1 || isStruct(arg) && declared.Components[0].Size == 1) {
		return true
	}
	differs := func(c element.Component) bool {
		return strings.TrimPrefix(c.Name, "u") != strings.TrimPrefix(declared.Components[0].Name, "u")
	}
	return !slices.ContainsFunc(arg.Type.Components, differs) &&
		(arg.Buffer != nil || len(arg.Type.Components) == len(declared.Components))
}

// castAdvice returns a line for a buffer that would fit a parameter but for its element type, and else "".
func castAdvice(arg job.Arg, p opencl.Parameter) string {
	untyped := arg
	untyped.Type = nil
	if _, fits := match(untyped, p); !fits || arg.Buffer == nil {
		return ""
	}
	return fmt.Sprintf("\nIf the kernel is meant to read it as another type, pass "+
		"{ sub_buffer = { of = %q, offset = 0, bytes = … } }.", arg.Buffer.Name)
}

func placeOf(arg job.Arg) string {
	if arg.Place == nil {
		return ""
	}
	return "\n" + arg.Place()
}
