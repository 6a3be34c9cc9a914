package reduce

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"clsuite/harness/internal/bench/specimen"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/clsource"
)

// An audit is what Oclgrind looks for in a candidate. Invalid accesses, divergent barriers and data races are always
// among that. Each of the other checks is on if the original passes it.
type audit struct {
	// warnings are those of riskyWarnings that are errors.
	warnings []string
	// uniformWrites counts it as a race if several work-items write the same value to one place.
	uniformWrites bool
	// arithmetic looks for the operations in arithmeticTraps.
	arithmetic bool
	// uninitialised turns that detector on. Without it, the outputs must not depend on how private memory starts.
	uninitialised bool
}

// riskyWarnings are those of Clang's warnings that point to undefined behaviour, or to code that only a lenient
// compiler takes. Deleting tokens brings them about all the time.
var riskyWarnings = strings.Fields(`
	uninitialized sometimes-uninitialized return-type return-stack-address unsequenced infinite-recursion
	array-bounds null-dereference division-by-zero integer-overflow literal-conversion format
	implicit-int implicit-function-declaration int-conversion incompatible-pointer-types pointer-integer-compare
	compare-distinct-pointer-types conditional-type-mismatch excess-initializers missing-declarations
	zero-length-array gnu-empty-struct gnu-conditional-omitted-operand gnu-statement-expression
	c2x-extensions c23-extensions`)

// Oclgrind lets these operations pass, though each device may give another result. Clang's sanitizer calls a handler for
// them, whose trap Oclgrind reports with the name of its "file". The sanitizer's check of signed overflow needs
// intrinsics that Oclgrind 21.10 lacks.
const (
	arithmeticOptions = " -fsanitize=integer-divide-by-zero,float-cast-overflow -fsanitize-minimal-runtime" +
		" -fsanitize-recover=integer-divide-by-zero,float-cast-overflow"
	arithmeticTraps = `#line 1 "an integer division by zero"
void __ubsan_handle_divrem_overflow_minimal(void) { __builtin_trap(); }
#line 1 "a float that is out of its integer's range"
void __ubsan_handle_float_cast_overflow_minimal(void) { __builtin_trap(); }
`
)

// imageTraps catch a write past the end of an image's row or slice, which Oclgrind lets run on into the next one.
const imageTraps = `#line 1 "a write outside an image"
#define SUITE_INSIDE(T, AT, OUTSIDE) \
  __attribute__((overloadable)) AT suite_inside(T image, AT at) { if (OUTSIDE) __builtin_trap(); return at; }
#define SUITE_IMAGES(ACCESS) \
  SUITE_INSIDE(ACCESS image1d_t, int, 0) \
  SUITE_INSIDE(ACCESS image1d_buffer_t, int, 0) \
  SUITE_INSIDE(ACCESS image2d_t, int2, (uint)at.x >= get_image_width(image)) \
  SUITE_INSIDE(ACCESS image3d_t, int4, (uint)at.x >= get_image_width(image) || (uint)at.y >= get_image_height(image))
SUITE_IMAGES(write_only)
#if __OPENCL_C_VERSION__ == 200
SUITE_IMAGES(read_write)
#endif
#define write_imagef(image, at, ...) write_imagef(image, suite_inside(image, at), __VA_ARGS__)
#define write_imagei(image, at, ...) write_imagei(image, suite_inside(image, at), __VA_ARGS__)
#define write_imageui(image, at, ...) write_imageui(image, suite_inside(image, at), __VA_ARGS__)
`

