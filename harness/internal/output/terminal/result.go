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
	device, fewChunks := roofline.Of(result), countChunks(result) <= mostChunksListed
	var rows [][]any
	for _, c := range result.Cases {
		rows = append(rows, []any{units.Text(c.ID), status(w, c.Status), units.Time(c.KernelNS), units.Spread(c), units.Rate(c), device.Describe(c)})
		for _, stage := range stagesShown(c, stages, fewChunks) {
			rows = append(rows, []any{"  " + units.Text(stage.Name), "", units.Duration(stage.NS), "", units.StageRate(stage), ""})
		}
	}
	Table(w, []any{"case", "status", "time", "spread", "rate", "limit"}, rows, "time", "spread", "rate")
	messages(w, result.Cases)
}
