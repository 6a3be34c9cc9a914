package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/suggest"
)

// filter keeps the cases whose ids match a pattern of keep, if it has any, and none of skip.
func filter(cases []Case, keep, skip []string) ([]Case, error) {
	keeps, skips := matcher(keep), matcher(skip)
	kept := slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return len(keep) > 0 && !keeps(c.ID) || skips(c.ID) })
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
