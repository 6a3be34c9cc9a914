package shell

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// powerShell uses double quotes, so that cmd.exe reads an ordinary path alike.
type powerShell struct{}

// plainWord leaves out words with one leading dash, which PowerShell would split at a dot or a colon.
var plainWord = regexp.MustCompile(`^(--|[\w./\\])[\w./\\:=+-]*$`)

func (powerShell) quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return `"` + escapeInQuotes(word) + `"`
}

func (powerShell) aroundHome(parts []string) string {
	for i, part := range parts {
		parts[i] = escapeInQuotes(part)
	}
	return `"` + strings.Join(parts, `$HOME\`) + `"`
}

func (powerShell) assign(name, value string) string {
	// After "=", a bare word would be run as a command.
	if plainWord.MatchString(value) {
		value = `"` + value + `"`
	}
	return "${env:" + strings.NewReplacer("`", "``", "{", "`{", "}", "`}").Replace(name) + "}=" + value + ";"
}

func (powerShell) inherit(string) string { return "" }

func (powerShell) withVariables(settings []string, command string) string {
	return strings.Join(settings, " ") + " " + command
}

func escapeInQuotes(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsControl(r):
			fmt.Fprintf(&escaped, "$([char]%d)", r)
		// PowerShell takes typographic quotes for plain ones.
		case strings.ContainsRune("`$\"“”„", r):
			escaped.WriteString("`" + string(r))
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
