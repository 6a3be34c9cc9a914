package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"
)

const (
	// minLength is the number of values for which a level must last to be more than a few outliers.
	minLength = 3
	// MinEndLength replaces minLength for the first and the last level, which the series' ends may have cut short.
	MinEndLength = 2
	// minSigma is below the noise of any real device's log times.
	minSigma = 0.001
)

// Steps is a series fitted as constant levels, with a change point between each two.
type Steps struct {
	// Starts has the index of each level's first value, and so begins with 0.
	Starts []int
	Levels []float64
	// Ranges has a 90% interval for each start.
	Ranges [][2]int
	// Sigma is the standard deviation of a value about its level.
	Sigma float64

	length int
}

// A StepFinder finds the change points in a series of log times.
type StepFinder struct {
	// Threshold is the smallest step that matters.
	Threshold float64
	// MinSigma is the noise that a series is known to have, however steady it looks.
	MinSigma float64
	// Series is the number of series that share the allowance for false positives.
	Series int
}

// Find proposes change points by least squares, and keeps those that a rank test confirms. Times from a shared
// machine have spikes and are often bimodal, so a test that assumes normal noise would give false positives.
func (f StepFinder) Find(values []float64) Steps {
	found := Steps{Sigma: max(SeriesDeviation(values), f.MinSigma, minSigma), length: len(values)}
	clipped := clipOutliers(values, 2*found.Sigma)
	found.Starts = partition(clipped, found.Sigma)
	for {
		found.setLevels(clipped)
		found.locate(values)
		found.setLevels(clipped)
		weakest, least := 0, 1.0
		for level := 1; level < len(found.Starts); level++ {
			if support := f.support(values, found, level); support < least {
				weakest, least = level, support
			}
		}
		// Change points are dropped one at a time, so that a slow drift adds up to a step that counts.
		if weakest == 0 {
			return found
		}
		found.Starts = slices.Delete(found.Starts, weakest, weakest+1)
	}
}

// support is 1 or more for a step that is significant and above the threshold.
func (f StepFinder) support(values []float64, found Steps, level int) float64 {
	const obviousSigmas, disjointErrors = 5, 6
	from, at, to := found.Starts[level-1], found.Starts[level], found.End(level)
	before, after := values[from:at], values[at:to]
	step, shorter := found.Levels[level]-found.Levels[level-1], min(len(before), len(after))
	outliers := 0
	for _, residual := range found.Residuals(values)[from:to] {
		if math.Abs(residual) > math.Abs(step)/2 {
			outliers++
		}
	}
	size := math.Abs(step) / max(f.Threshold, minSigma)
	// A step that dwarfs the noise counts even if there are too few values for the rank test.
	obvious := math.Abs(step) > obviousSigmas*found.Sigma && outliers <= shorter-MinEndLength
	if obvious && to-from >= min(len(values), 2*minLength) {
		return size
	}
	if step < 0 {
		before, after = after, before
	}
	// A step between two levels whose values do not overlap counts too.
	disjoint := slices.Max(before) < slices.Min(after) && shorter > minLength
	if disjoint && math.Abs(step) > disjointErrors*found.standardError(level, level-1) {
		return size
	}
	// This is Bonferroni's correction for the number of series and of possible change points.
	const base = 4.4
	return min(size, negativeLogP(before, after)/(base+math.Log(float64(f.Series*len(values)))))
}

// negativeLogP is -ln p for "low lies below high", at the cut that separates the two best. The test is Fisher's
// exact test, approximated by its dominant first term.
func negativeLogP(low, high []float64) (most float64) {
	low, high = sorted(low), sorted(high)
	ways := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	for highBelow, cut := range high {
		lowBelow, _ := slices.BinarySearch(low, cut)
		if lowBelow*len(high) > highBelow*len(low) && (highBelow == 0 || high[highBelow-1] < cut) {
			all := ways(len(low)+len(high), lowBelow+highBelow)
			most = max(most, all-ways(len(low), lowBelow)-ways(len(high), highBelow))
		}
	}
	return most
}

// End returns the index that follows a level's last value.
func (s Steps) End(level int) int {
	if level+1 < len(s.Starts) {
		return s.Starts[level+1]
	}
	return s.length
}

// Residuals returns each value's distance from its level.
func (s Steps) Residuals(values []float64) []float64 {
	residuals := slices.Clone(values)
	for level, start := range s.Starts {
		floats.AddConst(-s.Levels[level], residuals[start:s.End(level)])
	}
	return residuals
}

