package fft

import (
	"math"
	"math/rand/v2"
	"testing"

	"clsuite/harness/kit/cores"
)

func TestEveryShapeHasAPlanThatFits(t *testing.T) {
	random := rand.New(rand.NewPCG(33, 0))
	for range 6 {
		s := shape{[3]int{1, 1, 1}, 1 + random.IntN(4), false}
		for _, d := range random.Perm(3)[:1+random.IntN(3)] {
			s.extents[d] = int(math.Pow(float64(maxPoints/s.points()), random.Float64()))
		}
		for _, g := range []gpu{newGPU(132, 1024, 8, 227<<10), newGPU(1, 12, 16, 16<<10)} {
			for _, p := range chained(t, g, s) {
				if p.room*g.pointBytes > g.tileBytes || p.groupSize > g.maxGroupSize {
					t.Errorf("%v: %s does not fit %+v", s, p.initializer(), g)
				}
			}
		}
		chained(t, cpu{cores.Core{Lanes: 2, Registers: 16}, 3, 16, 256 << 10, []int{4, 8}}, s)
	}
}

// chained requires each pass to read as many points as the one before wrote, and all indices to fit 32 bits.
func chained(t *testing.T, on target, s shape) []pass {
	t.Helper()
	passes, points := planFor(on, s).passes, s.points()
	for i, p := range passes {
		passes[i] = on.laidOut(p)
		if p.size(p.in) != points || p.size(p.out) > math.MaxInt32 {
			t.Errorf("%v: %s follows %d points", s, p.initializer(), points)
		}
		points = p.size(p.out)
	}
	if len(passes) == 0 || points != s.points() {
		t.Errorf("%v: %v leave %d points", s, passes, points)
	}
	return passes
}
