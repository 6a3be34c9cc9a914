package fft

import (
	"math"
	"math/cmplx"

	"clsuite/datasets"
	"clsuite/harness/kit/matrix"
)

// tables holds the constants that kernels load, as interleaved complex numbers. They depend on the shape alone.
type tables[T matrix.Real] struct{ values []T }

// add appends a table, and returns where it starts. That is on a cache line.
func (t *tables[T]) add(count int, value func(i int) complex128) (start int) {
	const alignment = 16
	start = len(t.values) / 2
	t.values = append(t.values, make([]T, 2*((count+alignment-1)/alignment*alignment))...)
	datasets.Parallel(count, func(first, end int) {
		for i := first; i < end; i++ {
			v := value(i)
			t.values[2*(start+i)], t.values[2*(start+i)+1] = T(real(v)), T(imag(v))
		}
	})
	return start
}

// root returns exp(−2πi·k/n). The angle is reduced in integers to an eighth of a turn, so it is good to the last bit or so.
func root(k, n int) complex128 {
	k %= n
	quarters := (8*k + n) / (2 * n)
	sin, cos := math.Sincos(math.Pi / 2 * (float64(4*k-quarters*n) / float64(n)))
	return complex(cos, -sin) * [4]complex128{1, -1i, -1, 1i}[quarters%4]
}

// chirp returns exp(−πi·j²/n). Since 2jk = j² + k² − (k − j)², a transform is a convolution between two chirps.
func chirp(j, n int) complex128 { return root(j*j%(2*n), 2*n) }

// filter returns the transform of the chirp's conjugate on a circle of m points, divided by m.
func filter(n, m int) []complex128 {
	taps := make([]complex128, m)
	datasets.Parallel(n, func(first, end int) {
		for j := first; j < end; j++ {
			tap := cmplx.Conj(chirp(j, n))
			taps[j], taps[(m-j)%m] = tap, tap
		}
	})
	spectrum := transformSmooth(taps)
	datasets.Fill(spectrum, func(k int) complex128 {
		return complex(real(spectrum[k])/float64(m), imag(spectrum[k])/float64(m))
	})
	return spectrum
}

// transformSmooth returns the forward transform of a length with small prime factors, and overwrites x.
func transformSmooth(x []complex128) []complex128 {
	n := len(x)
	roots, y := make([]complex128, n), make([]complex128, n)
	datasets.Fill(roots, func(k int) complex128 { return root(k, n) })
	for radix, done := 2, 1; done < n; done *= radix {
		for n/done%radix != 0 {
			radix++
		}
		step := n / radix
		datasets.Parallel(step, func(first, end int) {
			for i := first; i < end; i++ {
				for k := range radix {
					sum := x[i]
					for j := 1; j < radix; j++ {
						sum += x[i+j*step] * roots[j*k%radix*step]
					}
					whole := i - i%done
					y[whole*radix+i%done+k*done] = sum * roots[whole*k]
				}
			}
		})
		x, y = y, x
	}
	return x
}

// storedPowers returns the powers of a twiddle factor that a table holds for a radix: 1, 2, 3, and every fourth,
// or else all.
func (p pass) storedPowers(radix int) (powers []int) {
	for r := 1; r < radix; r++ {
		if r < 4 || r%4 == 0 || p.allPowers {
			powers = append(powers, r)
		}
	}
	return powers
}

// addFor appends the tables of a pass, and tells the pass where they are.
func (t *tables[T]) addFor(p *pass) {
	for i, s := range p.stages {
		powers, count := p.storedPowers(s.radix), s.span/s.inner
		p.stages[i].twiddles = t.add(len(powers)*count, func(i int) complex128 {
			if p.allPowers {
				return root(powers[i%len(powers)]*(i/len(powers)), count*s.radix)
			}
			return root(powers[i/count]*(i%count), count*s.radix)
		})
	}
	length := p.length
	if p.in.chirped || p.out.chirped {
		p.chirp = t.add(p.points, func(j int) complex128 { return chirp(j, p.points) })
	}
	if p.convolves {
		t.addFilter(p)
		length = p.points
	}
	if p.in.twiddled || p.out.twiddled {
		// Point index + r·step of a column takes the factor of its index, and a power of that of the step.
		radix := p.twiddledRadix()
		powers, step, columns := p.storedPowers(radix), p.length/radix, p.in.stride/p.inner
		p.twiddles = t.add((step+len(powers))*columns, func(i int) complex128 {
			row := i / columns
			if row >= step {
				row = powers[row-step] * step
			}
			return root(row*(i%columns), length*columns)
		})
	}
}

// addFilter orders the filter as the passes before have left the frequencies.
func (t *tables[T]) addFilter(p *pass) {
	m := product(p.convolution)
	spectrum := filter(p.points, m)
	p.filterLines = m / p.length
	p.filter = t.add(m, func(i int) complex128 {
		frequency := 0
		for d := len(p.convolution) - 1; d >= 0; d-- {
			frequency, i = frequency*p.convolution[d]+i%p.convolution[d], i/p.convolution[d]
		}
		return spectrum[frequency]
	})
}
