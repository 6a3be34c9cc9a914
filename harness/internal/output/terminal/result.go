package terminal

import (
	"fmt"
	"io"

	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

// Result writes a run's table, with each case's stages if asked, and then the cases' messages.
func Result(w io.Writer, result *record.Result, stages bool) {
	fmt.Fprintf(w, "Device: %s\n\n", units.Device(result.Device))
	device := roofline.Of(result)
	var rows [][]any
	for _, c := range result.Cases {
		rows = append(rows, []any{units.Text(c.ID), status(w, c.Status), units.Time(c.KernelNS), units.Spread(c), units.Rate(c), device.Describe(c), units.Time(c.CompileNS)})
		for _, stage := range stageRows(c, stages) {
			rows = append(rows, []any{"  " + stage[0], "", stage[1], "", stage[2], "", ""})
		}
	}
	Table(w, []any{"case", "status", "time", "spread", "rate", "limit", "compile"}, rows, "time", "spread", "rate", "compile")
	messages(w, result.Cases)
}
