package trsm

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
	"clsuite/harness"
	"clsuite/harness/kit/matrix"
	"clsuite/harness/kit/triangular"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

// hostSystem generates a system without a device.
func hostSystem(family string, n, rhs int, upper, unit bool) system[float32] {
	buffer := func(length int) *harness.Buffer[float32] {
		return &harness.Buffer[float32]{Data: make([]float32, length)}
	}
	view := matrix.ColumnMajor(n)
	s := system[float32]{
		a: triangular.Matrix[float32]{
			Buffer: buffer(n * n), View: view, N: n, Upper: upper, Unit: unit, Seed: triangular.TimedSeed,
		},
		family: family, alpha: 1, b: buffer(n * rhs), view: view, rhs: rhs, period: rhs,
	}
	s.fillA()
	s.fillB(s.b.Data, bSeed)
	return s
}

// solveByInverses multiplies by the inverses of diagonal blocks of a size. With 1, that is substitution.
func solveByInverses(s system[float32], size int) []float32 {
	if s.a.Upper {
		s.a, s.view = s.a.Reversed(), s.view.UpsideDown(s.a.N)
	}
	n, x := s.a.N, slices.Clone(s.b.Data)
	a := make([]float32, 0, n*n)
	for _, element := range s.a.Block(0, n).Data {
		a = append(a, float32(element))
	}
	for top := 0; top < n; top += size {
		rows := min(size, n-top)
		inverse := blas32.General{Rows: rows, Cols: rows, Stride: rows, Data: make([]float32, rows*rows)}
		for i := range rows {
			inverse.Data[i*rows+i] = 1
		}
		block := blas32.Triangular{Uplo: blas.Lower, Diag: blas.NonUnit, N: rows, Stride: n, Data: a[top*n+top:]}
		blas32.Trsm(blas.Left, blas.NoTrans, 1, block, inverse)
		for column := range s.rhs {
			rest := make([]float32, rows)
			for i := range rest {
				rest[i] = x[s.view.Index(top+i, column)]
				for k := range top {
					rest[i] -= a[(top+i)*n+k] * x[s.view.Index(k, column)]
				}
			}
			for i := range rest {
				var sum float32
				for k, value := range rest {
					sum += inverse.Data[i*rows+k] * value
				}
				x[s.view.Index(top+i, column)] = sum
			}
		}
	}
	return x
}

// In every form, the ill-conditioned matrices must tell inverted blocks from substitution, and the random one cannot.
func TestResidualTellsInversesFromSubstitution(t *testing.T) {
	for family, sizes := range map[string][]int{random: {1, 128}, gaussian: {1, 128}, differences: {1, 16, 32, 128}} {
		for form := range 4 {
			s := hostSystem(family, 200, 20, form&1 != 0, form&2 != 0)
			check := s.check(sync.OnceValue(s.reference))
			for _, size := range sizes {
				x := solveByInverses(s, size)
				ratio, _ := s.residualRatio(x)
				name := fmt.Sprintf("%s, upper %v, unit %v, blocks of %d", family, s.a.Upper, s.a.Unit, size)
				t.Logf("%s: the ratio is %.3g", name, ratio)
				stable := size == 1 || family == random
				if result := check(x); (result.Mismatches == 0) != stable || (ratio <= residualLimit) != stable {
					t.Errorf("%s: the ratio is %.3g, and the check says %q", name, ratio, result)
				}
			}
		}
	}
}

// "suite check" tries the axis on the small dataset, so that must be large enough.
func TestSmallDatasetShowsInverses(t *testing.T) {
	s := hostSystem(differences, 40, 20, false, false)
	for _, size := range []int{16, 32, 64} {
		if ratio, _ := s.residualRatio(solveByInverses(s, size)); ratio <= residualLimit {
			t.Errorf("with inverted blocks of %d, the ratio is %.3g", size, ratio)
		}
	}
}

