package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// NormalIQR is the interquartile range of a normal distribution, in standard deviations.
const NormalIQR = 1.349

// MedianDeviation estimates a standard deviation from the median absolute deviation (MAD). Almost half of the
// values may be outliers.
func MedianDeviation(values []float64) float64 {
	median := Median(values)
	distances := make([]float64, len(values))
	for i, value := range values {
		distances[i] = math.Abs(value - median)
	}
	return Median(distances) / (NormalIQR / 2)
}

// Quartiles leaves out at least one value at each end, so that a single outlier never counts.
func Quartiles(values []float64) (lower, median, upper float64) {
	values = sorted(values)
	outside := min(max(1, len(values)/4), (len(values)-1)/2)
	return values[outside], Median(values), values[len(values)-1-outside]
}

// QuartileDeviation estimates a standard deviation from the interquartile range. Unlike MedianDeviation, it
// grows when the values fall into two clusters.
func QuartileDeviation(values []float64) float64 {
	// The quartiles of three values coincide, so the smaller gap between them stands in.
	if len(values) == 3 {
		return LowQuantile(Moves(sorted(values)), 0)
	}
	lower, _, upper := Quartiles(values)
	return (upper - lower) / NormalIQR
}

// SeriesDeviation estimates the standard deviation of a series' noise from the moves between neighbours, so
// that a few steps and outliers do not count. It returns 0 for fewer than two values.
func SeriesDeviation(series []float64) float64 {
	const share, normalMove = 0.6, 0.842 * math.Sqrt2
	if len(series) < 2 {
		return 0
	}
	return LowQuantile(Moves(series), share) / normalMove
}

// Moves returns the absolute difference between each value of a series and the next.
func Moves(series []float64) (moves []float64) {
	for i := 1; i < len(series); i++ {
		moves = append(moves, math.Abs(series[i]-series[i-1]))
	}
	return moves
}

// MedianError is the standard error of the median of some normal values.
func MedianError(deviation float64, count int) float64 {
	const overMeanError = 1.253
	return overMeanError * deviation / math.Sqrt(float64(count))
}

// InnerDeviation is a low estimate of a standard deviation, from the 35th and the 70th percentile. It suits a noise
// floor from few values, where an estimate that is too high would hide a change.
func InnerDeviation(values []float64) float64 {
	values = sorted(values)
	percentile := func(share float64) float64 { return stat.Quantile(share, stat.Empirical, values, nil) }
	return (percentile(0.7) - percentile(0.35)) / NormalIQR
}
