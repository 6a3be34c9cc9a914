package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"clsuite/internal/suggest"
)

// Dropped returns a test for the ids that match no pattern of keep, if it has any, or one of skip.
func Dropped(keep, skip []string) func(id string) bool {
	keeps, skips := matcher(keep), matcher(skip)
	return func(id string) bool { return len(keep) > 0 && !keeps(id) || skips(id) }
}

// filter applies --case and --skip.
func filter(cases []Case, keep, skip []string) ([]Case, error) {
	dropped := Dropped(keep, skip)
	kept := slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return dropped(c.ID) })
	if len(kept) > 0 {
		return kept, nil
	}
	var ids []string
	for _, c := range cases {
		ids = append(ids, c.ID)
	}
	return nil, fmt.Errorf("--case and --skip leave none of the %d cases, which have ids such as %s",
		len(cases), suggest.Nearest(strings.Join(keep, ""), ids))
}

// matcher differs from path.Match in that * also matches a slash.
func matcher(patterns []string) func(id string) bool {
	if len(patterns) == 0 {
		return func(string) bool { return false }
	}
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	var choices []string
	for _, pattern := range patterns {
		choices = append(choices, wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?"))))
	}
	return regexp.MustCompile("^(?:" + strings.Join(choices, "|") + ")$").MatchString
}
