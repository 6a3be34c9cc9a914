package main

import (
	"fmt"
	"math"
	"strings"
)

var (
	cufft = library{"cuFFT", "cufft.cu", "nvcc", []string{"-arch=native", "-lcufft"}}.peer("fft")
	vkfft = library{"VkFFT", "vkfft.cpp", "c++", []string{"-l:libOpenCL.so.1"}}.peer("fft")
	fftw  = library{"FFTW", "fftw.cpp", "c++", strings.Fields("-lfftw3_threads -lfftw3 -lfftw3f_threads -lfftw3f")}.peer("fft")
)

// An H200 needs 100 µs to read and write 240 MB, and cuFFT is done with 16 MB sooner for nearly any shape.
var fftOnGPU = sweep{"fft", "fft", []peer{cufft, vkfft}, []string{
	"nx=256 batch=262144", "nx=4096 batch=16384", "nx=1000 batch=65536", "nx=1021 batch=65536",
	"nx=1048576 batch=64", "nx=16777216 batch=1", "nx=4096 ny=4096 batch=4", "nx=256 ny=256 nz=256 batch=1",
	"nx=108 ny=100 nz=96 batch=1", "nx=1024 batch=8",
}, anyTransform(32<<10, 16<<20, 240<<20, 400<<20)}

// Two cores take over a millisecond for a long shape.
var fftOnCPU = sweep{"fft", "fft", []peer{fftw, vkfft}, []string{
	"nx=4096 batch=512", "nx=1000 batch=2048", "nx=1021 batch=1024", "nx=1048576 batch=1", "nx=1024 ny=1024 batch=2",
	"nx=108 ny=100 nz=96 batch=1",
}, anyTransform(8<<10, 128<<10, 16<<20, 64<<20)}

// anyTransform draws shapes whose input has about as many bytes as dice.within gives. A third of them have powers of two
// as their extents, a third have products of 2, 3, 5 and 7, and a third have any.
func anyTransform(least, short, long, most int) func(dice) string {
	return func(d dice) string {
		precision, points := d.oneOf("float", "float", "double"), d.within(least, short, long, most)/8
		if precision == "double" {
			points /= 2
		}
		dimensions, largestPrime := max(1, d.IntN(4)), []int{2, 7, math.MaxInt}[d.IntN(3)]
		for {
			extents := [3]int{1, 1, 1}
			for i := range dimensions {
				extents[i] = d.between(8, int(2*math.Pow(float64(points), 1/float64(dimensions))))
				for !hasFactorsUpTo(extents[i], largestPrime) {
					extents[i]--
				}
			}
			if length := extents[0] * extents[1] * extents[2]; length <= points {
				return fmt.Sprintf("nx=%d ny=%d nz=%d batch=%d type=%s direction=%s", extents[0], extents[1], extents[2],
					(points+length-1)/length, precision, d.oneOf("forward", "inverse"))
			}
		}
	}
}

func hasFactorsUpTo(n, largest int) bool {
	for factor := 2; factor <= largest && n > largest; factor++ {
		for n%factor == 0 {
			n /= factor
		}
	}
	return n <= largest
}
