package spmv

import (
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

const (
	realBanner    = "%%MatrixMarket matrix coordinate real general\n"
	skewBanner    = "%%MatrixMarket matrix coordinate real skew-symmetric\n"
	symmetricText = "%%MatrixMarket matrix coordinate real symmetric\n% A comment\n3 3 3\n1 1 1.5\n3 1 -2e0\n3 3 4\n"
)

// readDense reads a matrix of three columns, and returns its first three rows.
func readDense(t *testing.T, text string) (dense [3][3]float32, err error) {
	in, err := readInputs(suitetest.File(t, "a.mtx", text), suitetest.File(t, "vector.bin", suitetest.Binary(t, []float32{1, 2, 3})))
	for row := range min(in.size(), len(dense)) {
		for entry := in.starts[row]; entry < in.starts[row+1]; entry++ {
			dense[row][in.columns[entry]] += in.values[entry]
		}
	}
	return dense, err
}

func TestMatricesAsPeopleSaveThem(t *testing.T) {
	for clean, want := range map[string][3][3]float32{
		symmetricText: {{1.5, 0, -2}, {}, {-2, 0, 4}},
		skewBanner + "3 3 3\n2 1 5\n3 2 -1\n3 3 0\n":                            {{0, -5}, {5, 0, 1}, {0, -1}},
		realBanner + "2 3 2\n1 3 5\n2 1 6\n":                                    {{0, 0, 5}, {6}},
		realBanner + "3 3 3\n3 1 .5\n% Late\n1 2 7\n3 1 1\n":                    {{0, 7}, {}, {1.5}},
		"%%MatrixMarket matrix coordinate integer general\n3 3 1\n2 3 -7\n":     {{}, {0, 0, -7}},
		"%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n1 2\n2 2\n": {{0, 1}, {1, 1}},
	} {
		for how, text := range suitetest.Resaved(clean) {
			if got, err := readDense(t, text); err != nil || got != want {
				t.Errorf("%q with %s: got %v, %v", clean, how, got, err)
			}
		}
	}
}

var badMatrices = map[string]string{
	"":               "must open with a banner",
	"3 3 1\n1 1 1\n": "must open with a banner",
	"%%MatrixMarket matrix array real general\n":                           `says "array"`,
	"%%MatrixMarket matrix coordinate complex general\n":                   `says "complex"`,
	"%%MatrixMarket matrix coordinate real hermitian\n":                    `says "hermitian"`,
	"%%MatrixMarket matrix coordinate pattern skew-symmetric\n":            "has no signs",
	"%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n1 2 1\n2 1 1": "entries in both",
	realBanner:                           "three numbers",
	skewBanner + "4 3 0":                 "must be square",
	skewBanner + "3 3 1\n2 2 1":          ":3: a skew-symmetric matrix has zeros",
	skewBanner + "3 3 2\n1 2 1\n2 1 -1":  "entries in both",
	realBanner + "0 3 0":                 "must have 1 to",
	realBanner + "1000000000 3 0":        "claims 1000000000 rows",
	realBanner + "2 3 1\n3 1 1\n":        "the row is 3",
	realBanner + "4 3 1\n4 4 1\n":        "the column is 4",
	realBanner + "4 3 1\n4 3 2e38\n":     "row 4 would overflow",
	realBanner + "3 3 2000000000\n":      "claims 2000000000 entries",
	realBanner + "3 3 -1\n":              "claims -1 entries",
	realBanner + "3 3 2\n1 1 1\n":        "ends after 1 of its 2",
	realBanner + "3 3 1\n1 1 1\n2 2 2\n": ":4: there are more entries",
	realBanner + "3 3 1\n1 1\n":          "this line has 2",
	realBanner + "3 3 1\n0 1 1\n":        "the row is 0",
	realBanner + "3 3 1\n1 4 1\n":        "the column is 4",
	realBanner + "3 3 1\n1 1 1,5\n":      "comma",
	realBanner + "3 3 1\n1 1 nan\n":      "not a finite number",
	realBanner + "3 3 1\n1 1 1e39\n":     "too large for float32",
	realBanner + "3 3 1\n2 3 2e38\n":     "row 2 would overflow",
}

func TestBadMatricesAreRefused(t *testing.T) {
	for text, cause := range badMatrices {
		_, err := readDense(t, text)
		suitetest.Mentions(t, err, "a.mtx", cause)
	}
}

func TestRowsAreNotAllocatedOnTheHeadersWord(t *testing.T) {
	_, err := readDense(t, realBanner+"1000000000 1000000000 0")
	suitetest.Mentions(t, err, "vector.bin", "too short")
}

func FuzzMarket(f *testing.F) {
	f.Add(symmetricText)
	for text := range badMatrices {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// readDense panics if a row or a column is out of range.
		if _, err := readDense(t, text); err != nil {
			suitetest.Mentions(t, err, "FuzzMarket")
		}
	})
}
