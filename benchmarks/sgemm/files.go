package sgemm

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strconv"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/kit/matrix"
)

// A dense matrix is column-major.
type dense struct {
	rows, columns int
	values        []float32
}

// read loads a folder whose inputs are A, B and Bᵀ. B is never opened: Parboil's medium set names
// another file in its place.
func read(c *harness.Case) (problem, error) {
	folder := c.Folder()
	if len(folder.Inputs) != 3 {
		return problem{}, fmt.Errorf("%s: sgemm needs 3 inputs (A, B and B's transpose), and the folder names %d", folder.Path, len(folder.Inputs))
	}
	aPath, btPath := folder.Inputs[0], folder.Inputs[2]
	a, err := readMatrix(aPath)
	if err != nil {
		return problem{}, err
	}
	bt, err := readMatrix(btPath)
	if err != nil {
		return problem{}, err
	}
	if bt.columns != a.columns {
		return problem{}, fmt.Errorf("%s: B's transpose has %d columns, but A in %s has %d", btPath, bt.columns, aPath, a.columns)
	}
	p := problem{m: a.rows, n: bt.rows, k: a.columns}
	if folder.Output != "" {
		stored, err := readMatrix(folder.Output)
		if err != nil {
			return problem{}, err
		}
		if stored.rows != p.m || stored.columns != p.n {
			return problem{}, fmt.Errorf("%s: the matrix is %d × %d, but the product is %d × %d", folder.Output, stored.rows, stored.columns, p.m, p.n)
		}
		p.stored = stored.values
	}
	p.a, p.bt = harness.InputFrom(c, "a", a.values), harness.InputFrom(c, "bt", bt.values)
	return p, nil
}

// readMatrix reads the number of rows, the number of columns, and then the elements.
func readMatrix(path string) (dense, error) {
	text, err := datasets.OpenText(path)
	if err != nil {
		return dense{}, err
	}
	defer text.Close()
	var m dense
	if m.rows, err = readExtent(text, "the number of rows"); err != nil {
		return dense{}, err
	}
	if m.columns, err = readExtent(text, "the number of columns"); err != nil {
		return dense{}, err
	}
	if err := text.Claim(m.rows*m.columns, 1, "elements"); err != nil {
		return dense{}, err
	}
	m.values = make([]float32, m.rows*m.columns)
	what := fmt.Sprintf("one of the %d × %d elements", m.rows, m.columns)
	for i := range m.values {
		value, err := text.NextFloat(what)
		if err != nil {
			return dense{}, err
		}
		if m.values[i] = float32(value); math.IsInf(float64(m.values[i]), 0) {
			return dense{}, text.Errorf("%g is too large for single precision", value)
		}
	}
	return m, text.End()
}

func readExtent(text *datasets.Text, what string) (int, error) {
	extent, err := text.NextInt(what)
	if err == nil && (extent < 1 || extent > matrix.MaxExtent) {
		err = text.Errorf("%s is %d, and must be from 1 to %d", what, extent, matrix.MaxExtent)
	}
	return extent, err
}

// writeMatrix writes Parboil's one line, with the fewest digits that read back exactly.
func writeMatrix(w io.Writer, m dense) error {
	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriter(w)
	_, _ = fmt.Fprintf(out, "%d %d", m.rows, m.columns)
	for _, value := range m.values {
		_, _ = out.Write(strconv.AppendFloat(append(out.AvailableBuffer(), ' '), float64(value), 'g', -1, 32))
	}
	_ = out.WriteByte('\n')
	return out.Flush()
}
