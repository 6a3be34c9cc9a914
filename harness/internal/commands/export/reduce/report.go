package reduce

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"clsuite/harness/internal/bench/reproducer"
	"clsuite/harness/internal/bench/specimen"
	"clsuite/harness/verify"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// A Report is the outcome of a reduction.
type Report struct {
	Sides
	evidence
	// CutShort is set if the budget or an interruption ended the search, and Fault if an error did.
	CutShort bool
	Fault    error
	// Vanished is set if no candidate, nor the original, failed in the last check.
	Vanished bool
	// HidesValues is set by Write, if the README.md has Hidden in the place of a value.
	HidesValues bool

	original specimen.Specimen
	// confirmed is set if the specimen has failed once more, in new processes.
	confirmed bool
	tried     int
	took      time.Duration
}

// Summary says in one line what the reduction has achieved.
func (r *Report) Summary() string {
	return fmt.Sprintf("from %s to %s, in %v and %s", describeSize(r.original), describeSize(r.Specimen),
		r.took.Round(time.Second), english.Plural(r.tried, "candidate", ""))
}

func subjectOf(s specimen.Specimen) string {
	if s.Kernel == "" {
		return "the program"
	}
	return s.Kernel
}

func describeSize(s specimen.Specimen) string {
	lines := english.Plural(lineCount(s.Source), "line", "")
	if s.Kernel == "" {
		return lines
	}
	return fmt.Sprintf("%s, %s and %s of data", lines, english.Plural(s.Items(), "work-item", ""),
		humanize.IBytes(uint64(s.Bytes())))
}

// Write fills an empty folder with a reproducer and its README.md. command is the one that was typed.
func (r *Report) Write(folder, command string) error {
	j := r.Job()
	j.Device = r.Tested.Device
	for i, b := range r.Buffers {
		declared, want := j.Buffers[i], r.want.Of(b)
		// The reproducer checks anyway that an input stays as it is.
		if declared.Written = b.Written || !bytes.Equal(want, b.Bytes); !declared.Written || !r.standard.criterion.compares(b) {
			continue
		}
		g := r.standard.criterion.gauge(b, want)
		declared.Check = func(int, []byte) verify.Result { return verify.Result{} }
		declared.Wanted = func() verify.Wanted {
			return verify.Wanted{Count: g.components(), At: func(at int) (any, float64) { return g.load(want, at), g.tolerance(at) }}
		}
	}
	program := reproducer.Program{Title: subjectOf(r.Specimen), Source: r.Source, Options: r.Options}
	if err := reproducer.Write(folder, j, nil, program); err != nil {
		return err
	}
	readme := r.readme(command)
	r.HidesValues = strings.Contains(readme, Hidden)
	return os.WriteFile(filepath.Join(folder, "README.md"), []byte(readme), 0o666)
}
