package sad

import "clsuite/datasets"

// splits lists the sizes of block that a macroblock is cut into, in the output's order.
var splits = []struct{ width, height int }{{16, 16}, {16, 8}, {8, 16}, {8, 8}, {8, 4}, {4, 8}, {4, 4}}

// referenceRow fills sums for one row of macroblocks.
func (v video) referenceRow(row int, sums []uint16) {
	datasets.Parallel(v.columns()*shifts, func(start, end int) {
		var table areaTable
		for i := start; i < end; i++ {
			column, shift := i/shifts, i%shifts
			table.fill(v, column*side, row*side, shift%span-reach, shift/span-reach)
			at := column*sumsPerMacroblock + shift
			for _, split := range splits {
				for y := 0; y < side; y += split.height {
					for x := 0; x < side; x += split.width {
						sums[at] = uint16(table.sum(x, y, x+split.width, y+split.height))
						at += shifts
					}
				}
			}
		}
	})
}

// An areaTable holds at [y][x] the sum of a macroblock's differences above y and left of x.
type areaTable [side + 1][side + 1]int

func (t *areaTable) fill(v video, left, top, dx, dy int) {
	for y := range side {
		current := v.current[(top+y)*v.width+left:][:side]
		reference := v.reference[min(max(top+y+dy, 0), v.height-1)*v.width:][:v.width]
		inRow := 0
		for x, pixel := range current {
			difference := int(pixel) - int(reference[min(max(left+x+dx, 0), v.width-1)])
			inRow += max(difference, -difference)
			t[y+1][x+1] = t[y][x+1] + inRow
		}
	}
}

func (t *areaTable) sum(left, top, right, bottom int) int {
	return t[bottom][right] - t[bottom][left] - t[top][right] + t[top][left]
}
