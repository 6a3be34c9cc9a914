package clsource

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

// Macros finds the headers that an #include of a macro may name.
//
// Only the device's compiler knows which branches of an #if are taken. So Macros keeps every definition
// that may be in force, and gives each header the condition under which it is the one. A condition tells
// definitions apart by their marks: a mark is a second macro, which holds a number for the definition and is
// set wherever the definition is made.
type Macros struct {
	possible map[string][]*definition
	// branches holds how many definitions had been made when each open branch of an #if began.
	branches []int
	count    int
	tested   map[string]bool
	// steps counts the work of all expansions.
	steps int
}

type definition struct {
	name       string
	isFunction bool
	parameters []string
	// isVariadic is set if the last parameter takes all further arguments.
	isVariadic bool
	body       []Token
	// number is the value of its mark, and order its place among all definitions.
	number uint32
	order  int
}

const markPrefix = "SUITE_DEFINITION_OF_"

// NewMacros starts with the definitions that a program may get from outside: -D in its build options,
// and #define lines that are put before it. None of those replaces another.
func NewMacros(buildOptions, defines string) *Macros {
	m := &Macros{possible: map[string][]*definition{}, branches: []int{0}, tested: map[string]bool{}}
	for _, d := range outsideDefinitions(buildOptions, defines) {
		m.add(d)
	}
	return m
}

// OutsideMarks returns the lines that a program needs before it, so that its conditions can tell the
// definitions that it really gets from outside. For most programs that is "".
func OutsideMarks(program, buildOptions, defines string) string {
	if !strings.Contains(program, markPrefix) {
		return ""
	}
	var marks strings.Builder
	for _, d := range outsideDefinitions(buildOptions, defines) {
		marks.WriteString(d.mark())
	}
	return marks.String()
}

func outsideDefinitions(buildOptions, defines string) (all []*definition) {
	for _, option := range Options(buildOptions) {
		if option.Name != "-D" {
			continue
		}
		// Some runtimes take the quotes off a value, and others leave them. Both readings share a mark.
		for _, reading := range slices.Compact([]string{option.Value, option.Unquoted()}) {
			for _, d := range definitionsIn(defineLine(reading)) {
				d.number = number(option.Value)
				all = append(all, d)
			}
		}
	}
	return append(all, definitionsIn(defines)...)
}

// defineLine returns the directive for the value of a -D.
func defineLine(define string) string {
	name, value, hasValue := strings.Cut(define, "=")
	if !hasValue {
		value = "1"
	}
	return "#define " + name + " " + value + "\n"
}

func definitionsIn(source string) (all []*definition) {
	for line := range Lines(source) {
		if d := definitionOf(line); d != nil {
			all = append(all, d)
		}
	}
	return all
}

// definitionOf returns nil if a line is no #define.
func definitionOf(line Line) *definition {
	directive, operands := line.Directive()
	if directive != "define" || len(operands) == 0 || operands[0].Kind != Identifier {
		return nil
	}
	d := &definition{name: operands[0].Text, body: operands[1:], number: number(Spell(operands))}
	if d.isFunction = len(d.body) > 0 && d.body[0].is("(") && !d.body[0].afterSpace; !d.isFunction {
		return d
	}
	closing := slices.IndexFunc(d.body, func(t Token) bool { return t.is(")") })
	if closing < 0 {
		return nil
	}
	for i, token := range d.body[1:closing] {
		switch d.isVariadic = token.is("..."); {
		case token.Kind == Identifier:
			d.parameters = append(d.parameters, token.Text)
		case d.isVariadic && d.body[i].Kind != Identifier:
			d.parameters = append(d.parameters, "__VA_ARGS__")
		}
	}
	d.body = d.body[closing+1:]
	return d
}

// number is never 0, which is what an #if takes a missing mark for.
func number(spelling string) uint32 { return crc32.ChecksumIEEE([]byte(spelling))>>1 | 1 }

func (d *definition) mark() string {
	return fmt.Sprintf("#undef %s%s\n#define %[1]s%[2]s %d\n", markPrefix, d.name, d.number)
}

func (m *Macros) add(d *definition) {
	// A header with a guard repeats its definitions each time that it is included.
	isSame := func(other *definition) bool { return other.number == d.number && Spell(other.body) == Spell(d.body) }
	if m.steps += len(m.possible[d.name]); m.steps > maxSteps || slices.ContainsFunc(m.possible[d.name], isSame) {
		return
	}
	d.order, m.count = m.count, m.count+1
	m.possible[d.name] = append(m.possible[d.name], d)
}

