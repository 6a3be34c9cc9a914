package clsource

import (
	"slices"
	"strings"
)

const (
	variadic = "__VA_ARGS__"
	// maxSteps bounds the work on one program, which macros can otherwise double at every level.
	maxSteps = 1 << 23
)

// An expansion replaces macros as section 6.10.3 of C99 says, for one combination of definitions at a time.
type expansion struct {
	*Macros
	assumed []assumption
}

// Spell joins tokens, with one blank wherever the source had any, or a comment.
func Spell(tokens []Token) string {
	var text strings.Builder
	for i, token := range tokens {
		if i > 0 && token.afterSpace {
			text.WriteByte(' ')
		}
		text.WriteString(token.Text)
	}
	return text.String()
}

func (e *expansion) expand(rest []Token) (done []Token) {
	for len(rest) > 0 && e.steps <= maxSteps {
		first := rest[0]
		rest = rest[1:]
		e.steps++
		var d *definition
		if first.Kind == Identifier && !slices.Contains(first.hidden, first.Text) {
			d = e.assume(first.Text)
		}
		if d == nil {
			done = append(done, first)
			continue
		}
		var arguments [][]Token
		hidden := first.hidden
		if d.isFunction {
			var closing int
			e.steps += len(rest)
			if arguments, closing = d.arguments(rest); closing < 0 {
				done = append(done, first)
				continue
			}
			hidden = slices.DeleteFunc(slices.Clone(hidden), func(name string) bool {
				return !slices.Contains(rest[closing].hidden, name)
			})
			rest = rest[closing+1:]
		}
		replaced := e.substitute(d, arguments)
		for i := 0; i < len(replaced) && e.steps <= maxSteps; i++ {
			replaced[i].hidden = slices.Concat(replaced[i].hidden, hidden, []string{d.name})
			e.steps += len(replaced[i].hidden)
		}
		if len(replaced) > 0 {
			replaced[0].afterSpace = first.afterSpace
		}
		rest = append(replaced, rest...)
		e.steps += len(rest)
	}
	return done
}

// arguments reads a macro call's arguments, and returns the index of its closing bracket, or -1 if tokens do not start
// with a call.
func (d *definition) arguments(tokens []Token) (arguments [][]Token, closing int) {
	if len(tokens) == 0 || !tokens[0].is("(") {
		return nil, -1
	}
	start, depth := 1, 0
	for i, w := range tokens {
		switch {
		case w.is("("):
			depth++
		case w.is(")"):
			if depth--; depth == 0 {
				return append(arguments, tokens[start:i]), i
			}
		case w.is(",") && depth == 1 && slices.Index(d.parameters, variadic) != len(arguments):
			arguments, start = append(arguments, tokens[start:i]), i+1
		}
	}
	return nil, -1
}

// substitute returns a macro's body with the arguments put in, and with # and ## applied.
func (e *expansion) substitute(d *definition, arguments [][]Token) (out []Token) {
	// operand is how many tokens the previous item of the body gave, which a ## may paste onto.
	operand, pastes := 0, false
	for i := 0; i < len(d.body) && e.steps <= maxSteps; i++ {
		token := d.body[i]
		if token.is("##") {
			pastes = true
			continue
		}
		item, isParameter := d.argument(token, arguments)
		switch hasNext := i+1 < len(d.body); {
		case token.is("#") && d.isFunction && hasNext:
			i++
			item, _ = d.argument(d.body[i], arguments)
			item = []Token{{Kind: String, Text: `"` + Spell(item) + `"`}}
		case !isParameter:
			item = []Token{token}
		case !pastes && (!hasNext || !d.body[i+1].is("##")):
			item = e.expand(item)
		}
		if len(item) > 0 {
			item[0].afterSpace = token.afterSpace
			e.steps += len(item) + len(item[0].Text)
		}
		if !pastes {
			operand = 0
		}
		if operand > 0 && len(item) > 0 {
			left := &out[len(out)-1]
			left.Text += item[0].Text
			e.steps += len(left.Text)
			item = item[1:]
		}
		out, operand, pastes = append(out, item...), operand+len(item), false
	}
	return out
}

// argument returns a copy of what a call gives for a token, if that is a parameter.
func (d *definition) argument(token Token, arguments [][]Token) (argument []Token, isParameter bool) {
	at := slices.Index(d.parameters, token.Text)
	if at < 0 || at >= len(arguments) {
		return nil, at >= 0
	}
	return slices.Clone(arguments[at]), true
}
