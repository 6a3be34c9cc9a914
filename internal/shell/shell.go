// Package shell quotes the commands that messages advise, so that they can be pasted into bash or zsh, or on Windows
// into PowerShell.
package shell

import (
	"runtime"
	"strings"

	"clsuite/internal/home"
)

// A dialect is the syntax of one family of shells.
type dialect interface {
	// quote writes a word that is not empty.
	quote(word string) string
	// aroundHome writes one word, with the reader's home folder between each part and the next.
	aroundHome(parts []string) string
	// assign sets a variable to a quoted value, and inherit passes on the reader's own value.
	assign(name, value string) string
	inherit(name string) string
	// withVariables puts the results of assign and inherit before a command.
	withVariables(settings []string, command string) string
}

var native = func() dialect {
	if runtime.GOOS == "windows" {
		return powerShell{}
	}
	return bash{}
}()

// Join returns the words as a command line. Bytes that cannot be printed become escapes.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = "''"; word != "" {
			quoted[i] = native.quote(word)
		}
	}
	return strings.Join(quoted, " ")
}

// JoinForResult is Join for a command that a result stores. A result hides the home folder behind ~, which a shell
// does not expand inside quotes or after "=", so this writes $HOME.
func JoinForResult(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if hidden := home.Hide(word); hidden == word || strings.Contains(word, home.Tilde) {
			quoted[i] = Join(word)
		} else {
			quoted[i] = native.aroundHome(strings.Split(hidden, home.Tilde))
		}
	}
	return strings.Join(quoted, " ")
}

// WithVariables returns a command for a result, with the K=V pairs set. A variable that may not be shown takes the
// reader's own value.
func WithVariables(pairs []string, mayShow func(name string) bool, command string) string {
	var settings []string
	for _, pair := range pairs {
		if name, value, _ := strings.Cut(pair, "="); mayShow(name) {
			settings = append(settings, native.assign(name, JoinForResult(value)))
		} else if setting := FromEnvironment(name); setting != "" {
			settings = append(settings, setting)
		}
	}
	if settings == nil {
		return command
	}
	return native.withVariables(settings, command)
}

// FromEnvironment returns the setting that passes on the reader's own value of a variable. It is "" if the shell
// needs none, or does not take the name.
func FromEnvironment(name string) string { return native.inherit(name) }

// Path quotes a path, and keeps it from being taken for a flag.
func Path(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return Join(path)
}
