package stats

import (
	"math"
	"sort"

	moremath "github.com/aclements/go-moremath/stats"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// exactPairs bounds the exact distributions, whose cost grows with the square of the pairs.
const exactPairs = 20 * 20

// Ranks holds the sorted logarithms of two sides' rounds, for the Mann–Whitney test and its interval.
//
// A rank test assumes nothing of the rounds' shape. That matters: on a busy CPU they fall into two
// clusters, by the number of cores that the process got, and a t-test takes such luck for a change.
type Ranks struct {
	base, next []float64
	// signed turns it into Wilcoxon's signed-rank test: see NewSignedRanks.
	signed bool
}

// NewRanks is for two independent samples.
func NewRanks(base, next []float64) Ranks {
	return Ranks{base: sorted(Logs(base)), next: sorted(Logs(next))}
}

// NewSignedRanks is for paired rounds, whose ratios cancel whatever slowed both sides. Wilcoxon's test counts the means
// of every two log ratios (Walsh averages). If one side holds half of each log ratio and the other its negative, those
// means are the differences between the sides, so both tests can share their counting.
func NewSignedRanks(base, next []float64) Ranks {
	down, up := make([]float64, len(base)), make([]float64, len(base))
	for i := range base {
		down[i], up[i] = math.Sqrt(base[i]/next[i]), math.Sqrt(next[i]/base[i])
	}
	return Ranks{sorted(Logs(down)), sorted(Logs(up)), true}
}

// Swapped exchanges the sides.
func (r Ranks) Swapped() Ranks { return Ranks{r.next, r.base, r.signed} }

func (r Ranks) pairs() int {
	if r.signed {
		return len(r.base) * (len(r.base) + 1) / 2
	}
	return len(r.base) * len(r.next)
}

// CountWithin counts the pairs of rounds in which next exceeds base by no more than shift.
func (r Ranks) CountWithin(shift float64) (count int) {
	upTo := 0
	for _, base := range r.base {
		for upTo < len(r.next) && r.next[upTo]-base <= shift {
			upTo++
		}
		count += upTo
	}
	if r.signed {
		// Each mean was counted twice, except that of a ratio with itself.
		return (count + sort.Search(len(r.next), func(i int) bool { return 2*r.next[i] > shift })) / 2
	}
	return count
}

// cdf is the probability of a count of at most u, when shift is the true difference.
// Ties count against a change, so they can only make the test conservative.
func (r Ranks) cdf(u int) float64 {
	n, m := len(r.base), len(r.next)
	switch pairs := float64(r.pairs()); {
	case pairs > exactPairs:
		// The mean and the variance have this form in both tests.
		return distuv.Normal{Mu: pairs / 2, Sigma: math.Sqrt(pairs * float64(n+m+1) / 12)}.CDF(float64(u) + 0.5)
	case r.signed:
		return signedRankCDF(n, u)
	}
	// benchmath's test is built on this distribution, but is two-sided and wrong with ties.
	return moremath.UDist{N1: n, N2: m}.CDF(float64(u))
}

// signedRankCDF is the probability that the ranks 1 to n, each kept on the toss of a coin, sum to at most u.
func signedRankCDF(n, u int) float64 {
	ways := make([]float64, u+1)
	ways[0] = 1
	for rank := 1; rank <= n; rank++ {
		for sum := u; sum >= rank; sum-- {
			ways[sum] += ways[sum-rank]
		}
	}
	return math.Ldexp(floats.Sum(ways), -n)
}

// PValue returns the one-sided p-value for "next exceeds base by more than shift".
func (r Ranks) PValue(shift float64) float64 { return r.cdf(r.CountWithin(shift)) }

// LeastPValue is the smallest that PValue can be with this many rounds.
func (r Ranks) LeastPValue() float64 { return r.cdf(0) }

// Estimate is the Hodges–Lehmann estimate of the log ratio: the median of the pairs' differences.
func (r Ranks) Estimate() float64 {
	return (r.difference((r.pairs()+1)/2) + r.difference(r.pairs()/2+1)) / 2
}

// Interval returns a confidence interval for the log ratio: the differences that the test does not reject. It
// reports false if there are too few rounds to reject any.
func (r Ranks) Interval(confidence float64) (low, high float64, ok bool) {
	outside := sort.Search(r.pairs()/2, func(u int) bool { return r.cdf(u) >= (1-confidence)/2 })
	if outside == 0 {
		return 0, 0, false
	}
	return r.difference(outside), -r.Swapped().difference(outside), true
}

// difference finds the kth smallest of the pairs' differences by bisection, without listing them.
func (r Ranks) difference(k int) float64 {
	const precision = 1e-9
	low, high := r.next[0]-r.base[len(r.base)-1], r.next[len(r.next)-1]-r.base[0]
	for high-low > precision {
		if middle := (low + high) / 2; r.CountWithin(middle) >= k {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

// RoundsToReach returns the fewest rounds a side with which a two-sided p-value can be as small as level.
func RoundsToReach(level float64) int {
	// Two sides of n rounds have 2n choose n orders, and in two of them the sides do not overlap.
	n, orders := 1, 2.0
	for 2/orders > level {
		n++
		orders *= float64(4*n-2) / float64(n)
	}
	return n
}
