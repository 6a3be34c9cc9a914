package triangular

import (
	"testing"

	"gonum.org/v1/gonum/mat"
)

// The tolerance rests on this: the generated matrices are well conditioned, and the estimate of
// their condition is near what the singular values give.
func TestConditionIsSmallAndWellEstimated(t *testing.T) {
	for _, n := range []int{1, 2, 16, 300} {
		for _, unit := range []bool{false, true} {
			a := mat.NewTriDense(n, mat.Lower, nil)
			for row := range n {
				for column := range row + 1 {
					a.SetTri(row, column, element(TimedSeed, n, row, column))
				}
				if unit {
					a.SetTri(row, row, 1)
				}
			}
			exact, estimate := mat.Cond(a, 2), condition(a.RawTriangular())
			if exact > 10 || estimate < 0.7*exact || estimate > exact*(1+1e-9) {
				t.Errorf("n = %d, unit = %v: the condition is %v, and its estimate %v", n, unit, exact, estimate)
			}
		}
	}
}
