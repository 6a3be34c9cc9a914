package cutcp

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func requireAtoms(t *testing.T, name, text string, want []float32) {
	t.Helper()
	if s, err := readPQR(suitetest.File(t, "a.pqr", text)); err != nil || !slices.Equal(s.atoms, want) {
		t.Errorf("%s: got %v (%v), want %v", name, s.atoms, err, want)
	}
}

func TestPQRAsPeopleSaveIt(t *testing.T) {
	forms := suitetest.Resaved(workedPQR)
	forms["chain"] = strings.Replace(workedPQR, "SOD  ", "SOD A", 1)
	forms["numbered chain"] = strings.Replace(workedPQR, "SOD  ", "SOD 1", 1)
	forms["long serial number"] = strings.Replace(workedPQR, "HETATM    2", "HETATM10002", 1)
	forms["long residue number"] = strings.Replace(workedPQR, "SOD     1 ", "SOD A1001B", 1)
	forms["element"] = strings.Replace(workedPQR, "1.700", "1.700 C", 1)
	for name, text := range forms {
		requireAtoms(t, name, text, workedAtoms)
		single := strings.NewReplacer("   ", " ", "  ", " ").Replace(text)
		requireAtoms(t, name+", out of its columns", single, workedAtoms)
	}
	requireAtoms(t, "no radii", strings.NewReplacer(" 1.360", "", " 1.700", "").Replace(workedPQR), workedAtoms)
}

func TestColumnsThatTouch(t *testing.T) {
	for _, atom := range [][]float32{{3, -101.5, 2, -0.25}, {-100, -200, -300, -10.5}, {1000, 2000, 3000.125, 1}} {
		line := fmt.Sprintf("HETATM12345 HD11ALEU A1001    %8.3f%8.3f%8.3f%8.4f 1.8000\n", atom[0], atom[1], atom[2], atom[3])
		for name, text := range suitetest.Resaved(line) {
			requireAtoms(t, name, text, atom)
		}
	}
	requireAtoms(t, "z runs past its column", "ATOM      1  N   GLY     1       3.000   1.500   2.0625 -0.25 1.75", []float32{3, 1.5, 2.0625, -0.25})
}

// Whichever field a line loses, and whether or not blanks take its place, no number changes its role.
func TestMissingFieldIsHarmlessOrRefused(t *testing.T) {
	atom := []float32{3, 1.5, 2, -0.25}
	for _, fields := range [][]string{
		{"ATOM  ", "    1", "  N  ", " GLY", "     7    ", "   3.000", "   1.500", "   2.000", " -0.2500", " 1.7500"},
		{"ATOM  ", "    1", "  N  ", " GLY", " A", "   7    ", "   3.000", "   1.500", "   2.000", "  -0.250", "   1.750"},
		{"ATOM", " 1", " OH2", " TIP3", " 7", " 3", " 1.5", " 2", " -0.25", " 1.75"},
		{"ATOM", " 1", " N", " GLY", " A", " 7", " 3.0", " 1.5", " 2.0", " -0.25", " 1.75", " N"},
		{"ATOM", " 1", " N", " GLY", " 2", " 7", " 3.0", " 1.5", " 2.0", " -0.25", " 1.75"},
	} {
		whole := strings.Join(fields, "") + "\n"
		requireAtoms(t, whole, whole, atom)
		for i := 1; i < len(fields); i++ {
			for _, gap := range []string{"", strings.Repeat(" ", len(fields[i]))} {
				line := strings.Join(slices.Concat(fields[:i], []string{gap}, fields[i+1:]), "") + "\n"
				if s, err := readPQR(suitetest.File(t, "a.pqr", whole+line+whole)); err != nil {
					suitetest.Mentions(t, err, "a.pqr:2: ")
				} else if !slices.Equal(s.atoms, slices.Repeat(atom, 3)) {
					t.Errorf("%q is read as %v", line, s.atoms[4:8])
				}
			}
		}
	}
}

func TestBadPQRIsRefused(t *testing.T) {
	for text, cause := range map[string]string{
		"REMARK nothing\n":                      "no ATOM",
		"ATOM":                                  ":1: the atom has 1 fields",
		"ATOM 1 N GLY 3.0 1.5 2.0 -0.25 1.75":   ":1: the atom has 9 fields",
		"ATOM 1 N GLY 1 3.000-101.500 2 -0.3 1": ":1: the atom has 9 fields",
		"ATOM 1 N GLY 1 3.0 1.5 2.0 -0.3 1.8 0": ":1: the atom has 11 fields",
		"ATOM 1 O HOH 1 0,5 0 0 1 1":            "comma",
		"ATOM 1 O HOH 1 0 nan 0 1 1":            `"nan"`,
		"ATOM 1 O HOH 1 0 0 0 1e99 1":           "the charge is +Inf",
		"ATOM 1 O HOH 1 0 0 -1e99 1 1":          "the limit is ±100000",

		"ATOM      1  N   GLY     1       3.000   1.500   2.000  1.00 20.00 -0.25 1.75": "not clear which is the charge",
		"ATOM 1 O HOH 1 0 0 0 1 1\nATOM 2 O HOH 2 1000 1000 1000 1 1":                   "2003×2003×2003 points",
	} {
		_, err := readPQR(suitetest.File(t, "bad.pqr", text))
		suitetest.Mentions(t, err, "bad.pqr", cause)
	}
}