func TestResidualRatioIsLAPACKs(t *testing.T) {
	s := hostSystem(gaussian, 2, 3, false, false)
	copy(s.a.Buffer.Data, []float32{2, -3, float32(math.NaN()), 4})
	copy(s.b.Data, []float32{1, 2.5, 0, 0, 1, 3})
	s.alpha = 2
	// The first two are exact. The last has a residual of 1, and the norms of A and x are 5 and 3.
	ratio, column := s.residualRatio([]float32{1, 2, 0, 0, 1, 2})
	if math.Abs(ratio*15/0x1p24-1) > 1e-12 || column != 2 {
		t.Errorf("the ratio is %v in column %d, want 2²⁴/15 in column 2", ratio, column)
	}
	for _, value := range []float64{0, math.NaN(), math.Inf(1)} {
		ratio, column := s.residualRatio([]float32{float32(value), 0, 0, 0, 1, 2.25})
		if ratio <= residualLimit || column != 0 {
			t.Errorf("with %v as an unknown, the ratio is %v in column %d", value, ratio, column)
		}
	}
}

// The bound on each element holds only while κ·u is below 1, at any size.
func TestConditionIsLargeAndBounded(t *testing.T) {
	for _, family := range []string{gaussian, differences} {
		for _, n := range []int{40, 1000} {
			for form := range 4 {
				s := hostSystem(family, n, 1, form&1 != 0, form&2 != 0)
				condition := triangular.Sensitivity[float32](s.a.Block(0, n)) / matrix.Roundoff[float32]()
				t.Logf("%s, n = %d, form %d: the condition is %.3g", family, n, form, condition)
				if !(condition > 1e3 && condition < 1e6) {
					t.Errorf("%s, n = %d, form %d: the condition is %.3g, want 10³ to 10⁶", family, n, form, condition)
				}
			}
		}
	}
}

// This solver inverts each triangle of 16 rows, and is otherwise the built-in one.
func TestKernelThatInvertsIsWrong(t *testing.T) {
	inverts := suitetest.Edit{
		File: "cpu_bands.cl",
		Old:  "    for (int row = begin; row < end; row++) {\n        REAL rest = y[row * direction];",
		New: `
    REAL x[BAND_LINES] = {0}, inverse[BAND_LINES];
    for (int k = begin; k < end; k++)
        for (int row = k; row < end; row++) {
            REAL rest = row == k;
            for (int column = k; column < row; column++)
                rest -= l[index_of(view, row, column)] * inverse[column - begin];
            inverse[row - begin] = rest * inverse_of(l + index_of(view, row, row), unit);
            x[row - begin] += inverse[row - begin] * y[k * direction];
        }
    for (int row = begin; row < end; row++)
        y[row * direction] = x[row - begin];
    for (int row = end; row < end; row++) {
        REAL rest = 0;`,
	}
	wider := suitetest.Edit{File: "cpu_bands.cl", Old: "BAND_LINES 8", New: "BAND_LINES 16"}
	outcome := suitetest.Command(t, suitetest.CPU(t, 4, 16), "run", "--benchmarks", suitetest.Edited(t, inverts, wider),
		"--variant", "cpu", "--param", "n=257", "--param", "rhs=2", "--param", "matrix=random,differences",
		"--param", "type=float,double")
	if len(outcome.Cases) != 4 {
		t.Fatalf("got %+v, want 4 cases", outcome)
	}
	for _, c := range outcome.Cases {
		caught := c.Status == "wrong" && strings.Contains(c.Message, "not backward stable")
		if hard := strings.Contains(c.ID, "matrix="); hard && !caught || !hard && c.Status != "pass" {
			t.Errorf("%s: %s: %s", c.ID, c.Status, c.Message)
		}
	}
}

// Each solver takes several blocks here, forwards and backwards.
func TestEverySolverIsBackwardStable(t *testing.T) {
	hard := []string{"--param", "n=301", "--param", "matrix=gaussian,differences", "--param", "triangle=lower,upper"}
	for _, solver := range [][]string{
		{"--variant", "portable"},
		{"--variant", "gpu-steps", "--param", "type=double"},
		{"--variant", "gpu-slivers", "--define", "ITEM_ROWS=8"},
		{"--variant", "gpu", "--define", "SOLVER=3"},
		{"--variant", "cpu", "--param", "rhs=1,70"},
	} {
		suitetest.Passes(t, slices.Concat(hard, solver)...)
	}
}
