package main

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestSummaryPartsLongShapesFromShortAndCountsTheFastestPeer(t *testing.T) {
	swept := []outcome{{"a < b", 4, againstFastest([]row{
		{id: "x", ours: 8000, theirs: 4e5}, {id: "x", ours: 8000, theirs: 1000}, {id: "y", ours: 1000, theirs: 2000},
		{id: "z", ours: 9e4, theirs: 3e5},
	})}}
	var summary strings.Builder
	printSummary(&summary, swept)
	for _, want := range []string{
		"| a < b | over 100 µs | only 1 | 0.30 | 0.30 | `z` | 90.0 | 300.0 |",
		"| a < b | less | only 2 | 2.00 | 8.00 | `x` | 8.0 | 1.0 |",
		"| a < b | not timed | 1 |",
	} {
		if !strings.Contains(summary.String(), want) {
			t.Errorf("got %s\nwant the row %s", &summary, want)
		}
	}
	var chart struct {
		Points []struct{} `xml:"g>circle"`
	}
	if err := xml.Unmarshal(drawChart(swept), &chart); err != nil || len(chart.Points) != 3 {
		t.Errorf("the chart has %d points (%v)", len(chart.Points), err)
	}
}

func TestShapesFollowTheSeed(t *testing.T) {
	for i, c := range sweeps("cpu", 1, 3) {
		if !reflect.DeepEqual(c.args, sweeps("cpu", 1, 3)[i].args) || reflect.DeepEqual(c.args, sweeps("cpu", 2, 3)[i].args) {
			t.Errorf("%s draws %v", c.sweep, c.args)
		}
	}
}

func TestAPeersFailureCostsOneCase(t *testing.T) {
	picky := peer{name: "picky", time: each(func(_ context.Context, ours measured) (float64, error) {
		if ours.ID == "b" {
			return 0, errors.New("no")
		}
		return 1, nil
	})}
	var entrants []*entrant
	for _, id := range []string{"a", "b", "c"} {
		entrants = append(entrants, &entrant{measured: measured{ID: id}, theirs: make([][]float64, 1)})
	}
	err := picky.timeAll(t.Context(), entrants, 0)
	if err == nil || err.Error() != "picky on b: no" || len(entrants[1].theirs[0]) != 0 || len(entrants[2].theirs[0]) != 1 {
		t.Errorf("got the error %v, and the times %v and %v", err, entrants[1].theirs, entrants[2].theirs)
	}
}

// The stand-in for suite passes every case that it is given.
const passingSuite = `#!/bin/sh
printf '{"cases": ['
for word; do
  case $word in case-*) printf '%s{"id": "%s", "status": "pass", "kernel_ns": 2000}' "$comma" "$word"; comma=, ;; esac
done
echo ']}'
`

func TestAnInterruptionLosesOneBatchAndLeavesNoFiles(t *testing.T) {
	*suite, *turns = filepath.Join(t.TempDir(), "suite"), 1
	if err := os.WriteFile(*suite, []byte(passingSuite), 0o755); err != nil {
		t.Fatal(err)
	}
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	slow := peer{name: "slow", readsInputs: true, time: each(func(context.Context, measured) (float64, error) { return 8000, nil })}
	fast := peer{name: "fast", time: each(func(ctx context.Context, ours measured) (float64, error) {
		if ours.ID == "case-25" {
			interrupt()
		}
		return 1000, ctx.Err()
	})}
	c := contest{sweep: "long", shapes: 30, peers: []peer{slow, fast}}
	for i := range c.shapes {
		c.args = append(c.args, fmt.Sprint("case-", i))
	}
	var printed strings.Builder
	swept, failed := runContests(ctx, &printed, []contest{c, c})
	printSummary(&printed, swept)
	if text := printed.String(); !failed || len(swept) != 1 || strings.Count(text, "| slow |") != 20 ||
		!strings.Contains(text, "| long | less | 20 | 2.00 | 2.00 |") || !strings.Contains(text, "| long | not timed | 10 |") {
		t.Errorf("failed is %t, after\n%s", failed, text)
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

// The stand-in for a compiler writes its last argument to its output, and fails unless that is "whole".
const linker = `#!/bin/sh
printf %s "$6" >"$4"
test "$6" = whole
`

func TestAnInterruptedBuildIsRepeated(t *testing.T) {
	*builds = t.TempDir()
	l := library{name: "peer", source: "job.h", compiler: filepath.Join(t.TempDir(), "c++"), flags: []string{"part"}}
	if err := os.WriteFile(l.compiler, []byte(linker), 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := l.build(t.Context()); err == nil {
		t.Error("a failed build gives no error")
	}
	l.flags = []string{"whole"}
	program, err := l.build(t.Context())
	if built, _ := os.ReadFile(program); err != nil || string(built) != "whole" {
		t.Errorf("the timer holds %q (%v)", built, err)
	}
}
