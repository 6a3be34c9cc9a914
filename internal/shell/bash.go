package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// bash serves zsh too.
type bash struct{}

// pieces cuts a word where the library's rules, which are for scripts, do not fit a prompt. An argument's "=" needs
// no quotes, and "!" would recall the history even between double quotes.
var pieces = regexp.MustCompile(`[^=!]+|!`)

func (bash) quote(word string) string {
	return pieces.ReplaceAllStringFunc(word, func(piece string) string {
		if piece == "!" {
			return `\!`
		}
		// The only error is for a zero byte, which no argument can hold.
		quoted, _ := syntax.Quote(strings.ReplaceAll(piece, "\x00", "?"), syntax.LangBash)
		return quoted
	})
}

func (b bash) aroundHome(parts []string) string {
	for i, part := range parts {
		parts[i] = b.quote(part)
	}
	return strings.Join(parts, `"$HOME"/`)
}

func (b bash) assign(name, value string) string { return b.quote(name) + "=" + value }

func (bash) inherit(name string) string {
	if !syntax.ValidName(name) {
		return ""
	}
	return name + `="$` + name + `"`
}

func (bash) withVariables(settings []string, command string) string {
	return "env " + strings.Join(settings, " ") + " " + command
}
