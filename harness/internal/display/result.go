package display

import (
	"fmt"
	"io"
	"strings"

	"clsuite/harness/internal/limits"
	"clsuite/harness/internal/record"
)

// Result writes a run's table, with each case's stages if asked, and then the cases' messages.
func Result(w io.Writer, result *record.Result, stages bool) {
	fmt.Fprintf(w, "Device: %s\n\n", Device(result.Device))
	device, fewChunks := limits.Of(result), countChunks(result) <= mostChunksListed
	var rows [][]any
	for _, c := range result.Cases {
		rows = append(rows, []any{Text(c.ID), status(w, c.Status), Time(c.KernelNS), Spread(c), Rate(c), device.Describe(c)})
		for _, stage := range stagesShown(c, stages, fewChunks) {
			rows = append(rows, []any{"  " + Text(stage.Name), "", Duration(stage.NS), "", stageRate(stage), ""})
		}
	}
	Table(w, []any{"case", "status", "time", "spread", "rate", "limit"}, rows, "time", "spread", "rate")
	Messages(w, result.Cases)
}

// Messages writes why cases did not pass, and their warnings and notes.
func Messages(w io.Writer, cases []*record.Case) {
	for _, c := range cases {
		say := func(kind, message string) {
			fmt.Fprintf(w, "\n%s: %s: %s\n", Text(c.ID), kind, strings.ReplaceAll(Text(message), "\n", "\n    "))
		}
		if c.Message != "" {
			say(status(w, c.Status), c.Message)
		}
		for _, warning := range c.Warnings {
			say(Tint(w, Doubtful, "warning"), warning)
		}
		for _, note := range c.Notes {
			say("note", note)
		}
	}
}

func status(w io.Writer, s record.Status) string {
	tone := Doubtful
	if s == record.Pass {
		tone = Good
	} else if s.Failed() {
		tone = Bad
	}
	return Tint(w, tone, string(s))
}
