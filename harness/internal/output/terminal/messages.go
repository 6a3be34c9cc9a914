package terminal

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

// messages writes why cases did not pass, and their warnings and notes.
func messages(w io.Writer, cases []*record.Case) {
	for _, c := range cases {
		say := func(kind, message string) {
			fmt.Fprintf(w, "\n%s: %s: %s\n", units.Text(c.ID), kind, strings.ReplaceAll(units.Text(message), "\n", "\n    "))
		}
		if c.Message != "" {
			say(status(w, c.Status), c.Message)
		}
		for _, warning := range c.Warnings {
			say(tint(w, doubtful, "warning"), warning)
		}
		for _, note := range c.Notes {
			say("note", note)
		}
	}
}

// sharedMessages is messages for many cases with one cause, such as a syntax error: it writes each
// text once, under the first case that has it.
func sharedMessages(w io.Writer, cases []*record.Case) {
	var firsts []*record.Case
	repeats := map[string]int{}
	text := func(c *record.Case) string {
		return strings.Join(slices.Concat([]string{string(c.Status), strings.ReplaceAll(c.Message, c.ID, "")}, c.Warnings, c.Notes), "\x00")
	}
	for _, c := range cases {
		if repeats[text(c)]++; repeats[text(c)] == 1 {
			first := *c
			firsts = append(firsts, &first)
		}
	}
	for _, c := range firsts {
		if others := repeats[text(c)] - 1; others > 0 {
			c.ID += fmt.Sprintf(" and %d more", others)
		}
	}
	messages(w, firsts)
}
