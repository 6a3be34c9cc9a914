package draft

import (
	"regexp"
	"slices"

	"clsuite/internal/format/clsource"
)

// preprocess returns the words that a usual OpenCL 1.2 compiler sees.
func preprocess(program string) ([]string, error) {
	code, err := clsource.Preprocess(program, clsource.Build{Extensions: []string{"cl_khr_fp64"}})
	return clsource.Words(code), err
}

var (
	macroName    = regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`)
	builtinMacro = regexp.MustCompile(`^(CLK?_|FLT_|DBL_|HALF_|FP_|ATOMIC_|M_(E|LOG|LN|PI|1_|2_|SQRT)|` +
		`[SU]?(CHAR|SHRT|INT|LONG)_(MIN|MAX|BIT)$|(MAXFLOAT|HUGE_VALF?|INFINITY|NAN|NULL)$)`)
	// notAType are the words that may stand before a name without declaring it.
	notAType = regexp.MustCompile(`^(return|case|else|do|sizeof|_*(global|local|constant|private|const|volatile|static|inline)|typedef)$`)
)

// undefinedMacros returns the names in capitals that the code uses and never declares. A host program would have
// given them with -D.
func undefinedMacros(code []string) (names []string) {
	declared := map[string]bool{}
	for i, word := range code {
		if word == "enum" {
			rest := code[i+1:]
			if len(rest) > 0 && rest[0] != "{" {
				rest = rest[1:]
			}
			for _, constant := range clsource.Split(clsource.Inside(rest), ",") {
				declared[constant[0]] = true
			}
		}
		if !macroName.MatchString(word) || builtinMacro.MatchString(word) || i == 0 || i == len(code)-1 {
			continue
		}
		declared[word] = declared[word] || declares(code[:i], code[i+1])
		if !slices.Contains(names, word) {
			names = append(names, word)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return declared[name] })
}

// declares reports whether a name between some code and the next word is a variable, a field, a function or a type.
func declares(before []string, next string) bool {
	last := before[len(before)-1]
	isPointer := last == "*" && slices.ContainsFunc(before[max(0, len(before)-5):], notAType.MatchString) &&
		len(before) > 1 && (next == "," || next == ")")
	return identifier.MatchString(last) && !notAType.MatchString(last) || isPointer ||
		last == "." || last == "->" || last == "}" && next == ";" || slices.Contains([]string{"=", "[", ".", "->", "("}, next)
}
