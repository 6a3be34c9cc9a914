package reduce

import (
	"os"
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

// commandOn returns a command line that runs on a runtime, in any folder.
func commandOn(side measure.Runtime, command string) string {
	var words []string
	here, _ := os.Getwd()
	for _, pair := range side.Variables() {
		name, value, _ := strings.Cut(pair, "=")
		words = append(words, Assignment(name+"="+measure.WithAbsolutePaths(name, value, here)))
	}
	if words == nil {
		return command
	}
	return "env " + strings.Join(words, " ") + " " + command
}
