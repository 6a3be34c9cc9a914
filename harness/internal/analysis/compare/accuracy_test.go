package compare

import (
	"strings"
	"testing"

	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/record"
)

func TestAChangeOfAccuracyIsJudgedBesideTheTime(t *testing.T) {
	run := func(time, worst, mean float64) *record.Result {
		c := passing("math/portable/default", around(time, 0.01)...)
		c.Check.ULP = &record.ULP{Worst: worst, WorstAt: "sin(3)", Mean: mean}
		return interleaved(result(c))
	}
	otherInput := run(1, 3, 1)
	otherInput.Cases[0].InputSHA256 = "other"
	for name, test := range map[string]struct {
		next    *record.Result
		verdict Verdict
		finding evidence.Finding
		says    string
	}{
		"a little worse":        {run(1, 1.9, 0.45), Same, evidence.Good, ""},
		"a worse worst error":   {run(1, 3, 0.4), LessAccurate, evidence.Slower, "from 1.5 to 3 ULP"},
		"a worse mean":          {run(1, 1.5, 0.6), LessAccurate, evidence.Slower, "from 0.4 to 0.6"},
		"speed for accuracy":    {run(0.5, 3, 0.4), LessAccurate, evidence.Slower, "at sin(3)"},
		"slower too":            {run(2, 3, 0.4), Slower, evidence.Slower, "from 1.5 to 3 ULP"},
		"better":                {run(1, 0.5, 0.25), MoreAccurate, evidence.Good, "from 1.5 to 0.5 ULP"},
		"accuracy for speed":    {run(2, 0.5, 0.25), Slower, evidence.Slower, "from 1.5 to 0.5 ULP"},
		"better only in a mean": {run(1, 3, 0.25), LessAccurate, evidence.Slower, "from 1.5 to 3 ULP"},
		"another input":         {otherInput, Incomparable, evidence.Unproven, ""},
	} {
		c := Results(run(1, 1.5, 0.4), test.next, DefaultThreshold)
		row := c.Rows[0]
		news, _ := c.Bisect(0)
		bad := news == Bad
		if row.Verdict != test.verdict || c.Evidence().Verdict() != test.finding || bad != (test.finding == evidence.Slower) {
			t.Errorf("%s: %s, with the finding %v, and bad is %v", name, row.Verdict, c.Evidence().Verdict(), bad)
		}
		if !strings.Contains(row.Explanation(), test.says) || (row.Accuracy == "") != (test.says == "") {
			t.Errorf("%s: %q, want %q", name, row.Explanation(), test.says)
		}
	}
	if c := Results(run(1, 8000, 900), run(1, 8100, 910), DefaultThreshold); c.Rows[0].Verdict != Same {
		t.Errorf("a change within the threshold is %s", c.Rows[0].Verdict)
	}
}
