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
	pattern, symmetric bool
	size, stored       int
}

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
	choices := [][]string{{"%%matrixmarket"}, {"matrix"}, {"coordinate"}, {"real", "integer", "pattern"}, {"general", "symmetric"}}
	words := strings.Fields(strings.ToLower(m.Line()))
	if len(words) != len(choices) || words[0] != choices[0][0] {
		return m.Errorf("the file must open with a banner such as \"%%%%MatrixMarket matrix coordinate real general\"")
	}
	for i, word := range words {
		if !slices.Contains(choices[i], word) {
			return m.Errorf("the banner says %.40q, and spmv reads only %s", word, strings.Join(choices[i], " or "))
		}
	}
	m.pattern, m.symmetric = words[3] == "pattern", words[4] == "symmetric"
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
	m.size, m.stored = sizes[0], sizes[2]
	if m.size != sizes[1] || m.size < 1 || m.size > maxRows {
		return m.Errorf("the matrix is %d × %d, and must be square, with 1 to %d rows", sizes[0], sizes[1], maxRows)
	}
	// The limit on a text file's size keeps the entries below maxEntries, even once mirrored.
	return m.Claim(m.stored, m.wordsPerEntry(), "entries")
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
			if m.symmetric && e.row != e.column {
				visit(entry{e.column, e.row, e.value})
			}
		}
	}
	lengths := make([]uint32, m.size)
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
		if m.symmetric && lower && upper {
			return nil, m.Errorf("a symmetric file holds one triangle, and this one has entries in both: is it general?")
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
		if index < 1 || index > m.size {
			return entry{}, m.Errorf("%s is %d, and must be from 1 to %d", what, index, m.size)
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
