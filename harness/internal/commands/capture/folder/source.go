package folder

import (
	"regexp"
	"slices"

	"clsuite/harness/internal/bench/typedefs"
	"clsuite/harness/internal/commands/capture/kernelcode"
	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/internal/format/clsource"
	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
)

// A source is what the preprocessed program tells of a kernel. It holds for all the kernel's launches.
type source struct {
	types typedefs.Types
	// signatures are those with the kernel's name.
	signatures []clsource.Signature
	// casts has, for each argument that points to bytes, the pointer types to which the kernel casts it.
	casts map[int][]string
	// relaxed is set if the kernel gives up the accuracy that OpenCL promises.
	relaxed bool
	// namesLinearFilter is set if the program has a sampler of its own that filters linearly.
	namesLinearFilter bool
	Traits            Traits
}

// Traits say in which ways two right runtimes may differ on a kernel.
type Traits struct {
	// Floats is set if the kernel has floating-point values, and Atomics if it has atomic operations.
	Floats, Atomics bool
	// Barriers is set if its source calls barrier.
	Barriers bool
	// SeesGroups is set if it asks for the size of its work-group, or for its place there.
	SeesGroups bool
	// Stateful is set if it uses a variable at program scope, whose value no recording holds.
	Stateful bool
}

var (
	groupFunction  = regexp.MustCompile(`^get_(local_\w+|group_id|num_groups)$`)
	floatingWord   = regexp.MustCompile(`^((convert_|as_)?(float|double|half)\d*(_\w+)?|(read|write)_image[fh]|v(load|store)a?_half\w*)$`)
	floatingNumber = regexp.MustCompile(`\.|^\d+[eE]`)
)

func readSource(preprocessed, options, kernel string, launch *spool.Launch) *source {
	code := clsource.Code(preprocessed)
	s := &source{
		types: typedefs.Parse(preprocessed), casts: map[int][]string{},
		relaxed:           relaxedOption.MatchString(options),
		namesLinearFilter: slices.ContainsFunc(code, func(t clsource.Token) bool { return t.Text == "CLK_FILTER_LINEAR" }),
	}
	if module := launch.Units[0].SPIRV; module != nil {
		s.Traits.Floats, s.Traits.Atomics = spool.FloatsAndAtomics(module)
		return s
	}
	s.signatures = slices.DeleteFunc(clsource.Signatures(clsource.Words(preprocessed)), func(other clsource.Signature) bool { return other.Name != kernel })
	s.nameArguments(launch)
	program := kernelcode.Parse(code)
	for i, a := range launch.Arguments {
		if s.pointsToBytes(a) {
			s.casts[i] = program.Casts(kernel, i)
		}
	}
	reachable := program.Reachable(kernel)
	s.relaxed = s.relaxed || calls(reachable, relaxedFunction)
	s.Traits = Traits{
		Floats:     slices.ContainsFunc(reachable, s.isFloating),
		Atomics:    clsource.UsesAtomics(kernelcode.Text(reachable)),
		Barriers:   slices.ContainsFunc(reachable, func(t clsource.Token) bool { return t.Text == "barrier" }),
		SeesGroups: calls(reachable, groupFunction),
		Stateful:   program.UsesGlobalVariable(kernel),
	}
	return s
}

func (s *source) nameArguments(launch *spool.Launch) {
	for _, signature := range s.signatures {
		launch.NameArguments(signature)
	}
}

func (s *source) isFloating(t clsource.Token) bool {
	if t.Kind == clsource.Number {
		return floatingNumber.MatchString(t.Text)
	}
	for _, named := range []*element.Type{s.types[t.Text], s.types["struct "+t.Text]} {
		if named != nil && named.Floating() {
			return true
		}
	}
	return floatingWord.MatchString(t.Text)
}

func (s *source) pointsToBytes(a *spool.Argument) bool {
	t := s.types.Named(a.Type)
	return a.IsPointer() && (kernelcode.IsBytePointer(a.Type) || t != nil && t.Size == 1)
}

// castType returns the type that a kernel gives to the bytes behind an argument, or nil. Where it casts them to
// several types, mixed is set, and the type is that of words which all of them consist of, if there is one.
func (s *source) castType(argument int) (t *element.Type, mixed bool) {
	var lanes []scalar.Type
	casts := s.casts[argument]
	for _, name := range casts {
		cast := s.types.Named(name)
		if cast == nil {
			return nil, true
		}
		if cast.Kind == element.Struct && !slices.ContainsFunc(casts, func(other string) bool { return s.types.Named(other) != cast }) {
			return cast, false
		}
		for _, c := range cast.Components {
			lanes = append(lanes, c.Type)
		}
	}
	if lanes = slices.Compact(lanes); len(lanes) == 0 {
		return nil, false
	} else if len(lanes) == 1 {
		return element.Of(lanes[0]), false
	}
	mixed = slices.ContainsFunc(lanes, func(lane scalar.Type) bool { return lane.Kind == scalar.Floating })
	size := slices.MinFunc(lanes, func(a, b scalar.Type) int { return a.Size - b.Size }).Size
	word, _ := scalar.OfDType(scalar.Type{Kind: scalar.Unsigned, Size: size}.DType())
	return element.Of(word), mixed
}
