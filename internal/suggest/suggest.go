// Package suggest answers a mistyped name with the nearest valid one.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	mostListed  = 24
	longestName = 100
)

// Nearest returns the valid name that is fewest edits from name, or "" if there are none.
func Nearest(name string, valid []string) string {
	if len(valid) == 0 {
		return ""
	}
	name = strings.ToLower(name[:min(len(name), longestName)])
	distance := func(v string) int { return levenshtein.ComputeDistance(name, strings.ToLower(v)) }
	return slices.MinFunc(slices.Sorted(slices.Values(valid)), func(a, b string) int { return distance(a) - distance(b) })
}

// Unknown returns the error for a name, of a kind such as "variant", that is not among valid.
func Unknown(kind, name string, valid []string) error {
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q: there are none", kind, name)
	}
	valid = slices.Compact(slices.Sorted(slices.Values(valid)))
	choices := ""
	if len(valid) > 1 && len(valid) <= mostListed {
		choices = " (valid: " + strings.Join(valid, ", ") + ")"
	}
	return fmt.Errorf("unknown %s %q: did you mean %q?%s", kind, name, Nearest(name, valid), choices)
}

// Match returns the valid name that name spells, in any letter case, or Unknown's error.
func Match(kind, name string, valid []string) (string, error) {
	if slices.Contains(valid, name) {
		return name, nil
	}
	if i := slices.IndexFunc(valid, func(v string) bool { return strings.EqualFold(v, name) }); i >= 0 {
		return valid[i], nil
	}
	return "", Unknown(kind, name, valid)
}
