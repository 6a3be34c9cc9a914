package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"clsuite/harness/internal/record"
)

// Title names the row's case, and both variants if they differ.
func (r *Row) Title() string {
	if r.BaseID == "" {
		return r.ID
	}
	return strings.Replace(r.ID, "/", "/"+r.Base.Variant+"→", 1)
}

// RatioText returns text such as "1.302×", or "" for 0.
func RatioText(ratio float64) string {
	if ratio == 0 {
		return ""
	}
	return figure(ratio) + "×"
}

// IntervalText returns text such as "1.281–1.322", or "" if low is 0.
func IntervalText(low, high float64) string {
	if low == 0 {
		return ""
	}
	return figure(low) + "–" + figure(high)
}

func figure(ratio float64) string {
	if ratio < 0.01 {
		return fmt.Sprintf("%.2g", ratio)
	}
	return fmt.Sprintf("%.*f", min(3, max(0, 3-int(math.Log10(ratio)))), ratio)
}

// BoundText gives an unsure row's bound, such as "at most 1.25× slower", or "".
func (r *Row) BoundText() string {
	if r.Verdict != Unsure || r.High == 0 {
		return ""
	}
	return boundText(r.High)
}

// EqualWorkNS is the new side's time for the baseline's work, which is the time that the ratio goes by.
func (r *Row) EqualWorkNS() float64 { return r.NewNS / cmp.Or(r.WorkRatio, 1) }

// Notes returns what a reader must know beside the row's figures.
func (r *Row) Notes() (notes []string) {
	if r.Reason != "" {
		notes = append(notes, r.Reason)
	}
	if r.Accuracy != "" {
		notes = append(notes, r.Accuracy)
	}
	if r.ChangedCheck != "" && r.Verdict != Incomparable {
		notes = append(notes, "the check has another "+r.ChangedCheck)
	}
	if r.Method == Sustained {
		notes = append(notes, fmt.Sprintf("the sustained rate is %.1f%% of the baseline's", 100/r.Ratio))
	}
	notes = append(notes, r.Why.Notes()...)
	if r.WhyStored != "" {
		notes = append(notes, "not replayed: "+r.WhyStored)
	}
	if r.WorkRatio != 0 {
		notes = append(notes, "the sides did different amounts of work, so the new time and the ratio are for equal work")
	}
	return notes
}

// Explanation joins the way in which the row was judged, its bound and its notes.
func (r *Row) Explanation() string {
	parts := append([]string{string(r.Method), r.BoundText()}, r.Notes()...)
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// Sentences say how the rows were judged, and what the comparison could have caught.
func (c *Comparison) Sentences() (sentences []string) {
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	if c.StatusesOnly {
		return []string{"The baseline is a check, so no times are compared."}
	}
	if c.Metric == record.CompileTime {
		say("These are compile times.")
	}
	if methods := c.methods(); methods != "" {
		say("Judged at a threshold of %.4g%%: %s.", 100*c.Threshold, methods)
	}
	if slices.ContainsFunc(c.Rows, func(row *Row) bool { return row.Unchanged }) {
		say("An unchanged case has the baseline's kernels, launches, runtime and device, and passes unless it is slower.")
	}
	if c.GeomeanCases > 1 {
		say("The geometric mean of the %d ratios is %s×.", c.GeomeanCases, figure(c.Geomean))
	}
	if c.ReplayGeomean > 0 {
		say("The baseline's own kernels now take %s× their stored times.", figure(c.ReplayGeomean))
	}
	sentences = append(sentences, c.sensitivity()...)
	if slices.ContainsFunc(c.Rows, func(row *Row) bool { return row.SetAside > 0 }) {
		say("Rounds that shared the device with another process were set aside.")
	}
	if c.Undecided && !slices.ContainsFunc(c.Rows, c.bounded) {
		say("NOTHING WAS DECIDED ABOUT SPEED.")
	}
	return sentences
}

// methods counts the rows that were compared in each way.
func (c *Comparison) methods() string {
	rows := map[Method]int{}
	for _, row := range c.Rows {
		rows[row.Method]++
	}
	var counts []string
	for _, m := range []struct {
		Method
		words string
	}{
		{Interleaved, "interleaved"}, {Replayed, "replayed"}, {Stored, "by stored times"},
		{Sustained, "by sustained rates"},
	} {
		if rows[m.Method] > 0 {
			counts = append(counts, fmt.Sprint(rows[m.Method], " ", m.words))
		}
	}
	return strings.Join(counts, ", ")
}

// sensitivity names the slowdowns that could have been caught.
func (c *Comparison) sensitivity() (sentences []string) {
	detectable := c.figures(func(row *Row) float64 { return row.Detectable })
	if len(detectable) > 0 {
		text := fmt.Sprintf("The smallest slowdown that could have been caught is about %.2f×", c.Detectable)
		if most := slices.Max(detectable); most-c.Detectable >= 0.01 {
			text += fmt.Sprintf(", and %.2f× in the noisiest case", most)
		}
		sentences = append(sentences, text+".")
	}
	blind := 0
	for _, row := range c.Rows {
		if row.Verdict == Unsure && row.Detectable == 0 {
			blind++
		}
	}
	if blind > 0 {
		text := fmt.Sprintf("Only a huge slowdown could have been caught in %d of the cases.", blind)
		sentences = append(sentences, text)
	}
	return sentences
}
