package draft

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"clsuite/internal/format/clsource"
)

// A usage is what a kernel's body suggests of its arguments. It looks for the usual idioms and is no parser: a wrong
// guess makes the check fail, and cannot make it pass.
type usage struct {
	// words are the body's, with each call such as get_global_id(0) as one word.
	words []string
	// sizes are the names that may be a size: the integer parameters, and the macros that nothing defines.
	sizes []string
	// values holds what is first assigned to each variable.
	values map[string][]string
	// bounds holds the size that an index stays below, and guarded the indices that the kernel compares with it.
	bounds  map[string]string
	guarded map[string]bool
}

var (
	identifier  = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	idFunction  = regexp.MustCompile(`^get_(global|group|local)_id$`)
	integerType = regexp.MustCompile(`^(u?(int|long|short)|size_t|unsigned)$`)
	assignment  = regexp.MustCompile(`^(\+\+|--|([-+*/%&|^]|<<|>>)=)$`)
	store       = regexp.MustCompile(`^(vstore|write_image)`)
	load        = regexp.MustCompile(`^(vload|read_image)`)
)

func id(scope string, dimension int) string {
	return "get_" + scope + "_id(" + "012"[dimension:dimension+1] + ")"
}

func readUsage(k kernel, undefined []string) *usage {
	u := &usage{sizes: slices.Clone(undefined), values: map[string][]string{}, bounds: map[string]string{}, guarded: map[string]bool{}}
	for _, p := range k.parameters {
		if p.isInteger() {
			u.sizes = append(u.sizes, p.name)
		}
	}
	for i, rest := 0, k.body; i < len(rest); i++ {
		switch {
		case i+3 < len(rest) && idFunction.MatchString(rest[i]):
			u.words, i = append(u.words, strings.Join(rest[i:i+4], "")), i+3
		case i+2 < len(rest) && rest[i] == "(" && integerType.MatchString(rest[i+1]) && rest[i+2] == ")":
			i += 2
		default:
			u.words = append(u.words, rest[i])
		}
	}
	for i, word := range u.words {
		if u.at(i+1) == "=" && u.values[word] == nil {
			u.values[word] = u.expressionAt(i + 2)
		}
	}
	for i, word := range u.words {
		switch index, size := u.at(i-1), u.at(i+1); word {
		case ">", "<=":
			index, size = size, index
			fallthrough
		case "<", ">=":
			isProduct := u.at(i-2) == "*" || u.at(i+2) == "*"
			if index = u.origin(index); slices.Contains(u.sizes, size) && !isProduct && !u.guarded[index] {
				u.bounds[index], u.guarded[index] = size, true
			}
		}
	}
	return u
}

func (u *usage) at(i int) string {
	if i < 0 || i >= len(u.words) {
		return ""
	}
	return u.words[i]
}

func (u *usage) has(word string) bool { return slices.Contains(u.words, word) }

// expressionAt returns the words from i up to the end of their expression.
func (u *usage) expressionAt(i int) []string {
	end := i
	for end < len(u.words) && !slices.Contains([]string{";", ",", ")", "]", "}"}, u.words[end]) {
		end += clsource.Closing(u.words[end:]) + 1
	}
	return u.words[i:min(end, len(u.words))]
}

// origin returns the id that a variable holds, or else the word itself.
func (u *usage) origin(word string) string {
	if value := u.values[word]; len(value) == 1 && strings.HasSuffix(value[0], ")") {
		return value[0]
	}
	return word
}

// access reports whether the kernel may read a buffer, and whether it may write it.
func (u *usage) access(p parameter) (reads, writes bool) {
	if p.isReadOnly || p.isWriteOnly {
		return p.isReadOnly, p.isWriteOnly
	}
	for i, word := range u.words {
		if word != p.name || u.at(i-1) == "." || u.at(i-1) == "->" {
			continue
		}
		next := i + 1
		for u.at(next) == "[" || u.at(next) == "." || u.at(next) == "->" {
			next += max(clsource.Closing(u.words[next:]), 1) + 1
		}
		isElement := next > i+1 || u.at(i-1) == "*"
		switch callee := u.callee(i); {
		case isElement && u.at(next) == "=", !isElement && store.MatchString(callee):
			writes = true
		case isElement && u.at(i-1) != "&" && !assignment.MatchString(u.at(next)) && u.at(i-1) != "++" && u.at(i-1) != "--",
			!isElement && load.MatchString(callee):
			reads = true
		case !strings.HasPrefix(callee, "get_image_"):
			reads, writes = true, true
		}
	}
	return reads, writes
}

// callee returns the function in whose arguments word i stands, or "".
func (u *usage) callee(i int) string {
	for depth := 0; i > 0 && u.words[i] != ";"; i-- {
		switch u.words[i] {
		case ")":
			depth++
		case "(":
			if depth--; depth < 0 {
				return u.words[i-1]
			}
		}
	}
	return ""
}

// indices returns how a buffer is indexed: {"i"} for x[i], {"row", "width"} for x[row * width + column] and for
// x + row * width, or nil.
func (u *usage) indices(buffer string) (best []string) {
	for i, word := range u.words {
		if word == buffer && slices.Contains([]string{"[", "+", "+="}, u.at(i+1)) {
			if found := u.readIndex(u.expressionAt(i+2), true); len(found) > len(best) {
				best = found
			}
		}
	}
	return best
}

func (u *usage) readIndex(words []string, followVariable bool) []string {
	if len(words) == 1 {
		if value := u.values[words[0]]; followVariable && len(value) > 1 && u.bounds[words[0]] == "" {
			return u.readIndex(value, false)
		}
		return []string{u.origin(words[0])}
	}
	terms := clsource.Split(words, "+")
	for i, term := range terms {
		factors := clsource.Split(term, "*")
		at := slices.IndexFunc(factors, func(f []string) bool { return len(f) == 1 && slices.Contains(u.sizes, f[0]) })
		if len(factors) != 2 || at < 0 {
			continue
		}
		row, width := strings.Join(factors[1-at], " "), factors[at][0]
		if len(terms) == 2 && len(terms[1-i]) == 1 {
			column := u.origin(terms[1-i][0])
			u.bounds[column] = cmp.Or(u.bounds[column], width)
		}
		return []string{u.origin(row), width}
	}
	return nil
}

// dimensions returns how many the kernel's range has.
func (u *usage) dimensions() int {
	for d := 2; d > 0; d-- {
		if u.has(id("global", d)) || u.has(id("group", d)) || u.has(id("local", d)) {
			return d + 1
		}
	}
	return 1
}

// worksInGroups reports whether the kernel depends on how work-items are grouped.
func (u *usage) worksInGroups() bool {
	return slices.ContainsFunc(u.words, func(word string) bool {
		return strings.HasPrefix(word, "get_local_") || strings.HasPrefix(word, "get_group_id") || word == "barrier"
	})
}

// localArray returns the lengths of the first array in local memory, which is often as large as a work-group.
// One with a halo or with padding is not.
func (u *usage) localArray() (lengths []string) {
	for i, word := range u.words {
		if word != "local" && word != "__local" {
			continue
		}
		declaration := u.expressionAt(i)
		open := slices.Index(declaration, "[")
		if open < 0 || slices.Contains(declaration, "=") {
			continue
		}
		for rest := declaration[open:]; len(rest) > 0 && rest[0] == "["; rest = rest[min(clsource.Closing(rest)+1, len(rest)):] {
			if lengths = append(lengths, expression(clsource.Inside(rest))); slices.Contains(clsource.Inside(rest), "+") {
				return []string{unknown}
			}
		}
		break
	}
	return lengths
}
