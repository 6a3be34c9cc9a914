package main

import (
	"encoding/xml"
	"errors"
	"reflect"
	"strings"
	"testing"
)

func TestSummaryCountsTheFastestPeerAndMissingShapes(t *testing.T) {
	swept := []outcome{{"a < b", 3, againstFastest([]row{
		{id: "x", ours: 8000, theirs: 4000}, {id: "x", ours: 8000, theirs: 1000}, {id: "y", ours: 1000, theirs: 2000},
	})}}
	var summary strings.Builder
	printSummary(&summary, swept)
	if want := "| a < b | 2 of 3 | 2.00 | 8.00 | `x` | 8.0 | 1.0 |"; !strings.Contains(summary.String(), want) {
		t.Errorf("got %s\nwant the row %s", &summary, want)
	}
	var chart struct {
		Points []struct{} `xml:"g>circle"`
	}
	if err := xml.Unmarshal(drawChart(swept), &chart); err != nil || len(chart.Points) != 2 {
		t.Errorf("the chart has %d points (%v)", len(chart.Points), err)
	}
}

func TestShapesFollowTheSeed(t *testing.T) {
	for i, c := range sweeps("cpu", 1, 3) {
		if !reflect.DeepEqual(c.cases, sweeps("cpu", 1, 3)[i].cases) || reflect.DeepEqual(c.cases, sweeps("cpu", 2, 3)[i].cases) {
			t.Errorf("%s draws %v", c.sweep, c.cases)
		}
	}
}

func TestAPeersFailureCostsOneCase(t *testing.T) {
	picky := peer{name: "picky", time: each(func(ours measured) (float64, error) {
		if ours.ID == "b" {
			return 0, errors.New("no")
		}
		return 1, nil
	})}
	var entrants []*entrant
	for _, id := range []string{"a", "b", "c"} {
		entrants = append(entrants, &entrant{measured: measured{ID: id}, theirs: make([][]float64, 1)})
	}
	err := picky.timeAll(entrants, 0)
	if err == nil || err.Error() != "picky on b: no" || len(entrants[1].theirs[0]) != 0 || len(entrants[2].theirs[0]) != 1 {
		t.Errorf("got the error %v, and the times %v and %v", err, entrants[1].theirs, entrants[2].theirs)
	}
}
