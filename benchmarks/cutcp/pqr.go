package cutcp

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"clsuite/datasets"
)

const maxCharge = 1e6

var atomValues = []string{"x", "y", "z", "the charge"}

// readPQR reads the ATOM and HETATM records of a PQR file, and ignores its other lines.
func readPQR(path string) (system, error) {
	text, err := datasets.OpenText(path)
	if err != nil {
		return system{}, err
	}
	defer text.Close()
	var atoms []float32
	for text.Scan() {
		words, isAtom := atomWords(text.Line())
		if !isAtom {
			continue
		}
		if atoms, err = appendAtom(atoms, text, words); err != nil {
			return system{}, err
		}
	}
	if err := text.Err(); err != nil {
		return system{}, err
	}
	if len(atoms) == 0 {
		return system{}, fmt.Errorf("%s: there is no ATOM or HETATM line", path)
	}
	s, err := newSystem(atoms)
	if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// atomWords returns the words after an atom's keyword, which a long serial number may touch.
func atomWords(line string) (words []string, isAtom bool) {
	for _, keyword := range []string{"ATOM", "HETATM"} {
		if len(line) >= len(keyword) && strings.EqualFold(line[:len(keyword)], keyword) {
			rest := line[len(keyword):]
			return strings.Fields(rest), rest == "" || strings.ContainsAny(rest[:1], " \t0123456789")
		}
	}
	return nil, false
}

// appendAtom parses: serial, name, residue, [chain,] residue number, x, y, z, charge, radius.
func appendAtom(atoms []float32, text *datasets.Text, words []string) ([]float32, error) {
	const labels, withChain = 4, 10
	if len(words) < labels+len(atomValues) {
		return nil, text.Errorf("the atom has %d fields, and x, y, z and the charge must be the 6th to the 9th", 1+len(words))
	}
	values := words[labels:]
	if !strings.ContainsAny(words[labels-1], "0123456789") || len(words) >= withChain && isNumber(words[withChain-1]) {
		values = values[1:]
	}
	if len(values) < len(atomValues) {
		return nil, text.Errorf("the atom has a chain, %q, and ends before its charge", words[labels-1])
	}
	for i, what := range atomValues {
		value, err := text.Float(values[i], what)
		if err != nil {
			return nil, err
		}
		atoms = append(atoms, float32(value))
	}
	if charge := atoms[len(atoms)-1]; math.Abs(float64(charge)) > maxCharge {
		return nil, text.Errorf("the charge is %g, and the limit is ±%g", charge, maxCharge)
	}
	return atoms, nil
}

func isNumber(word string) bool {
	_, err := strconv.ParseFloat(word, 64)
	return err == nil
}
