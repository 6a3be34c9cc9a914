package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/flags"
	"clsuite/harness/internal/commands/run"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/record"

	"github.com/spf13/pflag"
)

// A judge holds the flags that compare and ab share.
type judge struct {
	*commands.App
	options                 *flags.Options
	threshold               *flags.Threshold
	metric                  *flags.Metric
	maxRounds               int
	stored, bisect, allRows bool
	slowdown                flags.Threshold
}

func newJudge(a *commands.App, set *pflag.FlagSet, choosing flags.Trait) *judge {
	j := &judge{
		App: a, options: flags.Defaults().Register(set, choosing|flags.Building|flags.Timing|flags.Reporting),
		threshold: flags.ThresholdFlag(set), metric: flags.MetricFlag(set),
	}
	flags.IntVar(set, &j.maxRounds, "max-rounds",
		"measure an unsure case again until it has `N` rounds (default: 4 times --rounds)")
	set.BoolVar(&j.allRows, "all-rows", false, "also list the cases that are unchanged, closely bounded or skipped")
	j.addBisectionFlags(set)
	return j
}

// criterion checks the flags against the rounds that every case gets.
func (j *judge) criterion() (measure.Criterion, error) {
	const usualGrowth = 4
	rounds := j.options.Settings.Rounds
	by := measure.Criterion{Threshold: float64(*j.threshold), Metric: j.metric.Metric}
	by.MaxRounds = cmp.Or(j.maxRounds, min(usualGrowth*rounds, flags.MaxRounds))
	if j.maxRounds == 0 {
		by.RoundsForBound = usualGrowth * flags.Defaults().Settings.Rounds
	}
	if by.MaxRounds < rounds || by.MaxRounds > flags.MaxRounds {
		return by, fmt.Errorf("--max-rounds must be from --rounds, which is %d, to %d", rounds, flags.MaxRounds)
	}
	return by, nil
}

// request is what the options ask for, with the times that the metric needs.
func (j *judge) request(o *flags.Options, names []string) (*workflow.Request, error) {
	o.Settings.Compile = o.Settings.Compile || j.metric.Metric == record.CompileTime
	return o.Request(names)
}

// A side names one of the two runs in JSON.
type side struct {
	File    string `json:"file"`
	Started string `json:"started"`
	Device  string `json:"device"`
}

func newSide(file string, result *record.Result) side {
	return side{file, result.Started.Format(time.RFC3339), run.Device(result.Device)}
}

// A baseline is a result with the name of its file.
type baseline struct {
	*record.Result
	path string
}

// settle ends a comparison whose first rounds ended with err. It measures the doubtful cases again, closes the
// files, of which the last is the new side's, and concludes.
func (j *judge) settle(ctx context.Context, err error, sides measure.Sides, by measure.Criterion,
	m *workflow.Measurement, base baseline, files ...*workflow.ResultFile) error {
	var c *compare.Comparison
	next := files[len(files)-1]
	if err == nil {
		c, err = sides.Settle(base.Result, next.Result(), by, m.Rounds(ctx))
	}
	m.End()
	// A result that cannot be written leaves the comparison valid.
	unsaved := j.Close(files...)
	if err != nil {
		return errors.Join(err, unsaved)
	}
	return cmp.Or(unsaved, j.conclude(c, base.path, next.Path))
}

// conclude prints a comparison and gives its exit code.
func (j *judge) conclude(c *compare.Comparison, baseFile, newFile string) error {
	if j.options.JSON {
		j.Say("compared %s with the baseline %s", newFile, baseFile)
	}
	d := document(c, baseFile, newFile, j.allRows).For(struct {
		Baseline side   `json:"baseline"`
		New      side   `json:"new"`
		Answer   string `json:"answer"`
		*compare.Comparison
	}{newSide(baseFile, c.Base), newSide(newFile, c.New), c.Answer().String(), c})
	if err := j.Show(d, j.options.JSON); err != nil {
		return err
	}
	if j.bisect {
		return j.judgeCommit(c)
	}
	verdict := j.Verdict(c.Evidence(), j.options.Strict, nothingCompared)
	if verdict == nil && c.Undecided {
		j.Say("warning: the confidence intervals are wide, so a small slowdown may be hidden; --strict refuses that")
	}
	return verdict
}

const nothingCompared = "nothing could be compared"
