package spmv

import (
	"math"
	"slices"
	"strings"

	"clsuite/datasets"
)

// A market is a Matrix Market file whose header has been read.
type market struct {
	*datasets.Text
	pattern bool
	// symmetry is the banner's last word.
	symmetry              string
	rows, columns, stored int
}

const general, symmetric, skewSymmetric = "general", "symmetric", "skew-symmetric"

// spareRows is how many rows a matrix may have that neither an entry nor the vector vouches for.
// It keeps a short file from claiming gigabytes.
const spareRows = 1 << 20

type entry struct {
	row, column uint32
	value       float32
}

func openMarket(path string) (*market, error) {
	text, err := datasets.OpenText(path)
	if err != nil {
		return nil, err
	}
	m := &market{Text: text}
	if err = m.readBanner(); err == nil {
		err = m.readSizes()
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func (m *market) readBanner() error {
	m.Scan()
	if err := m.Err(); err != nil {
		return err
	}
	choices := [][]string{{"%%matrixmarket"}, {"matrix"}, {"coordinate"}, {"real", "integer", "pattern"}, {general, symmetric, skewSymmetric}}
	words := strings.Fields(strings.ToLower(m.Line()))
	if len(words) != len(choices) || words[0] != choices[0][0] {
		return m.Errorf("the file must open with a banner such as \"%%%%MatrixMarket matrix coordinate real general\"")
	}
	for i, word := range words {
		if !slices.Contains(choices[i], word) {
			return m.Errorf("the banner says %.40q, and spmv reads only %s", word, strings.Join(choices[i], " or "))
		}
	}
	m.pattern, m.symmetry = words[3] == "pattern", words[4]
	if m.pattern && m.symmetry == skewSymmetric {
		return m.Errorf("a pattern has no signs, and cannot be skew-symmetric")
	}
	return nil
}

func (m *market) readSizes() error {
	words, found := m.nextLine()
	if err := m.Err(); err != nil {
		return err
	}
	if !found || len(words) != 3 {
		return m.Errorf("a line of three numbers must follow the banner: rows, columns and entries")
	}
	var sizes [3]int
	for i, what := range []string{"the number of rows", "the number of columns", "the number of entries"} {
		var err error
		if sizes[i], err = m.Int(words[i], what); err != nil {
			return err
		}
	}
	m.rows, m.columns, m.stored = sizes[0], sizes[1], sizes[2]
	if min(m.rows, m.columns) < 1 || max(m.rows, m.columns) > maxRows {
		return m.Errorf("the matrix is %d × %d, and must have 1 to %d rows and columns", m.rows, m.columns, maxRows)
	}
	if m.symmetry != general && m.rows != m.columns {
		return m.Errorf("the matrix is %d × %d, and must be square to be %s", m.rows, m.columns, m.symmetry)
	}
	// The limit on a text file's size keeps the entries below maxEntries, even once mirrored.
	if err := m.Claim(m.stored, m.wordsPerEntry(), "entries"); err != nil {
		return err
	}
	if most := m.columns + m.stored + spareRows; m.rows > most {
		return m.Errorf("the header claims %d rows, and the limit for %d columns and %d entries is %d", m.rows, m.columns, m.stored, most)
	}
	return nil
}

// nextLine returns the words of the next line that is no comment.
func (m *market) nextLine() (words []string, found bool) {
	for m.Scan() {
		if line := m.Line(); line[0] != '%' {
			return strings.Fields(line), true
		}
	}
	return nil, false
}

func (m *market) wordsPerEntry() int {
	if m.pattern {
		return 2
	}
	return 3
}

// readMatrix returns the matrix, with each row's entries in the file's order.
func (m *market) readMatrix() (matrix, error) {
	entries, err := m.readEntries()
	if err != nil {
		return matrix{}, err
	}
	each := func(visit func(entry)) {
		for _, e := range entries {
			visit(e)
			switch {
			case m.symmetry == general || e.row == e.column:
			case m.symmetry == skewSymmetric:
				visit(entry{e.column, e.row, -e.value})
			default:
				visit(entry{e.column, e.row, e.value})
			}
		}
	}
	lengths := make([]uint32, m.rows)
	each(func(e entry) { lengths[e.row]++ })
	result := newMatrix(lengths)
	each(func(e entry) {
		at := result.starts[e.row+1] - lengths[e.row]
		lengths[e.row]--
		result.columns[at], result.values[at] = e.column, e.value
	})
	return result, nil
}

func (m *market) readEntries() ([]entry, error) {
	var entries []entry
	var lower, upper bool
	for words, found := m.nextLine(); found; words, found = m.nextLine() {
		if len(entries) == m.stored {
			return nil, m.Errorf("there are more entries than the %d that the header counts", m.stored)
		}
		e, err := m.parseEntry(words)
		if err != nil {
			return nil, err
		}
		lower, upper = lower || e.row > e.column, upper || e.row < e.column
		if m.symmetry != general && lower && upper {
			return nil, m.Errorf("a %s file holds one triangle, and this one has entries in both: is it general?", m.symmetry)
		}
		if m.symmetry == skewSymmetric && e.row == e.column && e.value != 0 {
			return nil, m.Errorf("a skew-symmetric matrix has zeros on its diagonal, and this one has %g", e.value)
		}
		entries = append(entries, e)
	}
	if err := m.Err(); err != nil {
		return nil, err
	}
	if len(entries) < m.stored {
		return nil, m.Errorf("the file ends after %d of its %d entries", len(entries), m.stored)
	}
	return entries, nil
}

func (m *market) parseEntry(words []string) (entry, error) {
	if len(words) != m.wordsPerEntry() {
		return entry{}, m.Errorf("by the banner an entry is %d numbers between blanks, and this line has %d", m.wordsPerEntry(), len(words))
	}
	var position [2]uint32
	for i, what := range []string{"the row", "the column"} {
		index, err := m.Int(words[i], what)
		if err != nil {
			return entry{}, err
		}
		if last := [2]int{m.rows, m.columns}[i]; index < 1 || index > last {
			return entry{}, m.Errorf("%s is %d, and must be from 1 to %d", what, index, last)
		}
		position[i] = uint32(index - 1)
	}
	if m.pattern {
		return entry{position[0], position[1], 1}, nil
	}
	value, err := m.Float(words[2], "the value")
	if err == nil && math.Abs(value) > math.MaxFloat32 {
		err = m.Errorf("the value %g is too large for float32", value)
	}
	return entry{position[0], position[1], float32(value)}, err
}
