package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A row is one case against one peer. The times are in nanoseconds.
type row struct {
	id     string
	ours   float64
	peer   string
	theirs float64
}

func (r row) ratio() float64 { return r.ours / r.theirs }

// An outcome is a sweep, with a row for each of its shapes that was timed.
type outcome struct {
	name   string
	shapes int
	rows   []row
}

// againstFastest keeps each case's row with its fastest peer. A case's rows lie together.
func againstFastest(rows []row) (kept []row) {
	for _, r := range rows {
		switch last := len(kept) - 1; {
		case last < 0 || kept[last].id != r.id:
			kept = append(kept, r)
		case r.theirs < kept[last].theirs:
			kept[last] = r
		}
	}
	return kept
}

func printRows(w io.Writer, rows []row) {
	for _, r := range rows {
		if r.peer == "" {
			fmt.Fprintf(w, "| `%s` | %.1f | | | |\n", r.id, r.ours/1e3)
			continue
		}
		fmt.Fprintf(w, "| `%s` | %.1f | %s | %.1f | %.3f |\n", r.id, r.ours/1e3, r.peer, r.theirs/1e3, r.ratio())
	}
}

// Short shapes time little more than a launch, and would flatter a mean over all shapes.
const longNS, fewestShapes = 100e3, 10

// byLength parts the shapes that take the peer over longNS from the rest.
func byLength(rows []row) (long, short []row) {
	for _, r := range rows {
		if r.theirs > longNS {
			long = append(long, r)
		} else {
			short = append(short, r)
		}
	}
	return long, short
}

func printSummary(w io.Writer, swept []outcome) {
	if len(swept) > 0 {
		fmt.Fprintln(w, "\n| Sweep | The peer takes | Shapes | Geometric mean | Worst ratio | Its case | Ours (µs) | Peer (µs) |")
		fmt.Fprintln(w, "|---|---|--:|--:|--:|---|--:|--:|")
	}
	for _, o := range swept {
		long, short := byLength(o.rows)
		printGroup(w, o.name, fmt.Sprintf("over %g µs", longNS/1e3), long)
		printGroup(w, o.name, "less", short)
		if missing := o.shapes - len(o.rows); missing > 0 {
			fmt.Fprintf(w, "| %s | not timed | %d | | | | | |\n", o.name, missing)
		}
	}
}

func printGroup(w io.Writer, sweep, group string, rows []row) {
	if len(rows) == 0 {
		return
	}
	var ratios []float64
	for _, r := range rows {
		ratios = append(ratios, r.ratio())
	}
	count := fmt.Sprint(len(rows))
	if len(rows) < fewestShapes {
		count = "only " + count
	}
	worst := slices.MaxFunc(rows, func(a, b row) int { return cmp.Compare(a.ratio(), b.ratio()) })
	fmt.Fprintf(w, "| %s | %s | %s | %.2f | %.2f | `%s` | %.1f | %.1f |\n",
		sweep, group, count, stat.GeometricMean(ratios, nil), worst.ratio(), worst.id, worst.ours/1e3, worst.theirs/1e3)
}
