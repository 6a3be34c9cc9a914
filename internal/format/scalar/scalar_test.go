package scalar

import (
	"math"
	"testing"
)

func TestConvertAndHolds(t *testing.T) {
	for _, test := range []struct {
		to    string
		value Number
		want  string
		holds bool
	}{
		{"char", Int(-128), "-128", true},
		{"char", Int(128), "-128", false},
		{"uchar", Int(-1), "255", false},
		{"int", Float(-2.75), "-2", false},
		{"int", Float(3), "3", true},
		{"int", Float(math.NaN()), "0", false},
		{"ulong", Int(-1), "18446744073709551615", false},
		{"ulong", Uint(math.MaxUint64), "18446744073709551615", true},
		{"ulong", Float(0x1p63), "9223372036854775808", true},
		{"long", Float(0x1p63), "-9223372036854775808", false},
		{"double", Int(math.MaxInt64), "9.223372036854776e+18", false},
		{"double", Uint(math.MaxUint64), "1.8446744073709552e+19", false},
		{"float", Int(1<<24 + 1), "1.6777216e+07", false},
		{"float", Float(math.NaN()), "NaN", true},
		{"float", Float(1e300), "+Inf", false},
		{"Half", Int(2048), "2048", true},
		{"half", Int(2049), "2048", false},
	} {
		to, err := Named(test.to)
		if err != nil {
			t.Fatal(err)
		}
		array := make([]byte, 2*to.Size)
		to.Store(array, 1, test.value)
		if got, holds := to.Load(array, 1).String(), to.Holds(test.value); got != test.want || holds != test.holds {
			t.Errorf("%v as %s: got %s, %t; want %s, %t", test.value, test.to, got, holds, test.want, test.holds)
		}
	}
}
