package fft

import (
	"math"
	"math/bits"
	"sync"

	"clsuite/datasets"
	"clsuite/harness/kit/matrix"
)

// An arithmetic is complex numbers of one precision. The loops are its own, so that its operations are inlined.
type arithmetic[N any] interface {
	From(re, im float64) N
	Parts(a N) (re, im float64)
	// Root returns exp(−2πi·k/n).
	Root(k, n int) N
	// Multiply sets each a[i] to a[i]·b[i].
	Multiply(a, b []N)
	// Halve cuts x into blocks of 2·half points, and gives each the first len(roots) butterflies of a level of radix 2.
	Halve(x []N, half int, roots []N)
}

// fitsCache is the number of points that one core works on alone.
const fitsCache = 1 << 14

// share spreads a loop over the cores if it is long. A batch may have fewer lines than there are cores.
func share(n int, work func(first, end int)) {
	if n <= fitsCache {
		work(0, n)
		return
	}
	datasets.Parallel(n, work)
}

// reference returns the transform, computed with about twice the digits of T.
func reference[T matrix.Real](s shape, x []T) []float64 {
	if matrix.Bytes[T]() == 8 {
		return transformAll[wideComplex](wideArithmetic{}, s, x)
	}
	return transformAll[complex128](plainArithmetic{}, s, x)
}

func transformAll[N any, T matrix.Real](a arithmetic[N], s shape, x []T) []float64 {
	// The inverse transform is the conjugate of the conjugate's transform.
	sign := 1.0
	if s.inverse {
		sign = -1
	}
	data := make([]N, s.points())
	datasets.Fill(data, func(i int) N { return a.From(float64(x[2*i]), sign*float64(x[2*i+1])) })
	stride := 1
	for _, n := range s.extents {
		if n > 1 {
			t := newLineTransform(a, n)
			datasets.Parallel(len(data)/n, func(first, end int) {
				work := make([]N, t.size)
				for line := first; line < end; line++ {
					t.apply(data[line/stride*stride*n+line%stride:], stride, work)
				}
			})
		}
		stride *= n
	}
	y := make([]float64, len(x))
	datasets.Parallel(len(data), func(first, end int) {
		for i := first; i < end; i++ {
			re, im := a.Parts(data[i])
			y[2*i], y[2*i+1] = re, sign*im
		}
	})
	return y
}

// A lineTransform knows radix 2 alone. Any other length is a convolution of `size` points, by Bluestein's method.
type lineTransform[N any] struct {
	arithmetic[N]
	n, size int
	// roots[h:2h] are those of a level with blocks of 2h.
	roots, chirp, filter []N
}

func newLineTransform[N any](a arithmetic[N], n int) lineTransform[N] {
	t := lineTransform[N]{arithmetic: a, n: n, size: n}
	if n&(n-1) != 0 {
		t.size = 1 << bits.Len(uint(2*n-2))
	}
	t.roots = make([]N, t.size)
	datasets.Fill(t.roots[t.size/2:], func(k int) N { return a.Root(k, t.size) })
	for half := t.size / 4; half > 0; half /= 2 {
		datasets.Fill(t.roots[half:2*half], func(k int) N { return t.roots[2*(half+k)] })
	}
	if t.size == n {
		return t
	}
	t.chirp, t.filter = make([]N, n), make([]N, t.size)
	datasets.Parallel(n, func(first, end int) {
		scale := []N{a.From(1/float64(t.size), 0)}
		for j := first; j < end; j++ {
			square := j * j % (2 * n)
			t.chirp[j], t.filter[j] = a.Root(square, 2*n), a.Root(2*n-square, 2*n)
			a.Multiply(t.filter[j:j+1], scale)
			t.filter[(t.size-j)%t.size] = t.filter[j]
		}
	})
	t.radix2(t.filter)
	return t
}

// apply transforms the n points of a line that lie stride apart.
func (t lineTransform[N]) apply(line []N, stride int, work []N) {
	if t.size == t.n && stride == 1 {
		t.radix2(line[:t.n])
		return
	}
	copyPoints(t.n, work, 1, line, stride)
	if t.size == t.n {
		t.radix2(work)
	} else {
		clear(work[t.n:])
		t.multiply(work, t.chirp)
		t.radix2(work)
		t.multiply(work, t.filter)
		// A second forward transform is the inverse one, read backwards.
		t.radix2(work)
		for k := 1; k < t.n; k++ {
			work[k] = work[t.size-k]
		}
		t.multiply(work, t.chirp)
	}
	copyPoints(t.n, line, stride, work, 1)
}

func copyPoints[N any](n int, to []N, toStride int, from []N, fromStride int) {
	share(n, func(first, end int) {
		for i := first; i < end; i++ {
			to[i*toStride] = from[i*fromStride]
		}
	})
}

func (t lineTransform[N]) multiply(x, factors []N) {
	share(len(factors), func(first, end int) { t.Multiply(x[first:end], factors[first:end]) })
}

func (t lineTransform[N]) radix2(x []N) {
	t.scramble(x)
	// Reversal exchanges an index's lowest and highest bits. If both vary fastest, whole cache lines are exchanged.
	width := uint(bits.TrailingZeros(uint(len(x))))
	edge := min(3, width/2)
	share(len(x)>>(2*edge), func(first, end int) {
		for middle := first; middle < end; middle++ {
			for high := range 1 << edge {
				start := high<<(width-edge) | middle<<edge
				for i := start; i < start+1<<edge; i++ {
					if j := int(bits.Reverse64(uint64(i)) >> (64 - width)); i < j {
						x[i], x[j] = x[j], x[i]
					}
				}
			}
		}
	})
}

// scramble transforms x, and leaves the frequencies in bit-reversed order.
func (t lineTransform[N]) scramble(x []N) {
	half := len(x) / 2
	if len(x) <= fitsCache {
		for ; half > 0; half /= 2 {
			t.Halve(x, half, t.roots[half:2*half])
		}
		return
	}
	share(half, func(first, end int) { t.Halve(x[first:], half, t.roots[half+first:half+end]) })
	var first sync.WaitGroup
	first.Go(func() { t.scramble(x[:half]) })
	t.scramble(x[half:])
	first.Wait()
}

type plainArithmetic struct{}

func (plainArithmetic) From(re, im float64) complex128      { return complex(re, im) }
func (plainArithmetic) Parts(a complex128) (re, im float64) { return real(a), imag(a) }

func (plainArithmetic) Root(k, n int) complex128 {
	sin, cos := math.Sincos(2 * math.Pi * float64(k) / float64(n))
	return complex(cos, -sin)
}

func (plainArithmetic) Multiply(a, b []complex128) {
	for i := range a {
		a[i] *= b[i]
	}
}

func (plainArithmetic) Halve(x []complex128, half int, roots []complex128) {
	for start := 0; start < len(x); start += 2 * half {
		low, high := x[start:][:len(roots)], x[start+half:][:len(roots)]
		for i, w := range roots {
			low[i], high[i] = low[i]+high[i], (low[i]-high[i])*w
		}
	}
}
