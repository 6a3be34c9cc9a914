package spmv

import (
	"fmt"
	"math"

	"clsuite/harness"
	"clsuite/harness/kit/floatfile"
)

func read(c *harness.Case) (input, error) {
	folder := c.Folder()
	if len(folder.Inputs) != 2 {
		return input{}, fmt.Errorf("%s: DESCRIPTION's \"Inputs:\" line must name two files, the matrix and the vector", folder.Path)
	}
	in, err := readInputs(folder.Inputs[0], folder.Inputs[1])
	if err == nil && folder.Output != "" {
		in.stored, err = floatfile.ReadCounted(folder.Output, in.size(), "y")
	}
	return in, err
}

func readInputs(matrixPath, vectorPath string) (input, error) {
	market, err := openMarket(matrixPath)
	if err != nil {
		return input{}, err
	}
	defer market.Close()
	// Only the vector's length can vouch for the matrix's size, so it is read first.
	x, err := floatfile.Read(vectorPath, market.columns, "the vector")
	if err != nil {
		return input{}, err
	}
	m, err := market.readMatrix()
	if err != nil {
		return input{}, err
	}
	in := input{matrix: m, x: x}
	for row := range m.size() {
		if in.magnitude(row) > math.MaxFloat32/2 {
			return input{}, fmt.Errorf("%s: the products of row %d would overflow float32", matrixPath, row+1)
		}
	}
	return in, nil
}

func (in input) magnitude(row int) (sum float64) {
	for entry := in.starts[row]; entry < in.starts[row+1]; entry++ {
		sum += math.Abs(float64(in.values[entry]) * float64(in.x[in.columns[entry]]))
	}
	return sum
}
