package record

import (
	"regexp"
	"slices"
	"strings"

	"clsuite/internal/home"
	"clsuite/internal/shell"
)

// ReproducerAdvice begins the last line of a failure's message. A command follows it.
const ReproducerAdvice = "\nFor a reproducer: "

var shellWord = regexp.MustCompile(`(?:'[^']*'|\\.|[^\s'])+`)

// concealAdvice converts an older result, whose export command spells out the variables' values and the home folder.
// Reports quote that advice.
func (r *Result) concealAdvice() {
	conceal := func(quoted string) string {
		// Those files quote a word as a whole, or not at all.
		word := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(quoted, "'"), "'"), `'\''`, "'")
		switch name, _, _ := strings.Cut(word, "="); {
		case slices.Contains(r.Settings.Env, word) && !IsHarmless(name):
			return shell.FromEnvironment(name)
		case home.Hide(word) != word:
			return shell.JoinForResult(word)
		}
		return quoted
	}
	for _, c := range r.Cases {
		if failure, command, found := strings.Cut(c.Message, ReproducerAdvice); found {
			c.Message = failure + ReproducerAdvice + shellWord.ReplaceAllStringFunc(command, conceal)
		}
	}
}
