package reduce

import (
	"regexp"
	"strings"

	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
	"clsuite/internal/shell"
)

// Hidden stands in a report for the value of a variable that may be private.
const Hidden = "<hidden>"

var isSwitch = regexp.MustCompile(`^\d{0,3}$`)

// Assignment quotes a K=V pair for a page that will be published. Like a result, it keeps only harmless values.
func Assignment(pair string) string {
	name, value, _ := strings.Cut(pair, "=")
	if !record.IsHarmless(name) && !isSwitch.MatchString(value) {
		pair = name + "=" + Hidden
	}
	return shell.JoinForResult(pair)
}

// commandOn returns a command line that runs on a runtime.
func commandOn(side measure.Runtime, command string) string {
	var words []string
	for _, pair := range side.Variables() {
		words = append(words, Assignment(pair))
	}
	if words == nil {
		return command
	}
	return "env " + strings.Join(words, " ") + " " + command
}
