package lbm

import (
	"fmt"
	"unicode/utf8"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/kit/floatfile"
)

func read(c *harness.Case) (input, error) {
	folder := c.Folder()
	counts, err := folder.Counts("steps")
	if err != nil {
		return input{}, err
	}
	if c.IntOr("steps", counts[0]) == counts[0] && counts[0] > maxSteps {
		return input{}, fmt.Errorf("%s: DESCRIPTION's %d steps are past the limit of %d", folder.Path, counts[0], maxSteps)
	}
	p, err := newProblem(c)
	if err != nil {
		return input{}, err
	}
	obstacles, err := readObstacles(folder.Inputs[0], p)
	if err != nil {
		return input{}, err
	}
	in := input{problem: p, obstacles: harness.InputFrom(c, "obstacles", obstacles)}
	if folder.Output != "" && p.steps == counts[0] {
		in.stored, err = floatfile.Read(folder.Output, 3*p.cells(), "the velocities")
	}
	return in, err
}

// readObstacles reads a line for each row of cells, in which "." is open and all else is solid.
func readObstacles(path string, p problem) ([]uint8, error) {
	text, err := datasets.OpenText(path)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	var obstacles []uint8
	for row := range p.ny * p.nz {
		if !text.Scan() {
			if err := text.Err(); err != nil {
				return nil, err
			}
			return nil, text.Errorf("the file ends after %d rows, and the box has %d × %d", row, p.ny, p.nz)
		}
		line := text.Line()
		if length := utf8.RuneCountInString(line); length != p.nx {
			return nil, text.Errorf("the row has %d cells, and nx is %d", length, p.nx)
		}
		for _, cell := range line {
			if cell == '.' {
				obstacles = append(obstacles, 0)
			} else {
				obstacles = append(obstacles, 1)
			}
		}
	}
	return obstacles, text.End()
}
