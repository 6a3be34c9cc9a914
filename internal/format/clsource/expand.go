package clsource

import (
	"fmt"
	"slices"
	"strings"
)

// maxSteps bounds the work on one program, which macros can otherwise double at every level.
const maxSteps = 1 << 23

// An expansion replaces macros as section 6.10.3 of C99 says, for one combination of definitions at a time.
type expansion struct {
	*Macros
	assumed []assumption
	// places has each name's index in assumed.
	places map[string]int
	// inCondition is set for an #if, in which "defined" is an operator.
	inCondition bool
}

func (m *Macros) newExpansion() *expansion { return &expansion{Macros: m, places: map[string]int{}} }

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

func (e *expansion) expand(tokens []Token) (done []Token) {
	// The next token is the last of rest, so that putting a macro's body before the others costs only its length.
	rest := reversed(tokens)
	for len(rest) > 0 && e.steps <= maxSteps {
		first := rest[len(rest)-1]
		rest = rest[:len(rest)-1]
		e.steps++
		if e.inCondition && first.Text == "defined" {
			e.answerDefined(rest)
			continue
		}
		var d *definition
		if first.Kind == Identifier && !slices.Contains(first.hidden, first.Text) {
			d = e.assume(first.Text)
		}
		if d == nil {
			done = append(done, first)
			continue
		}
		var arguments [][]Token
		hidden := slices.Clone(first.hidden)
		if d.isFunction {
			var closing int
			if arguments, closing = e.arguments(d, rest); closing < 0 {
				done = append(done, first)
				continue
			}
			hidden = slices.DeleteFunc(hidden, func(name string) bool { return !slices.Contains(rest[closing].hidden, name) })
			rest = rest[:closing]
		}
		replaced := e.substitute(d, arguments)
		e.hide(replaced, append(hidden, d.name))
		if len(replaced) > 0 {
			replaced[0].afterSpace = first.afterSpace
		}
		slices.Reverse(replaced)
		rest = append(rest, replaced...)
	}
	return done
}

// answerDefined turns the next name of rest, which is reversed, into 1 or 0. Any brackets around it may stay.
func (e *expansion) answerDefined(rest []Token) {
	for i := len(rest) - 1; i >= max(0, len(rest)-2); i-- {
		if rest[i].Kind == Identifier {
			rest[i] = Token{Kind: Number, Text: fmt.Sprint(truth(e.assume(rest[i].Text) != nil))}
			return
		}
	}
}

func reversed(tokens []Token) []Token {
	tokens = slices.Clone(tokens)
	slices.Reverse(tokens)
	return tokens
}

// hide adds macros to the hide sets of identifiers and closing brackets. No other token's set is ever read.
func (e *expansion) hide(tokens []Token, macros []string) {
	for i := 0; i < len(tokens) && e.steps <= maxSteps; i++ {
		switch t := &tokens[i]; {
		case t.hidden == nil:
			t.hidden = macros
		case t.Kind == Identifier || t.is(")"):
			t.hidden = slices.Concat(t.hidden, macros)
			e.steps += len(t.hidden)
		}
	}
}

// arguments reads a macro call's arguments from the end of rest, which is reversed. It returns the index of the closing
// bracket, or -1 if there is no call.
func (e *expansion) arguments(d *definition, rest []Token) (arguments [][]Token, closing int) {
	start, depth := len(rest)-1, 0
	if start < 0 || !rest[start].is("(") {
		return nil, -1
	}
	for i, w := range slices.Backward(rest) {
		switch e.steps++; {
		case w.is("("):
			depth++
		case w.is(")"):
			if depth--; depth == 0 {
				return append(arguments, reversed(rest[i+1:start])), i
			}
		case w.is(",") && depth == 1 && (!d.isVariadic || len(arguments) < len(d.parameters)-1):
			arguments, start = append(arguments, reversed(rest[i+1:start])), i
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
			item = []Token{{Kind: String, Text: `"` + Spell(escaped(item)) + `"`}}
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
		switch {
		case operand == 0:
		case out[len(out)-1].is(","):
			// In GNU C, ", ## __VA_ARGS__" pastes nothing, and drops the comma before no arguments.
			if operand = 0; len(item) == 0 {
				out = out[:len(out)-1]
			}
		case len(item) > 0:
			left := &out[len(out)-1]
			// The token is a new one, and may invoke the macros that its halves came from.
			left.Text, left.End, left.hidden = left.Text+item[0].Text, item[0].End, nil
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

// escaped prepares tokens to stand inside a string literal.
func escaped(tokens []Token) []Token {
	for i, t := range tokens {
		if t.Kind == String || t.Kind == Character {
			tokens[i].Text = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(t.Text)
		}
	}
	return tokens
}
