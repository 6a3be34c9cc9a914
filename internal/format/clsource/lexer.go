// Package clsource reads OpenCL C as its preprocessor does: it knows comments, string and character
// literals, line continuations and every kind of line end. It does not know trigraphs or digraphs.
package clsource

import (
	"iter"
	"strings"
)

// A Kind is a class of tokens.
type Kind int

// The kinds. An operator of several characters is several punctuators, except for ## and the ellipsis.
const (
	Identifier Kind = iota + 1
	Number
	String
	Character
	// HeaderName is the "file" or <file> of an #include, in which a backslash escapes nothing.
	HeaderName
	Punctuator
)

// A Token is one word or sign of a source.
type Token struct {
	Kind Kind
	// Text is its spelling, without line continuations.
	Text string
	// Start and End are its offsets in the source.
	Start, End int
	// afterSpace is set if a blank or a comment comes before it.
	afterSpace bool
	// hidden is its hide set in an expansion: the macros that it came from, which it does not invoke again.
	hidden []string
}

func (t Token) is(punctuator string) bool { return t.Kind == Punctuator && t.Text == punctuator }

// A Line is a logical line: a continuation or a block comment joins several of the source's into one.
type Line struct {
	// Tokens is never empty.
	Tokens []Token
	// End is the offset of its line end, or the length of the source.
	End int
}

// IsDirective reports whether the line is for the preprocessor.
func (l Line) IsDirective() bool { return l.Tokens[0].is("#") }

// Directive returns the name of the line's directive, such as "include", and the tokens after it.
// The name is "" for a line of code.
func (l Line) Directive() (name string, operands []Token) {
	if !l.IsDirective() || len(l.Tokens) < 2 {
		return "", nil
	}
	return l.Tokens[1].Text, l.Tokens[2:]
}

// Lines returns the lines that hold more than blanks and comments. It accepts any source.
func Lines(source string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		l := lexer{source: source, at: len(source) - len(strings.TrimPrefix(source, "\ufeff"))}
		for ; l.at < len(source); l.at++ {
			if line := l.line(); line.Tokens != nil && !yield(line) {
				return
			}
		}
	}
}

// Directives returns the lines that are for the preprocessor.
func Directives(source string) (lines []Line) {
	for line := range Lines(source) {
		if line.IsDirective() {
			lines = append(lines, line)
		}
	}
	return lines
}

// Code returns the tokens outside directives.
func Code(source string) (tokens []Token) {
	for line := range Lines(source) {
		if !line.IsDirective() {
			tokens = append(tokens, line.Tokens...)
		}
	}
	return tokens
}

const end = -1

type lexer struct {
	source string
	at     int
}

// line reads up to the next line end that is outside a comment.
func (l *lexer) line() (line Line) {
	for {
		afterSpace := l.skipSpace()
		if isLineEnd(l.peek()) {
			line.End = l.at
			return line
		}
		start, wantsHeader := l.at, false
		if len(line.Tokens) == 2 {
			name, _ := line.Directive()
			wantsHeader = name == "include"
		}
		kind := l.token(wantsHeader)
		text := withoutContinuations(l.source[start:l.at])
		line.Tokens = append(line.Tokens, Token{Kind: kind, Text: text, Start: start, End: l.at, afterSpace: afterSpace})
	}
}

func (l *lexer) skipSpace() (skipped bool) {
	for ; ; skipped = true {
		switch c := l.peek(); {
		case c == ' ' || c == '\t' || c == '\f' || c == '\v':
			l.at++
		case c == '/' && l.accept("//"):
			for !isLineEnd(l.peek()) {
				l.at++
			}
		case c == '/' && l.accept("/*"):
			for !l.accept("*/") && l.peek() != end {
				l.at++
			}
		default:
			return skipped
		}
	}
}

func (l *lexer) token(wantsHeader bool) Kind {
	first := l.peek()
	if first == '#' && l.accept("##") || first == '.' && l.accept("...") {
		return Punctuator
	}
	l.at++
	switch {
	case wantsHeader && first == '<':
		l.skipQuoted('>', false)
		return HeaderName
	case wantsHeader && first == '"':
		l.skipQuoted('"', false)
		return HeaderName
	case first == '"':
		l.skipQuoted('"', true)
		return String
	case first == '\'':
		l.skipQuoted('\'', true)
		return Character
	case isDigit(first) || first == '.' && isDigit(l.peek()):
		l.skipNumber()
		return Number
	case isWordByte(first):
		for isWordByte(l.peek()) {
			l.at++
		}
		return Identifier
	}
	return Punctuator
}

// skipQuoted ends a literal that is not closed at the line's end, as compilers do in a branch that they skip.
func (l *lexer) skipQuoted(closing int, hasEscapes bool) {
	for c := l.peek(); !isLineEnd(c); c = l.peek() {
		if l.at++; c == closing {
			return
		}
		if c == '\\' && hasEscapes && !isLineEnd(l.peek()) {
			l.at++
		}
	}
}

func (l *lexer) skipNumber() {
	for afterExponent := false; ; l.at++ {
		c := l.peek()
		if isSign := afterExponent && (c == '+' || c == '-'); !isSign && !isWordByte(c) && c != '.' {
			return
		}
		afterExponent = c == 'e' || c == 'E' || c == 'p' || c == 'P'
	}
}

// peek moves past line continuations, and returns the byte that follows, or end.
func (l *lexer) peek() int {
	for l.at < len(l.source) {
		length := continuation(l.source[l.at:])
		if length == 0 {
			return int(l.source[l.at])
		}
		l.at += length
	}
	return end
}

// accept moves past a text if it comes next.
func (l *lexer) accept(text string) bool {
	ahead := *l
	for i := range len(text) {
		if ahead.peek() != int(text[i]) {
			return false
		}
		ahead.at++
	}
	*l = ahead
	return true
}

// continuation returns the length of the line continuation that starts a text, or 0. Clang and GCC allow blanks between
// the backslash and the line end.
func continuation(text string) int {
	if text[0] != '\\' {
		return 0
	}
	rest := strings.TrimLeft(text[1:], " \t")
	for _, lineEnd := range []string{"\r\n", "\n", "\r"} {
		if strings.HasPrefix(rest, lineEnd) {
			return len(text) - len(rest) + len(lineEnd)
		}
	}
	return 0
}

func withoutContinuations(text string) string {
	if !strings.ContainsAny(text, "\r\n") {
		return text
	}
	var joined []byte
	for l := (lexer{source: text}); l.peek() != end; l.at++ {
		joined = append(joined, text[l.at])
	}
	return string(joined)
}

func isLineEnd(c int) bool { return c == '\n' || c == '\r' || c == end }

func isDigit(c int) bool { return '0' <= c && c <= '9' }

func isWordByte(c int) bool {
	return isDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '$' || c >= 0x80
}

// Header returns the file that an #include's operands name outright. It reports false if macros must be
// expanded first.
func Header(operands []Token) (name string, named bool) {
	if len(operands) == 0 || operands[0].Kind != HeaderName {
		return "", false
	}
	return unbracket(operands[0].Text)
}

// unbracket takes the quotes or angle brackets off a header's name.
func unbracket(text string) (name string, ok bool) {
	if len(text) < 3 {
		return "", false
	}
	ends := text[:1] + text[len(text)-1:]
	return text[1 : len(text)-1], ends == `""` || ends == "<>"
}