// Exceeds reports whether one level is above another by more than both the threshold and the noise.
func (s Steps) Exceeds(level, other int, threshold float64) bool {
	const sigmas = 3
	return s.Levels[level]-s.Levels[other] > max(threshold, sigmas*s.standardError(level, other))
}

// standardError is the standard error of the difference between two levels.
func (s Steps) standardError(a, b int) float64 {
	return s.Sigma * math.Sqrt(1/float64(s.End(a)-s.Starts[a])+1/float64(s.End(b)-s.Starts[b]))
}

// clipOutliers limits each value's distance from the running median, which removes spikes and keeps steps.
func clipOutliers(values []float64, limit float64) []float64 {
	clipped, last := make([]float64, len(values)), len(values)-1
	for i, value := range values {
		from, to := i-2, i+2
		if from < 0 {
			from, to = 0, min(2, last)
		} else if to > last {
			from, to = max(0, last-2), last
		}
		median := Median(values[from : to+1])
		clipped[i] = min(max(value, median-limit), median+limit)
	}
	return clipped
}

// partition returns the starts of the levels that fit best, with a penalty for each change point. This is
// optimal partitioning: the best fit of each prefix of the series follows from those of the shorter prefixes.
func partition(values []float64, sigma float64) (starts []int) {
	n := len(values)
	sums := make([]float64, n+1)
	for i, value := range values {
		sums[i+1] = sums[i] + (value-values[0])/sigma
	}
	penalty := 2 + 2*math.Log(float64(n))
	gain, previous := slices.Repeat([]float64{math.Inf(-1)}, n+1), make([]int, n+1)
	gain[0] = 0
	for end := 1; end <= n; end++ {
		least := minLength
		if end == n {
			least = MinEndLength
		}
		if end >= MinEndLength || end == n {
			gain[end] = sums[end] * sums[end] / float64(end)
		}
		for start := 1; start <= end-least; start++ {
			sum := sums[end] - sums[start]
			if with := gain[start] + sum*sum/float64(end-start) - penalty; with > gain[end] {
				gain[end], previous[end] = with, start
			}
		}
	}
	for end := n; end > 0; end = previous[end] {
		starts = append(starts, previous[end])
	}
	slices.Reverse(starts)
	return starts
}

// setLevels takes the interquartile mean of each level's values.
func (s *Steps) setLevels(values []float64) {
	s.Levels = s.Levels[:0]
	for level, start := range s.Starts {
		outside := (s.End(level) - start + 1) / 4
		s.Levels = append(s.Levels, TrimmedMean(values[start:s.End(level)], outside, outside))
	}
}

// locate moves each change point to the median of its likelihood. The noise's distribution is estimated from the
// residuals, because it is skewed: a time is often far above its level, and hardly ever far below.
func (s *Steps) locate(values []float64) {
	const window, mostResiduals = 8, 200
	s.Ranges = make([][2]int, len(s.Starts))
	for level := 1; level < len(s.Starts); level++ {
		at, residuals := s.Starts[level], s.Residuals(values)
		from := max(at-window, s.Starts[level-1]+MinEndLength)
		to := min(at+window, s.End(level)-MinEndLength)
		first := max(0, at-mostResiduals/2)
		near := residuals[first:min(len(values), at+mostResiduals/2)]
		likelihoods := []float64{0}
		for i := from; i < to; i++ {
			others := slices.Delete(slices.Clone(near), i-first, i-first+1)
			ifBefore := density(others, values[i]-s.Levels[level-1], s.Sigma)
			ifAfter := density(others, values[i]-s.Levels[level], s.Sigma)
			likelihoods = append(likelihoods, likelihoods[i-from]+math.Log(ifBefore/ifAfter))
		}
		floats.AddConst(-floats.LogSumExp(likelihoods), likelihoods)
		index := func(share float64) int {
			return from + slices.IndexFunc(likelihoods, func(l float64) bool {
				share -= math.Exp(l)
				return share <= 0
			})
		}
		s.Starts[level], s.Ranges[level] = index(0.5), [2]int{index(0.05), index(0.95)}
	}
}

// density is an unnormalised kernel density estimate. Its kernel is Student's t, for the long tails.
func density(residuals []float64, at, sigma float64) (sum float64) {
	const bandwidth = 0.5
	for _, residual := range residuals {
		distance := (at - residual) / (bandwidth * sigma)
		base := 1 + distance*distance/3
		sum += 1 / (base * base)
	}
	return sum
}
