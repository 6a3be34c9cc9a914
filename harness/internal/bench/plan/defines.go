package plan

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/record"
)

var decimalFloat = regexp.MustCompile(`^-?[0-9]*[.eE][-+0-9eE]*$`)

// ParseDefines reads "K=V" pairs. A bare K means K=1, as it does for a compiler.
func ParseDefines(pairs []string) (record.Values, error) {
	defines := record.Values{}
	for _, pair := range pairs {
		name, text, found := strings.Cut(pair, "=")
		if !found {
			text = "1"
		}
		// What C would read otherwise, such as 010 or 1.5f, stays text.
		defines[name] = text
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil && record.FormatValue(whole) == text {
			defines[name] = whole
		} else if number, err := strconv.ParseFloat(text, 64); err == nil && decimalFloat.MatchString(text) {
			defines[name] = number
		}
	}
	if err := manifest.CheckValues(defines); err != nil {
		return nil, fmt.Errorf("--define: %w", err)
	}
	return defines, nil
}
