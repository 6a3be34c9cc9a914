package compare

import (
	"strings"
	"testing"

	"clsuite/harness/internal/record"
)

func TestACommitIsGoodOnlyIfTheSlowdownIsRuledOut(t *testing.T) {
	run := recorded(t, "epyc-idle-1")
	for name, test := range map[string]struct {
		method           Method
		low, ratio, high float64
		slowdown         float64
		want             News
		says             string
	}{
		"within the threshold":     {Interleaved, 0.8, 0.9, 1.04, 0, Good, ""},
		"closely bounded":          {Interleaved, 0.92, 1.02, 1.12, 0, Good, "at most 1.13× slower, which rules out a slowdown of 15%"},
		"noisy around no change":   {Interleaved, 0.7, 1, 1.4, 0, Doubtful, "does not rule out a slowdown of 15%: give --slowdown"},
		"noisy and slower":         {Replayed, 0.9, 1.3, 1.9, 0, Doubtful, "--max-rounds"},
		"a little slower":          {Interleaved, 1.02, 1.06, 1.1, 0, Doubtful, "at 1.060× (1.020–1.100)"},
		"a large slowdown":         {Interleaved, 0.7, 1, 1.4, 0.5, Good, "rules out a slowdown of 50%"},
		"nearer to the slowdown":   {Interleaved, 1, 1.25, 1.45, 0.5, Doubtful, "may or may not"},
		"a small slowdown":         {Interleaved, 0.92, 1.02, 1.12, 0.1, Doubtful, "a slowdown of 10%"},
		"no bound that would pass": {Interleaved, 0.4, 1, 2.5, 9, Doubtful, "may or may not"},
		"no interval":              {Interleaved, 0, 1, 0, 0, Doubtful, "may or may not"},
		"stored":                   {Stored, 0.8, 1.05, 1.35, 0, Good, "rules out a slowdown of 50%"},
		"stored and noisy":         {Stored, 0.7, 1.1, 1.7, 0, Doubtful, `bisect with "suite ab"`},
		"stored, a small slowdown": {Stored, 0.8, 1.05, 1.35, 0.2, Doubtful, "a slowdown of 20%"},
	} {
		c := &Comparison{Base: run, New: run, Threshold: DefaultThreshold, Rows: []*Row{
			{ID: "a", Verdict: Unsure, Method: test.method, Low: test.low, Ratio: test.ratio, High: test.high},
		}}
		news, note := c.Bisect(test.slowdown)
		if news != test.want || !strings.Contains(note, test.says) || (note == "") != (test.says == "") {
			t.Errorf("%s: %s, with the note %q", name, news, note)
		}
	}
}

func TestASlowMachineMakesNoCommitBad(t *testing.T) {
	for factor, want := range map[float64]News{1: Doubtful, 2: Bad} {
		base, next := result(passing("a", around(1, 0.01)...)), result(passing("a", around(20*factor, 0.01)...))
		next.Replay = &record.Replay{Cases: []record.ReplayedCase{{ID: "a", Case: passing("a", around(20, 0.01)...)}}}
		if news, note := Results(base, next, DefaultThreshold).Bisect(0); news != want {
			t.Errorf("a commit that takes %g× the time is %s: %s", factor, news, note)
		}
	}
}

func TestAnotherRuntimeMakesNoCommitBad(t *testing.T) {
	for _, next := range []*record.Case{timed("a", 20), ended("a", record.Wrong)} {
		next.Warn(record.RuntimeNotLoaded, "side B did not load new.so")
		c := Results(interleaved(result(timed("a", 1))), interleaved(result(next)), DefaultThreshold)
		if news, note := c.Bisect(0); news != Doubtful || c.Count(Slower, Failed) != 1 {
			t.Errorf("%q is %s: %s", verdicts(c), news, note)
		}
	}
}

// A bisection may skip commits, but must answer for most, and hardly ever wrongly.
func TestSimulatedBisections(t *testing.T) {
	const commits = 100
	for name, test := range map[string]struct {
		noise, work, slowdown float64
		leastRight            int
	}{
		"a good commit":                       {0.1, 1, 0, 85},
		"a bad commit":                        {0.1, 1.2, 0, 85},
		"a bad commit in much noise":          {0.4, 1.2, 0, 0},
		"a good commit, for a large slowdown": {0.4, 1, 1, 85},
	} {
		answers := map[News]int{}
		s := simulation{
			noise: logNormal(test.noise), rows: 1, work: test.work, machine: 1, threshold: DefaultThreshold,
		}
		right, wrong := Good, Bad
		if test.work > 1 {
			right, wrong = Bad, Good
		}
		misled := s.count(commits, func(c *Comparison) bool {
			news, _ := c.Bisect(test.slowdown)
			answers[news]++
			return news == wrong
		})
		if t.Log(name, answers); answers[right] < test.leastRight || misled > falsePositives*commits {
			t.Errorf("%s: %v", name, answers)
		}
	}
}

// Each case of these runs on two shared cores stands for a commit of a runtime.
func TestBisectionByStoredTimesOnASharedCPU(t *testing.T) {
	runs := []*record.Result{recorded(t, "epyc-idle-1"), recorded(t, "epyc-idle-2"), recorded(t, "epyc-idle-3")}
	answers, commits := map[float64]map[News]int{1: {}, 1.5: {}, 2: {}}, 0
	for i, base := range runs {
		next := runs[(i+1)%len(runs)]
		for at := range next.Cases {
			was, now := *base, *next
			was.Cases, now.Cases = base.Cases[at:at+1], next.Cases[at:at+1]
			commits++
			for factor, counts := range answers {
				news, _ := Results(&was, scaled(&now, factor, now.Cases...), DefaultThreshold).Bisect(0)
				counts[news]++
			}
		}
	}
	t.Log(answers)
	if 3*answers[1][Good] < 2*commits || 3*answers[2][Bad] < 2*commits ||
		answers[1][Bad]+answers[2][Good] > 0 || 20*answers[1.5][Good] > commits {
		t.Errorf("by factor, the answers are %v", answers)
	}
}