// Follow takes note of a line. It must be given the program's lines in order, with those of its headers.
func (m *Macros) Follow(line Line) {
	directive, operands := line.Directive()
	last := len(m.branches) - 1
	switch directive {
	case "if", "ifdef", "ifndef":
		m.branches = append(m.branches, m.count)
	case "elif", "else":
		m.branches[last] = m.count
	case "endif":
		m.branches = m.branches[:max(last, 1)]
	case "define", "undef":
		if len(operands) == 0 {
			return
		}
		// This line replaces the definitions from the same branch, because it runs whenever they do.
		name, kept := operands[0].Text, m.possible[operands[0].Text]
		for len(kept) > 0 && kept[len(kept)-1].order >= m.branches[last] {
			kept = kept[:len(kept)-1]
		}
		m.possible[name] = kept
		if d := definitionOf(line); d != nil {
			m.add(d)
		}
	}
}

// InBranch calls follow, which follows lines that the compiler may skip as a whole.
func (m *Macros) InBranch(follow func() error) error {
	outer := m.branches
	m.branches = []int{m.count}
	defer func() { m.branches = outer }()
	return follow()
}

// Mark returns the lines that must follow a #define that some condition tests, and else "".
// Ask once the whole program has been followed.
func (m *Macros) Mark(line Line) string {
	if _, operands := line.Directive(); len(operands) == 0 || !m.tested[operands[0].Text] {
		return ""
	}
	if d := definitionOf(line); d != nil {
		return d.mark()
	}
	return ""
}

// A Choice is a header that an #include may name.
type Choice[File comparable] struct {
	File File
	// Condition is an expression for an #if, which holds when the #include names this header.
	Condition string
}

const maxCombinations = 4096

// Choices returns the headers that an #include's operands may expand to, among those that find has.
func Choices[File comparable](m *Macros, operands []Token, find func(string) (File, bool)) ([]Choice[File], error) {
	var choices []Choice[File]
	e := m.newExpansion()
	for tried, more := 0, true; more; more = e.nextCombination() {
		tokens := e.expand(operands)
		if tried++; tried > maxCombinations || e.steps > maxSteps {
			return nil, fmt.Errorf("the macros of this #include are past the limit of %d combinations or %d steps",
				maxCombinations, maxSteps)
		}
		name, isHeader := unbracket(Spell(tokens))
		if !isHeader {
			continue
		}
		file, found := find(name)
		if !found {
			continue
		}
		if at := slices.IndexFunc(choices, func(c Choice[File]) bool { return c.File == file }); at >= 0 {
			choices[at].Condition += " || " + e.condition()
		} else {
			choices = append(choices, Choice[File]{file, e.condition()})
		}
	}
	return choices, nil
}

// An assumption is that a name has one of its possible definitions or, past the last of them, none.
type assumption struct {
	name  string
	index int
}

// assume returns a name's definition in the present combination, or nil.
func (e *expansion) assume(name string) *definition {
	at, isAssumed := e.places[name]
	if !isAssumed {
		at, e.assumed = len(e.assumed), append(e.assumed, assumption{name: name})
		e.places[name] = at
	}
	if possible := e.possible[name]; e.assumed[at].index < len(possible) {
		return possible[e.assumed[at].index]
	}
	return nil
}

// nextCombination changes the latest assumption that has an alternative left, and drops those after it.
func (e *expansion) nextCombination() bool {
	for last := len(e.assumed) - 1; last >= 0; last-- {
		if a := &e.assumed[last]; a.index < len(e.possible[a.name]) {
			a.index++
			e.assumed = e.assumed[:last+1]
			return true
		}
		delete(e.places, e.assumed[last].name)
	}
	return false
}

func (e *expansion) condition() string {
	terms := []string{"1"}
	for _, a := range e.assumed {
		if d := e.assume(a.name); d != nil {
			e.tested[a.name] = true
			terms = append(terms, fmt.Sprintf("defined(%s) && %s%[1]s == %[3]d", a.name, markPrefix, d.number))
		} else {
			terms = append(terms, "!defined("+a.name+")")
		}
	}
	return "(" + strings.Join(terms[min(1, len(terms)-1):], " && ") + ")"
}
