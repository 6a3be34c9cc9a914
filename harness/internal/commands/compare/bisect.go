package compare

import (
	"errors"
	"fmt"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/commands"

	"github.com/spf13/pflag"
)

func (j *judge) addBisectionFlags(set *pflag.FlagSet) {
	set.BoolVar(&j.bisect, "bisect", false,
		"exit as \"git bisect run\" wants: 0 for good, 1 for bad, and 125 for no OpenCL driver or no decision")
	set.Var(&j.slowdown, "slowdown",
		"the `PERCENT` that --bisect must rule out for a good commit (default: 15%, or 50% by a CPU's stored times)")
	// Otherwise the help would also give 0% as the default.
	set.Lookup("slowdown").DefValue = "0"
}

func (j *judge) checkBisection() error {
	switch {
	case j.slowdown == 0:
	case !j.bisect:
		return errors.New("--slowdown needs --bisect; --threshold sets the least change that matters")
	case j.slowdown <= *j.threshold:
		return fmt.Errorf("--slowdown must be above --threshold, which is %v, or no commit could be bad", j.threshold)
	}
	return nil
}

// judgeCommit gives the codes of "git bisect run". A good commit needs the evidence that any other pass does.
func (j *judge) judgeCommit(c *compare.Comparison) error {
	news, note := c.Bisect(float64(j.slowdown))
	if news == compare.Bad {
		return commands.ExitFailed
	}
	if news == compare.Doubtful {
		return errors.New(note)
	}
	verdict := j.Verdict(c.Evidence(), j.options.Strict, nothingCompared)
	if errors.Is(verdict, commands.ExitUnproven) {
		return errors.New("too little was measured")
	}
	if verdict == nil && note != "" {
		j.Say("this commit counts as good: %s", note)
	}
	return verdict
}

// Untestable turns whatever prevents a verdict into the code for that. To git, 2 would mean "bad".
func Untestable(a *commands.App, err error) error {
	if err == nil || errors.As(err, new(commands.ExitCode)) {
		return err
	}
	a.Say("this commit cannot be judged: %v", err)
	return commands.ExitUntestable
}
