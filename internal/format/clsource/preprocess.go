package clsource

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Build is what a device's compiler knows before it reads a program.
type Build struct {
	Options    string
	Extensions []string
	// DeviceVersion is __OPENCL_VERSION__, such as "300". By default it is the version of the language.
	DeviceVersion string
	// Headers holds the files that an #include may name.
	Headers map[string][]byte
}

// predefined returns the directives that stand for the compiler's own macros, and for -D and -U.
func (b Build) predefined() string {
	version := "120"
	defines := []string{"__ENDIAN_LITTLE__", "__IMAGE_SUPPORT__"}
	for _, v := range []string{"1_0", "1_1", "1_2", "2_0", "3_0"} {
		defines = append(defines, fmt.Sprintf("CL_VERSION_%s=%c%c0", v, v[0], v[2]))
	}
	if slices.Contains(strings.Fields(b.Options), "-cl-fast-relaxed-math") {
		defines = append(defines, "__FAST_RELAXED_MATH__")
	}
	var text strings.Builder
	for _, define := range append(defines, b.Extensions...) {
		text.WriteString(defineLine(define))
	}
	for _, option := range Options(b.Options) {
		switch option.Name {
		case "-D":
			text.WriteString(defineLine(option.Unquoted()))
		case "-U":
			text.WriteString("#undef " + option.Unquoted() + "\n")
		case "-cl-std=":
			version = strings.NewReplacer("CL", "", ".", "").Replace(option.Value) + "0"
		}
	}
	return defineLine("__OPENCL_C_VERSION__="+version) + defineLine("__OPENCL_VERSION__="+cmp.Or(b.DeviceVersion, version)) + text.String()
}

// Preprocess returns the code that a compiler would see, with its #pragma lines and no other directives. It passes
// over an #include that does not name one of the build's headers.
func Preprocess(source string, build Build) (string, error) {
	p := preprocessor{macros: NewMacros("", ""), headers: build.Headers, once: map[string]bool{}}
	p.readFile("", build.predefined())
	p.readFile("", source)
	if p.flush(); p.macros.steps > maxSteps {
		return "", fmt.Errorf("its macros and includes are past the limit of %d steps", maxSteps)
	}
	return p.code.String(), nil
}

// includeSteps is the least that a file costs, which bounds the depth of includes too.
const includeSteps = 1 << 9

type preprocessor struct {
	// macros has at most one definition of each name.
	macros *Macros
	open   []conditional
	code   strings.Builder
	// pending is the code that is not expanded yet, and depth counts its open round brackets.
	pending []Token
	depth   int

	headers map[string][]byte
	// reading names the files that are open, and once those that have had a #pragma once.
	reading []string
	once    map[string]bool
}

func (p *preprocessor) readFile(name, source string) {
	p.macros.steps += includeSteps
	p.reading = append(p.reading, name)
	for line := range Lines(source) {
		if p.macros.steps += len(line.Tokens); p.macros.steps > maxSteps {
			break
		}
		if line.IsDirective() {
			p.follow(line)
		} else if !p.skipping() {
			p.read(line.Tokens)
		}
	}
	p.reading = p.reading[:len(p.reading)-1]
}

// A conditional is an open #if. It is settled once a branch has been taken, or none can be.
type conditional struct{ taking, settled bool }

func (p *preprocessor) skipping() bool { return len(p.open) > 0 && !p.open[len(p.open)-1].taking }

// read expands a statement at a time, which keeps the tokens in memory few.
func (p *preprocessor) read(line []Token) {
	line[0].afterSpace = true
	for _, token := range line {
		switch p.pending = append(p.pending, token); {
		case token.is("("):
			p.depth++
		case token.is(")"):
			p.depth--
		case token.is(";") && p.depth <= 0:
			p.flush()
		}
	}
}

// flush writes a line. A blank parts the tokens that only an expansion has brought together, lest they read as one.
func (p *preprocessor) flush() {
	tokens := p.expand(p.pending)
	for i := 1; i < len(tokens); i++ {
		tokens[i].afterSpace = tokens[i].afterSpace || tokens[i].Start != tokens[i-1].End
	}
	if p.pending = p.pending[:0]; len(tokens) > 0 {
		p.code.WriteString(Spell(tokens) + "\n")
	}
}

func (p *preprocessor) expand(tokens []Token) []Token { return p.macros.newExpansion().expand(tokens) }

func (p *preprocessor) follow(line Line) {
	directive, operands := line.Directive()
	switch directive {
	case "if", "ifdef", "ifndef":
		p.open = append(p.open, conditional{settled: p.skipping()})
		fallthrough
	case "elif", "else":
		if len(p.open) > 0 {
			c := &p.open[len(p.open)-1]
			c.taking = !c.settled && p.holds(directive, operands)
			c.settled = c.settled || c.taking
		}
	case "endif":
		p.open = p.open[:max(0, len(p.open)-1)]
	default:
		if !p.skipping() {
			p.obey(line)
		}
	}
}

// obey carries out a directive that is no part of a conditional.
func (p *preprocessor) obey(line Line) {
	switch directive, operands := line.Directive(); {
	case directive == "define", directive == "undef":
		p.flush()
		p.macros.Follow(line)
	case directive == "include":
		if name, named := Header(operands); named && !p.once[name] {
			p.readFile(name, string(p.headers[name]))
		}
	case directive == "pragma" && Spell(operands) == "once":
		p.once[p.reading[len(p.reading)-1]] = true
	case directive == "pragma":
		p.flush()
		// The count of an unroll may be a macro, whose definition is dropped.
		if len(operands) > 0 && operands[0].Text != "OPENCL" {
			operands = append(operands[:1:1], p.expand(operands[1:])...)
		}
		p.code.WriteString("#pragma " + Spell(operands) + "\n")
	}
}

func (p *preprocessor) holds(directive string, operands []Token) bool {
	switch directive {
	case "else":
		return true
	case "ifdef", "ifndef":
		return len(operands) > 0 && (len(p.macros.possible[operands[0].Text]) > 0) == (directive == "ifdef")
	}
	e := p.macros.newExpansion()
	e.inCondition = true
	return evaluate(words(e.expand(operands))) != 0
}

var longOperators = []string{
	"<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "->",
	"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=",
}

// Words returns the spelling of each token outside directives. An operator of several characters is one word.
func Words(source string) []string { return words(Code(source)) }

func words(tokens []Token) (texts []string) {
	for _, token := range tokens {
		last := len(texts) - 1
		if token.Kind == Punctuator && !token.afterSpace && last >= 0 && slices.Contains(longOperators, texts[last]+token.Text) {
			texts[last] += token.Text
		} else {
			texts = append(texts, token.Text)
		}
	}
	return texts
}
