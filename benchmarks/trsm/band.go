package trsm

import "math"

// A band is a triangular matrix of order n whose elements lie within width of the diagonal. Those here are
// ill-conditioned, but no more so as n grows, and take a time in proportion to n.
type band struct {
	n, width int
	// upper makes it the transpose of the lower triangle that is stored.
	upper bool
	data  []float64
}

func newBand(n, width int) band { return band{n: n, width: width, data: make([]float64, n*(width+1))} }

// stored returns an element of the lower triangle, which must lie within the band.
func (b band) stored(row, column int) *float64 { return &b.data[row*(b.width+1)+row-column] }

func (b band) at(row, column int) float64 {
	if b.upper {
		row, column = column, row
	}
	if column > row || row-column > b.width {
		return 0
	}
	return *b.stored(row, column)
}

// times returns one row of the product with a vector.
func (b band) times(row int, vector func(k int) float64) (sum float64) {
	first, last := max(row-b.width, 0), row
	if b.upper {
		first, last = row, min(row+b.width, b.n-1)
	}
	for k := first; k <= last; k++ {
		sum += float64(b.at(row, k) * vector(k))
	}
	return sum
}

// gaussianCholesky returns the Cholesky factor of a Gaussian process's covariance, exp(−(d/8)²/2) for points d
// apart, with the usual jitter on the diagonal. With unit, it is the L of L·D·Lᵀ.
func gaussianCholesky(n int, unit bool) band {
	const (
		jitter = 1e-6
		// Further apart, the covariance is below 10⁻¹⁴, and is taken as 0.
		width = 64
		// This is exp(−1/128). Its powers are the same on every machine, which math.Exp is not.
		neighbours = 0.9922179382602435
	)
	covariance, ratio := [width + 1]float64{1}, neighbours
	for d := range width {
		covariance[d+1], ratio = float64(covariance[d]*ratio), ratio*(neighbours*neighbours)
	}
	covariance[0] += jitter

	l := newBand(n, width)
	for row := range n {
		first := max(row-width, 0)
		for column := first; column <= row; column++ {
			rest := covariance[row-column]
			for k := first; k < column; k++ {
				rest -= float64(*l.stored(row, k) * *l.stored(column, k))
			}
			if column < row {
				*l.stored(row, column) = rest / *l.stored(column, column)
			} else {
				*l.stored(row, row) = math.Sqrt(rest)
			}
		}
	}
	for column := 0; unit && column < n; column++ {
		for row := min(column+width, n-1); row >= column; row-- {
			*l.stored(row, column) /= *l.stored(column, column)
		}
	}
	return l
}

// dampedDifferences returns (I − 0.6·S)⁸, where S shifts down by one row. Its condition number approaches 4⁸, and
// even a few of its rows have a large inverse.
func dampedDifferences(n int) band {
	const order, damping = 8, 0.6
	l := newBand(n, order)
	for d, coefficient := 0, 1.0; d <= order; d++ {
		for row := d; row < n; row++ {
			*l.stored(row, row-d) = coefficient
		}
		coefficient *= -damping * float64(order-d) / float64(d+1)
	}
	return l
}
