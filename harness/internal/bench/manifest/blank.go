package manifest

import (
	"fmt"
	"regexp"
	"strings"

	"clsuite/internal/format/tomlfile"
)

// Blank is the value that a draft has wherever its author must give one.
const Blank = "FILL IN"

var blankLine = regexp.MustCompile(`^\s*([^#]*"` + Blank + `".*)`)

// checkFilledIn refuses a draft, and quotes the lines that are left to fill in.
func checkFilledIn(file tomlfile.File) error {
	if !strings.Contains(file.Text, Blank) {
		return nil
	}
	var left strings.Builder
	for i, line := range strings.Split(file.Text, "\n") {
		if match := blankLine.FindStringSubmatch(line); match != nil {
			fmt.Fprintf(&left, "\n  line %d: %.200s", i+1, strings.TrimSpace(match[1]))
		}
	}
	if left.Len() == 0 {
		return nil
	}
	return file.Errorf(nil, "this draft cannot be checked until you replace each %q:%s", Blank, &left)
}
