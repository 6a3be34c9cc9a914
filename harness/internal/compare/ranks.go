package compare

import (
	"math"
	"slices"
	"sort"

	"github.com/aclements/go-moremath/stats"
	"gonum.org/v1/gonum/stat/distuv"
)

// exactPairs bounds the exact distribution of U, whose cost grows with the square of the pairs.
const exactPairs = 20 * 20

// ranks holds the sorted logarithms of two sides' rounds, for the Mann–Whitney test and its interval.
//
// A rank test assumes nothing of the rounds' shape. That matters: on a busy CPU they fall into two
// clusters, by the number of cores that the process got, and a t-test takes such luck for a change.
type ranks struct{ base, next []float64 }

func newRanks(base, next []float64) ranks { return ranks{sortedLogs(base), sortedLogs(next)} }

func sortedLogs(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, value := range values {
		logs[i] = math.Log(value)
	}
	slices.Sort(logs)
	return logs
}

func (r ranks) swapped() ranks { return ranks{r.next, r.base} }

func (r ranks) pairs() int { return len(r.base) * len(r.next) }

// within counts the pairs of rounds in which next exceeds base by no more than shift.
func (r ranks) within(shift float64) (count int) {
	upTo := 0
	for _, base := range r.base {
		for upTo < len(r.next) && r.next[upTo]-base <= shift {
			upTo++
		}
		count += upTo
	}
	return count
}

// chance is the probability of a count of at most u, when shift is the true difference.
// Ties count against a change, so they can only make the test cautious.
func (r ranks) chance(u int) float64 {
	n, m := len(r.base), len(r.next)
	if r.pairs() <= exactPairs {
		// benchmath's test is built on this distribution, but is two-sided and wrong with ties.
		return stats.UDist{N1: n, N2: m}.CDF(float64(u))
	}
	pairs := float64(r.pairs())
	return distuv.Normal{Mu: pairs / 2, Sigma: math.Sqrt(pairs * float64(n+m+1) / 12)}.CDF(float64(u) + 0.5)
}

// exceeds returns the one-sided p-value for "next exceeds base by more than shift".
func (r ranks) exceeds(shift float64) float64 { return r.chance(r.within(shift)) }

// interval returns the least and the greatest difference that the test does not reject. It reports
// false if there are too few rounds to reject any.
func (r ranks) interval(confidence float64) (low, high float64, ok bool) {
	outside := sort.Search(r.pairs()/2, func(u int) bool { return r.chance(u) >= (1-confidence)/2 })
	if outside == 0 {
		return 0, 0, false
	}
	return r.difference(outside), -r.swapped().difference(outside), true
}

// difference finds the kth smallest of the pairs' differences by bisection, without listing them.
func (r ranks) difference(k int) float64 {
	const precision = 1e-9
	low, high := r.next[0]-r.base[len(r.base)-1], r.next[len(r.next)-1]-r.base[0]
	for high-low > precision {
		if middle := (low + high) / 2; r.within(middle) >= k {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}
