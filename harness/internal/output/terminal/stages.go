package terminal

import (
	"cmp"
	"fmt"
	"slices"

	"clsuite/harness/internal/analysis/outliers"
	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

// mostChunksListed keeps a table readable.
const mostChunksListed = 8

// stageRows returns the name, the time and the rate of all a case's stages, if they were asked for. Else
// it has those of its slow chunks, and of the healthy ones in one row unless they are few.
func stageRows(c *record.Case, asked bool) (rows [][3]string) {
	add := func(name string, s record.Stage) {
		rows = append(rows, [3]string{units.Text(name), units.Duration(s.NS), units.StageRate(s)})
	}
	shown := slices.DeleteFunc(slices.Clone(c.Stages), func(s record.Stage) bool { return !asked && s.Bytes == 0 })
	if asked || len(shown) <= mostChunksListed {
		for _, stage := range shown {
			add(stage.Name, stage)
		}
		return rows
	}
	isSlow := map[string]bool{}
	for _, slow := range outliers.SlowChunks(c) {
		isSlow[slow.Name] = true
		add("slow: "+slow.Name, slow.Stage)
	}
	healthy := slices.DeleteFunc(shown, func(s record.Stage) bool { return isSlow[s.Name] })
	slices.SortFunc(healthy, func(a, b record.Stage) int { return cmp.Compare(a.GBPerS, b.GBPerS) })
	add(fmt.Sprintf("%d chunks, %s to %s", len(healthy), units.StageRate(healthy[0]), units.StageRate(healthy[len(healthy)-1])), healthy[len(healthy)/2])
	return rows
}
