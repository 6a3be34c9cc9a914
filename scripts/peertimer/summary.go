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
	bytes  float64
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
		fmt.Fprintf(w, "| `%s` | %.1f | %s | %.1f | %.3f |\n", r.id, r.ours/1e3, r.peer, r.theirs/1e3, r.ratio())
	}
}

func printSummary(w io.Writer, swept []outcome) {
	if len(swept) > 0 {
		fmt.Fprintln(w, "\n| Sweep | Shapes | Geometric mean | Worst ratio | Its case | Ours (µs) | Peer (µs) |\n|---|--:|--:|--:|---|--:|--:|")
	}
	for _, o := range swept {
		var ratios []float64
		for _, r := range o.rows {
			ratios = append(ratios, r.ratio())
		}
		worst := slices.MaxFunc(o.rows, func(a, b row) int { return cmp.Compare(a.ratio(), b.ratio()) })
		fmt.Fprintf(w, "| %s | %d of %d | %.2f | %.2f | `%s` | %.1f | %.1f |\n",
			o.name, len(o.rows), o.shapes, stat.GeometricMean(ratios, nil), worst.ratio(), worst.id, worst.ours/1e3, worst.theirs/1e3)
	}
}
