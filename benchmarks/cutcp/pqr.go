package cutcp

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"clsuite/datasets"
)

const maxCharge = 1e6

// A PQR file has one of two layouts. In PDB's, x, y and z fill columns 31 to 54 and may touch. In
// APBS's, blanks separate all fields.
const (
	firstColumn, coordinateWidth = 30, 8
	// chargeWidth is how far past z the charge reaches.
	chargeWidth = 8
)

var (
	keyword       = regexp.MustCompile(`^(?i:ATOM|HETATM)(\s|\d|$)`)
	coordinate    = regexp.MustCompile(`^\s*-?\d*\.\d{3}$`)
	residueNumber = regexp.MustCompile(`^[[:alpha:]]?-?\d+[[:alpha:]]?$`) // perhaps between a chain and an insertion code
	atomValues    = []string{"x", "y", "z", "the charge", "the radius"}
)

// A pqr is a file being read. Some lines can be read in two ways, and the other lines decide.
type pqr struct {
	*datasets.Text
	atoms []float32
	// Each doubt is the error for the first line that is ambiguous if the flag beside it is set.
	radiusDoubt, chainDoubt   error
	hasRadii, hasNumberChains bool
}

// readPQR reads the ATOM and HETATM records of a PQR file, and ignores its other lines.
func readPQR(path string) (system, error) {
	text, err := datasets.OpenText(path)
	if err != nil {
		return system{}, err
	}
	defer text.Close()
	file := pqr{Text: text}
	for text.Scan() {
		if err := file.readLine(text.Line()); err != nil {
			return system{}, err
		}
	}
	switch {
	case text.Err() != nil:
		return system{}, text.Err()
	case file.hasRadii && file.radiusDoubt != nil:
		return system{}, file.radiusDoubt
	case file.hasNumberChains && file.chainDoubt != nil:
		return system{}, file.chainDoubt
	case len(file.atoms) == 0:
		return system{}, fmt.Errorf("%s: there is no ATOM or HETATM line", path)
	}
	s, err := newSystem(file.atoms)
	if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (p *pqr) readLine(line string) (err error) {
	// A long serial number touches the keyword.
	match := keyword.FindStringSubmatchIndex(line)
	if match == nil {
		return nil
	}
	values := inColumns(line)
	if values == nil {
		if values, err = p.betweenBlanks(withoutElement(strings.Fields(line[match[2]:]))); err != nil {
			return err
		}
	}
	switch {
	case len(values) > len(atomValues):
		return p.Errorf("%d fields follow z, so it is not clear which is the charge", len(values)-3)
	case len(values) == len(atomValues):
		p.hasRadii = true
	case p.radiusDoubt == nil:
		p.radiusDoubt = p.Errorf("one number follows z, and other atoms have two: either the charge or the radius is missing")
	}
	return p.addAtom(values)
}

// inColumns returns the fields from x on, or nil unless x, y, z and the charge are in PDB's columns.
func inColumns(line string) (values []string) {
	const end = firstColumn + 3*coordinateWidth
	if len(line) <= end || strings.Contains(line[:firstColumn], ".") ||
		!unicode.IsSpace(rune(line[firstColumn-1])) || unicode.IsDigit(rune(line[end])) ||
		strings.TrimSpace(line[end:min(end+chargeWidth, len(line))]) == "" {
		return nil
	}
	for start := firstColumn; start < end; start += coordinateWidth {
		field := line[start:][:coordinateWidth]
		if !coordinate.MatchString(field) {
			return nil
		}
		values = append(values, strings.TrimSpace(field))
	}
	if rest := withoutElement(strings.Fields(line[end:])); len(rest) > 0 {
		return append(values, rest...)
	}
	return nil
}

// betweenBlanks returns the fields from x on, given all that follow the keyword. It needs the radius,
// since four numbers could be any four of the five.
func (p *pqr) betweenBlanks(words []string) ([]string, error) {
	const withoutChain, withChain = 4, 5
	labels := len(words) - len(atomValues)
	if labels != withoutChain && labels != withChain || !residueNumber.MatchString(words[labels-1]) {
		return nil, p.Errorf("the atom has %d fields, which are neither in PDB's columns nor these between blanks: "+
			"ATOM, serial number, name, residue, chain (optional), residue number, x, y, z, charge, radius", 1+len(words))
	}
	if labels == withChain && isWhole(words[labels-2]) {
		p.hasNumberChains = true
	}
	if labels == withoutChain && isWhole(words[labels]) && p.chainDoubt == nil {
		p.chainDoubt = p.Errorf("other atoms have a number as their chain, so %.40s could be x or the residue number", words[labels])
	}
	return words[labels:], nil
}

func (p *pqr) addAtom(words []string) error {
	var values []float32
	for i, word := range words {
		value, err := p.Float(word, atomValues[i])
		if err != nil {
			return err
		}
		values = append(values, float32(value))
	}
	if charge := values[3]; math.Abs(float64(charge)) > maxCharge {
		return p.Errorf("the charge is %g, and the limit is ±%g", charge, maxCharge)
	}
	p.atoms = append(p.atoms, values[:4]...)
	return nil
}

// withoutElement drops the names that some programs put after the numbers: a segment or an element.
func withoutElement(words []string) []string {
	for _, word := range slices.Backward(words) {
		_, err := strconv.ParseFloat(word, 64)
		if !errors.Is(err, strconv.ErrSyntax) || !unicode.IsLetter(rune(word[0])) {
			break
		}
		words = words[:len(words)-1]
	}
	return words
}

func isWhole(word string) bool {
	_, err := strconv.Atoi(word)
	return err == nil
}
