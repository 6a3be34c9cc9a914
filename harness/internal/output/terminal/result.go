package terminal

import (
	"fmt"
	"io"

	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/record"
)

// Result writes a run's table, with each case's stages if asked, and then the cases' messages.
func Result(w io.Writer, result *record.Result, stages bool) {
	fmt.Fprintf(w, "Device: %s\n\n", Device(result.Device))
	device, fewChunks := roofline.Of(result), countChunks(result) <= mostChunksListed
	var rows [][]any
	for _, c := range result.Cases {
		rows = append(rows, []any{Text(c.ID), status(w, c.Status), Time(c.KernelNS), Spread(c), Rate(c), device.Describe(c)})
		for _, stage := range stagesShown(c, stages, fewChunks) {
			rows = append(rows, []any{"  " + Text(stage.Name), "", Duration(stage.NS), "", stageRate(stage), ""})
		}
	}
	Table(w, []any{"case", "status", "time", "spread", "rate", "limit"}, rows, "time", "spread", "rate")
	messages(w, result.Cases)
}
