package reproducer

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"clsuite/harness/internal/bench/job"
)

var placesInC = map[job.Place]string{
	job.PageLocked: "PAGE_LOCKED", job.Pageable: "PAGEABLE", job.CoarseSVM: "COARSE_SVM", job.FineSVM: "FINE_SVM",
}

// writeBuffers writes the data files into a new subfolder, and returns the buffers' rows of the table in C.
func (w *writer) writeBuffers(subfolder string) (rows string, err error) {
	if err := os.Mkdir(filepath.Join(w.folder, subfolder), 0o777); err != nil {
		return "", err
	}
	for _, b := range w.job.Buffers {
		fields := []string{".name = " + stringInC(b.Name), fmt.Sprintf(".count = %d, .element_size = %d", b.Count, b.ElementSize)}
		add := func(has bool, format string, args ...any) {
			if has {
				fields = append(fields, fmt.Sprintf(format, args...))
			}
		}
		stem := subfolder + "/" + strings.TrimPrefix(w.names[b], "b_")
		add(b.Written || b.NoteIfChanged != "", ".written = 1")
		add(b.Place != job.OnDevice, ".place = %s", placesInC[b.Place])
		if i := b.Image; i != nil {
			add(true, ".image = {%d, %d, %d}, .image_type = %#X, .format = {%#X, %#X}",
				i.Width, max(i.Height, 1), max(i.Depth, 1), i.MemoryType(), i.Order, i.Type)
		}
		if b.Contents != nil {
			add(true, ".input = %s", stringInC(stem+".input"))
			err = w.write(stem+".input", b.WriteContents)
		}
		if b.Check != nil && err == nil {
			var e *expectation
			if e, err = w.expectationOf(b); err != nil {
				return "", err
			}
			add(true, ".expected = %s", stringInC(stem+".expected"))
			if err = w.writeBytes(stem+".expected", e.values); e.allowed != nil {
				add(true, ".tolerance = %s", stringInC(stem+".tolerance"))
				err = cmp.Or(err, w.writeBytes(stem+".tolerance", job.Bytes(e.allowed)))
			}
			if e.ranges != nil {
				add(true, ".ranges = %s", stringInC(stem+".ranges"))
				err = cmp.Or(err, w.writeBytes(stem+".ranges", job.Bytes(e.ranges)))
			}
		}
		if err != nil {
			return "", err
		}
		var components []string
		for _, c := range b.ElementType().Components {
			components = append(components, fmt.Sprintf("{'%c', %d, %d, %s}", c.Kind, c.Size, c.Offset, stringInC(c.Path)))
		}
		add(true, ".components = (const struct component[]){%s, {0}}", strings.Join(components, ", "))
		rows += "    {" + strings.Join(fields, ",\n     ") + "},\n"
	}
	return rows, nil
}

// An expectation has the right values in the buffer's own type, and how far each component may be
// from its own. allowed is nil where they must be exact.
type expectation struct {
	values  []byte
	allowed []float64
	// ranges, if set, decides alone. It is laid out as host.h says.
	ranges []float64
}

// Tolerance returns how far each component of a checked buffer may be from its right value, or nil if all must be exact.
func Tolerance(j *job.Job, b *job.Buffer) ([]float64, error) {
	e, err := (&writer{job: j}).expectationOf(b)
	if err != nil {
		return nil, err
	}
	if e.ranges == nil {
		return e.allowed, nil
	}
	// Two right answers can lie at the two ends of a component's first range.
	var widths []float64
	for rest := e.ranges; len(rest) > 0; rest = rest[1+2*int(rest[0]):] {
		width := rest[2] - rest[1]
		if math.IsNaN(width) {
			width = 0
		}
		widths = append(widths, width)
	}
	return widths, nil
}

// expectationOf asks the buffer's check what it wants in the place of poison.
func (w *writer) expectationOf(b *job.Buffer) (*expectation, error) {
	t := b.ElementType()
	e, count := &expectation{values: make([]byte, b.Size())}, b.Count*len(t.Components)
	// A right value that the type cannot hold is rounded, and the tolerance grows by as much.
	allow := func(right job.Right) {
		i, k, allowed := right.Element, right.Component, right.Allowed
		if off := math.Abs(t.Load(e.values, i, k).Float() - right.Value.Float()); off <= math.MaxFloat64 {
			allowed += off
		}
		if allowed > 0 && e.allowed == nil {
			e.allowed = make([]float64, count)
		}
		if at := i*len(t.Components) + k; allowed > 0 {
			e.allowed[at] = max(e.allowed[at], allowed)
		}
	}
	ask := func(filler byte, use func(job.Right)) bool {
		return w.job.AskCheck(b, filler, func(rights job.Rights) { rights.Visit(rights.First, rights.End, use) })
	}
	whole := ask(job.NaNs, func(right job.Right) {
		t.Store(e.values, right.Element, right.Component, right.Value)
		if allow(right); right.Answers != nil {
			e.ranges = append(e.ranges, float64(len(right.Answers)))
		}
		for _, answer := range right.Answers {
			e.ranges = append(e.ranges, answer.Low, answer.High)
		}
	})
	if !whole {
		return nil, fmt.Errorf("the check of %s does not compare each element with a value, by verify.Exact or verify.Within", b.Name)
	}
	// Where rounding decides between a value and 0, a check wants the one that it is given.
	if e.allowed != nil && e.ranges == nil {
		ask(0, allow)
	}
	return e, nil
}
