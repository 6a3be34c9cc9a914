package verify

import (
	"slices"
	"strings"
	"testing"
)

func TestMismatchesAreGivenByRowAndColumn(t *testing.T) {
	const rows, columns = 700, 400
	shape := []Dimension{{"row", rows}, {"column", columns}}
	for ending, isWrong := range map[string]func(row, column int) bool{
		"[row 3, column 5] got 0, want 1":    func(row, column int) bool { return row == 3 && column == 5 },
		"are in column 399":                  func(_, column int) bool { return column == columns-1 },
		"are in row 349 to 350":              func(row, column int) bool { return row == 349 && column > 9 || row == 350 && column < 2 },
		"are in row 9 to 699, column 4 to 7": func(row, column int) bool { return row >= 9 && column/4 == 1 },
		"[row 0, column 2] got 0, want 1":    func(int, int) bool { return true },
		// These are too many runs to keep, and the box of the first ones would be too small.
		"[row 0, column 4] got 0, want 1": func(_, column int) bool { return column%2 == 0 },
	} {
		want := make([]int32, rows*columns)
		for i := range want {
			if isWrong(i/columns, i%columns) {
				want[i] = 1
			}
		}
		var inBlocks Result
		for block := range slices.Chunk(want, 1001) {
			inBlocks = inBlocks.Append(Exact(make([]int32, len(block)), block))
		}
		for _, result := range []Result{Exact(make([]int32, len(want)), want), inBlocks} {
			if got := result.Describe(shape); !strings.HasSuffix(got, ending) {
				t.Errorf("got %q, want the ending %q", got, ending)
			}
		}
	}
}
