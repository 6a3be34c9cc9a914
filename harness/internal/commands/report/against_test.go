package report

import (
	"fmt"
	"strings"
	"testing"

	"clsuite/harness/internal/commands/run"
	"clsuite/harness/internal/record"
)

func besideAtHalfSpeed(t *testing.T, mine *record.Result, theirs *run.Run) string {
	for _, c := range mine.Cases {
		c.KernelNS *= 2
	}
	var r report
	r.add("mine.json", mine)
	return writeAs(t, "markdown", r.besidePublished(theirs))
}

func TestAgainstSetsRatesSideBySide(t *testing.T) {
	mine := readRun(t, "h100")
	mine.Cases[0].Status, mine.Cases[0].KernelNS = record.Wrong, 0
	mine.Cases = append(mine.Cases, timed("own/gpu/default", 1000, record.Work{Bytes: 1}, nil))
	mentions(t, besideAtHalfSpeed(t, mine, run.NewRun("h100", readRun(t, "h100"))),
		"| bfs/gpu/default | 2.04 GB/s | 4.09 GB/s | 0.5× |", "| wrong | 560.1 GFLOP/s |  |", "no published case is like it")
}

func TestAgainstAPublishedRun(t *testing.T) {
	for _, name := range []string{"h100", "cpu"} {
		theirs, err := readPublished(name)
		if err != nil {
			t.Fatal(err)
		}
		mine := publishedFile(t, name+".json")
		text := besideAtHalfSpeed(t, mine, theirs)
		for i, c := range mine.Cases {
			if c.Status == record.Pass {
				mentions(t, text, fmt.Sprintf(" | %s | %s | 0.5× |", rateOrStatus(c).Text, rateOrStatus(theirs.Cases[i]).Text))
			}
		}
	}
	if _, err := readPublished("h10"); err == nil || !strings.Contains(err.Error(), "h100") {
		t.Errorf("the error for an unknown name is %v", err)
	}
}
