package axpy

import (
	"math"

	"clsuite/harness/verify"

	"github.com/x448/float16"
)

// A precision describes numbers that are stored as T.
type precision[T verify.Number] struct {
	bytes      int
	arithmetic string
	// smallest is the smallest normal number.
	roundoff, smallest, largest float64

	narrow func(float64) T
	widen  func(T) float64
}

var (
	half = precision[float16.Float16]{
		bytes: 2, arithmetic: "fp32", roundoff: 0x1p-11, smallest: 0x1p-14, largest: 65504,
		narrow: func(v float64) float16.Float16 { return float16.Fromfloat32(float32(v)) },
		widen:  func(v float16.Float16) float64 { return float64(v.Float32()) },
	}
	single = precision[float32]{
		bytes: 4, arithmetic: "fp32", roundoff: verify.Roundoff32, smallest: verify.Underflow32, largest: math.MaxFloat32,
		narrow: func(v float64) float32 { return float32(v) },
		widen:  func(v float32) float64 { return float64(v) },
	}
	double = precision[float64]{
		bytes: 8, arithmetic: "fp64", roundoff: verify.Roundoff64, smallest: 0x1p-1022, largest: math.MaxFloat64,
		narrow: func(v float64) float64 { return v },
		widen:  func(v float64) float64 { return v },
	}
)

// round returns the nearest value that the precision holds.
func (p precision[T]) round(v complex128) complex128 {
	return complex(p.widen(p.narrow(real(v))), p.widen(p.narrow(imag(v))))
}
