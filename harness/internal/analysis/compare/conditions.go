package compare

import (
	"cmp"
	"slices"

	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/hostnoise"
)

// inLikeConditions returns the two cases with only the rounds that found the cores in one and the same
// state: the quietest of which both have enough. Without such a state it returns them whole.
// The choice does not look at the times.
func inLikeConditions(base, next *record.Case) (likeBase, likeNext *record.Case) {
	const (
		// As many pairs as seven rounds a side give, and no side with so few that it shows no scatter.
		fewestPairs, fewestRounds = 7 * 7, 4
		// The states are few, so the first rounds show them all.
		mostTried = 50
	)
	models := slices.Clone(base.Rounds[:min(len(base.Rounds), mostTried)])
	slices.SortStableFunc(models, func(a, b record.Round) int { return cmp.Compare(a.ProbeNS, b.ProbeNS) })
	for _, model := range models {
		for _, tolerance := range []hostnoise.Tolerance{hostnoise.Strict, hostnoise.Loose} {
			likeBase, likeNext = roundsLike(base, model, tolerance), roundsLike(next, model, tolerance)
			if was, now := len(likeBase.Rounds), len(likeNext.Rounds); was*now >= fewestPairs && min(was, now) >= fewestRounds {
				return likeBase, likeNext
			}
		}
	}
	return base, next
}

func roundsLike(c *record.Case, model record.Round, tolerance hostnoise.Tolerance) *record.Case {
	like := *c
	like.Rounds = slices.DeleteFunc(slices.Clone(c.Rounds), func(r record.Round) bool {
		return !conditionsOf(r).Like(conditionsOf(model), tolerance)
	})
	return &like
}

func conditionsOf(r record.Round) hostnoise.Conditions {
	return hostnoise.Conditions{ProbeNS: r.ProbeNS, ExchangeNS: r.ExchangeNS}
}
