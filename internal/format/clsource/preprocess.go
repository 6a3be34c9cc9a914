package clsource

import (
	"fmt"
	"slices"
)

// Preprocess returns the code that a compiler would see, as Words. It passes over each #include, so give it a program
// whose headers are written out.
func Preprocess(source string) ([]string, error) {
	p := preprocessor{macros: NewMacros("", "")}
	for line := range Lines(source) {
		if line.IsDirective() {
			p.follow(line)
		} else if !p.skipping() {
			p.read(line.Tokens)
		}
	}
	if p.flush(); p.macros.steps > maxSteps {
		return nil, fmt.Errorf("its macros are past the limit of %d steps", maxSteps)
	}
	return words(p.code), nil
}

type preprocessor struct {
	// macros has at most one definition of each name.
	macros *Macros
	open   []conditional
	// pending is the code that is not expanded yet, and depth counts its open round brackets.
	code, pending []Token
	depth         int
}

// A conditional is an open #if. It is settled once a branch has been taken, or none can be.
type conditional struct{ taking, settled bool }

func (p *preprocessor) skipping() bool { return len(p.open) > 0 && !p.open[len(p.open)-1].taking }

// read expands a statement at a time, since an expansion's cost grows with the square of its length.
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

func (p *preprocessor) flush() {
	p.code, p.pending = append(p.code, p.expand(p.pending)...), nil
}

func (p *preprocessor) expand(tokens []Token) []Token {
	return (&expansion{Macros: p.macros}).expand(tokens)
}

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
	case "define", "undef":
		if !p.skipping() {
			p.flush()
			p.macros.Follow(line)
		}
	}
}

func (p *preprocessor) holds(directive string, operands []Token) bool {
	isDefined := func(name Token) bool { return len(p.macros.possible[name.Text]) > 0 }
	switch directive {
	case "else":
		return true
	case "ifdef", "ifndef":
		return len(operands) > 0 && isDefined(operands[0]) == (directive == "ifdef")
	}
	// The name after "defined" is not expanded, and any brackets around it may stay.
	var tokens []Token
	asked := false
	for _, token := range operands {
		if token.Kind == Identifier && asked {
			token = Token{Kind: Number, Text: fmt.Sprint(truth(isDefined(token)))}
			asked = false
		} else if token.Text == "defined" {
			asked = true
			continue
		}
		tokens = append(tokens, token)
	}
	return evaluate(words(p.expand(tokens))) != 0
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