var (
	diagnosticPragma = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*pragma[ \t]+(clang|GCC)[ \t]+diagnostic.*`)
	// These flags change what a program means. The others may be a vendor's own, or silence warnings.
	meaningfulFlags = []string{"-cl-single-precision-constant", "-cl-fast-relaxed-math", "-cl-finite-math-only"}
)

// trial returns a specimen as Oclgrind gets it.
func (a audit) trial(s specimen.Specimen, limit time.Duration) measure.Trial {
	options := []string{"-cl-kernel-arg-info"}
	for _, option := range splitOptions(s.Options) {
		if clsource.Options(option) != nil || slices.Contains(meaningfulFlags, option) {
			options = append(options, option)
		}
	}
	s.Options = strings.Join(options, " ")
	prelude := "#pragma clang diagnostic ignored \"-Weverything\"\n"
	if clsource.UsesImages(s.Source) {
		prelude += imageTraps
	}
	for _, warning := range a.warnings {
		prelude += fmt.Sprintf("#pragma clang diagnostic error \"-W%s\"\n", warning)
	}
	if a.arithmetic {
		prelude, s.Options = prelude+arithmeticTraps, s.Options+arithmeticOptions
	}
	s.Source = prelude + "#line 1 \"kernels.cl\"\n" + diagnosticPragma.ReplaceAllString(s.Source, "")
	return measure.Trial{Specimen: s, Limit: limit, Env: []string{
		switchOf("OCLGRIND_UNIFORM_WRITES", a.uniformWrites),
		switchOf("OCLGRIND_UNINITIALIZED", a.uninitialised && !clsource.UsesImages(s.Source)),
	}}
}

func switchOf(variable string, on bool) string {
	if on {
		return variable + "=1"
	}
	return variable + "=0"
}

// run is the cheapest test of a candidate, and the only one that most of them get: Oclgrind builds in under 0.1 s.
func (a audit) run(ctx context.Context, l *lane, s specimen.Specimen, limit time.Duration) (measure.Observation, error) {
	return l.oclgrind.Run(ctx, a.trial(s, limit))
}

// runAgain looks for uninitialised values where the first run could not, and returns what it has found or "".
func (a audit) runAgain(
	ctx context.Context, l *lane, s specimen.Specimen, first specimen.Outcome, limit time.Duration,
) (finding string, err error) {
	trial := a.trial(s, limit)
	switch {
	case s.Kernel == "":
	case !a.uninitialised:
		trial.Options += " -ftrivial-auto-var-init=pattern"
		second, err := l.oclgrind.Run(ctx, trial)
		if err != nil || second.Status != record.Pass {
			return second.Message, err
		}
		if !(criterion{share: 1}).agree(s, first, second.Outcome) {
			return "its outputs depend on private memory that it has not initialised", nil
		}
	case clsource.UsesImages(s.Source):
		return l.oclgrind.FindUninitialised(ctx, trial)
	}
	return "", nil
}

// passes runs the whole audit, and returns what speaks against the specimen or "".
func (a audit) passes(ctx context.Context, l *lane, s specimen.Specimen) (o measure.Observation, objection string, err error) {
	if o, err = a.run(ctx, l, s, 0); err != nil || o.Status != record.Pass {
		return o, o.Message, err
	}
	objection, err = a.runAgain(ctx, l, s, o.Outcome, 0)
	return o, objection, err
}

// An objection is Oclgrind's reason for not vouching for the original.
type objection struct {
	message string
	// isFinding is set for a fault of the kernel, and not for a kernel that Oclgrind cannot run.
	isFinding bool
}

func (o objection) Error() string {
	if !o.isFinding {
		return "Oclgrind cannot run the kernel, so nothing would keep a reduction from drifting into undefined " +
			"behaviour. Without --reduce the case can still be exported.\n" + o.message
	}
	advice := ""
	if strings.Contains(strings.ToLower(o.message), "uninitiali") {
		advice = "\nIf Oclgrind is mistaken about that, set skip_uninitialised_check = true in the manifest."
	}
	return "the kernel has undefined behaviour, so the runtime may not be to blame. Mend this first:\n" + o.message + advice
}

// strictestAudit returns the strictest audit that a specimen passes. mayBeUninitialised excuses it from that detector.
func strictestAudit(
	ctx context.Context, l *lane, s specimen.Specimen, mayBeUninitialised bool,
) (a audit, o measure.Observation, err error) {
	a = audit{warnings: riskyWarnings, uniformWrites: true, arithmetic: s.Kernel != "", uninitialised: true}
	for sifted := false; ; {
		var message string
		if o, message, err = a.passes(ctx, l, s); err != nil || message == "" {
			return a, o, err
		}
		lower := strings.ToLower(message)
		// Oclgrind 21.10's detector of uninitialised values crashes on some vectors.
		brokeDown := o.Status == record.Crash || strings.Contains(message, "FATAL ERROR")
		switch {
		case !o.Built && !sifted:
			if a.warnings, err = absentWarnings(ctx, l, s, riskyWarnings); err != nil {
				return a, o, err
			}
			sifted = true
		case a.arithmetic && strings.Contains(lower, "trap instruction") && !strings.Contains(lower, "outside an image"):
			a.arithmetic = false
		case a.uniformWrites && strings.Contains(lower, "write-write data race"):
			a.uniformWrites = false
		case a.uninitialised && (brokeDown || mayBeUninitialised && strings.Contains(lower, "uninitialized")):
			a.uninitialised = false
		case a.arithmetic && (brokeDown || !o.Built):
			a.arithmetic = false
		default:
			ran := o.Status == record.Pass || o.Status == record.Wrong
			return a, o, objection{message, ran && !brokeDown}
		}
	}
}

// absentWarnings returns those of the warnings that a specimen does not give.
func absentWarnings(ctx context.Context, l *lane, s specimen.Specimen, warnings []string) ([]string, error) {
	program := specimen.Specimen{Source: s.Source, Options: s.Options}
	built, err := audit{warnings: warnings, uniformWrites: true, uninitialised: true}.run(ctx, l, program, 0)
	switch {
	case err != nil || built.Status == record.Pass:
		return warnings, err
	case len(warnings) == 1:
		return nil, nil
	}
	first, err := absentWarnings(ctx, l, s, warnings[:len(warnings)/2])
	if err != nil {
		return nil, err
	}
	second, err := absentWarnings(ctx, l, s, warnings[len(warnings)/2:])
	return slices.Concat(first, second), err
}

// covers reports whether an audit has all the checks of another.
func (a audit) covers(other audit) bool {
	lacks := func(warning string) bool { return !slices.Contains(a.warnings, warning) }
	return (a.uniformWrites || !other.uniformWrites) && (a.arithmetic || !other.arithmetic) &&
		(a.uninitialised || !other.uninitialised) && !slices.ContainsFunc(other.warnings, lacks)
}
