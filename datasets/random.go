package datasets

import (
	"math"
	"math/bits"
)

// A Seed names an endless table of random values. Entry i depends only on the seed and on i, so a
// dataset has the same bytes on every machine however many threads fill it.
//
// To keep that true, a generator wraps each product that feeds a sum in float64(…), which stops
// the compiler from fusing the two, and avoids math.Exp, math.Sin and their kin. A test holds the built-in
// generators to that.
type Seed uint64

// Bits returns entry i as 64 random bits.
func (s Seed) Bits(i int) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	return mix(mix(uint64(s)+goldenRatio) + uint64(i)*goldenRatio)
}

// mix is SplitMix64's finaliser.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Below returns entry i as an integer in [0, n).
func (s Seed) Below(i, n int) int {
	high, _ := bits.Mul64(s.Bits(i), uint64(n))
	return int(high)
}

// Between returns entry i as a uniform value in [low, high).
func (s Seed) Between(i int, low, high float64) float64 {
	unit := float64(s.Bits(i)>>11) / (1 << 53)
	return low + float64(unit*(high-low))
}

// Bell returns entry i from a bell curve with mean 0 and deviation 1 that ends at ±√12.
// It is the sum of four uniform values, which needs no transcendental function.
func (s Seed) Bell(i int) float64 {
	const sqrt3, quarter = 1.7320508075688772, 1<<16 - 1
	b := s.Bits(i)
	sum := int64(b&quarter + b>>16&quarter + b>>32&quarter + b>>48)
	return float64(float64(sum-2*quarter) / quarter * sqrt3)
}

// Direction returns entries 3i to 3i+2 as a unit vector, which is near uniform on the sphere.
func (s Seed) Direction(i int) [3]float64 {
	x, y, z := s.Bell(3*i), s.Bell(3*i+1), s.Bell(3*i+2)
	length := math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z))
	return [3]float64{x / length, y / length, z / length}
}
