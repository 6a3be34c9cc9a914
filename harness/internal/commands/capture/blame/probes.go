package blame

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"clsuite/internal/format/clsource"
)

// A probe is a replay on the reference that takes one of the liberties which OpenCL gives every runtime. An output
// that moves under a probe is one on which two right runtimes may differ.
type probe struct {
	name string
	// rewrite, if set, changes the source. It returns "" for a source to which the probe does not apply.
	rewrite func(source string) string
	options string
	// seed, if set, nudges the floating-point inputs.
	seed uint64
}

// orderProbes make the work-items take their turns in another order, by numbering them backward.
var orderProbes = []probe{
	{name: "groups backward", rewrite: backward(false)},
	{name: "items backward", rewrite: backward(true)},
}

var (
	otherIDs   = regexp.MustCompile(`get_\w+_linear_id|\b_*asm_*\b|__builtin_amdgcn`)
	collective = regexp.MustCompile(`sub_group|work_group_(scan|broadcast)`)
)

func backward(withinGroups bool) func(string) string {
	return func(source string) string {
		localID := "get_local_id(d)"
		if otherIDs.MatchString(source) || withinGroups && collective.MatchString(source) {
			return ""
		} else if withinGroups {
			localID = "get_local_size(d) - 1 - get_local_id(d)"
		}
		return redefine(source, map[string]string{
			"get_group_id":  "(d) (get_num_groups(d) - 1 - get_group_id(d))",
			"get_local_id":  "(d) (" + localID + ")",
			"get_global_id": "(d) (get_global_offset(d) + suite_get_group_id(d) * get_local_size(d) + suite_get_local_id(d))",
		})
	}
}

// roundingProbes returns those that round differently. The ones that need no build come first.
func roundingProbes(filtersLinearly bool) []probe {
	nudged := func(seed uint64) probe { return probe{name: "nudged inputs", seed: seed} }
	return []probe{
		nudged(1), nudged(2), nudged(3),
		{name: "no fused multiply-add", rewrite: func(source string) string {
			unfused := redefine(source, map[string]string{"mad": "(a, b, c) ((a) * (b) + (c))"})
			return "#pragma OPENCL FP_CONTRACT OFF\n" + cmp.Or(unfused, source)
		}},
		{name: "functions high", rewrite: inexactFunctions(1, filtersLinearly)},
		{name: "functions low", rewrite: inexactFunctions(-1, filtersLinearly)},
		{name: "reassociated", options: "-cl-unsafe-math-optimizations -cl-mad-enable", rewrite: func(source string) string {
			return cmp.Or(redefine(source, map[string]string{"mad": "(a, b, c) fma(a, b, c)"}), source)
		}},
		nudged(4), nudged(5), nudged(6),
	}
}

// inexactFunctions scales the results of the built-in functions that need not be correctly rounded.
func inexactFunctions(sign float64, filtersLinearly bool) func(string) string {
	const (
		// OpenCL allows most of these 4 ulp, and some 16.
		accurate = "acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt cos cosh cospi erf erfc exp exp2 exp10 " +
			"expm1 hypot log log2 log10 log1p pow pown powr rootn rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi tgamma " +
			"dot cross distance length normalize mix smoothstep degrees radians"
		// These have 8192 ulp as half_ functions, and no bound as native_ ones.
		fast = "cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt sin sqrt tan"
	)
	macros := map[string]string{}
	scale := func(prefix, names string, by float64) {
		for name := range strings.FieldsSeq(names) {
			macros[prefix+name] = fmt.Sprintf("(...) (%s(__VA_ARGS__) * %xf)", prefix+name, 1+sign*by)
		}
	}
	scale("", accurate, 0x1p-21)
	scale("native_", fast, 0x1p-13)
	scale("half_", fast, 0x1p-13)
	scale("fast_", "distance length normalize", 0x1p-13)
	if filtersLinearly {
		// GPUs filter with weights of 8 bits.
		scale("", "read_imagef", 0x1p-9)
	}
	return func(source string) string { return redefine(source, macros) }
}

// redefine turns the calls of built-in functions into those of macros, each given by its parameters and its body.
// The macros get new names, since a runtime may have its own under the old ones. It returns "" if the source names
// none of the functions.
func redefine(source string, macros map[string]string) string {
	const prefix = "suite_"
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(macros)) {
		fmt.Fprintf(&text, "#define %s%s%s\n", prefix, name, macros[name])
	}
	copied, found := 0, false
	for line := range clsource.Lines(source) {
		for _, token := range line.Tokens {
			if token.Kind == clsource.Identifier && macros[token.Text] != "" {
				text.WriteString(source[copied:token.Start] + prefix)
				copied, found = token.Start, true
			}
		}
	}
	if !found {
		return ""
	}
	return text.String() + source[copied:]
}
