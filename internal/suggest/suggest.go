// Package suggest answers a mistyped name with the nearest valid one, if any is near.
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
	guess, choices := "", ""
	if near := slices.DeleteFunc(slices.Clone(valid), func(v string) bool { return !isSlip(name, v) }); len(near) > 0 {
		guess = fmt.Sprintf(": did you mean %q?", Nearest(name, near))
	}
	if (len(valid) > 1 || guess == "") && len(valid) <= mostListed {
		choices = " (valid: " + strings.Join(valid, ", ") + ")"
	}
	return fmt.Errorf("unknown %s %q%s%s", kind, name, guess, choices)
}

// isSlip reports whether someone who meant one name could have typed the other: it is a typo, or one name holds
// the other.
func isSlip(typed, meant string) bool {
	const shortestPart = 3
	short, long := plainByLength(typed, meant)
	return IsTypo(typed, meant, longestName) || len(short) >= shortestPart && strings.Contains(long, short)
}

// IsTypo reports whether two names differ at most in letter case, in a few letters, or in two that changed places.
// A longer name may have more wrong letters, up to mostEdits.
func IsTypo(typed, meant string, mostEdits int) bool {
	const lettersPerEdit = 3
	short, long := plainByLength(typed, meant)
	letters := func(name string) []byte { return slices.Sorted(slices.Values([]byte(name))) }
	edits := levenshtein.ComputeDistance(short, long)
	return edits <= min((len(long)+1)/lettersPerEdit, mostEdits) ||
		edits == 2 && slices.Equal(letters(short), letters(long))
}

// plainByLength returns both names in lower case and without a flag's dashes.
func plainByLength(a, b string) (short, long string) {
	plain := func(name string) string {
		return strings.ToLower(strings.TrimLeft(name[:min(len(name), longestName)], "-"))
	}
	if short, long = plain(a), plain(b); len(short) > len(long) {
		return long, short
	}
	return short, long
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
