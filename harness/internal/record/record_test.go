package record

import (
	"encoding/json"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func TestValuesKeepTheirTypesThroughJSON(t *testing.T) {
	want := Values{"whole": int64(1<<53 + 1), "round": 2.0, "tiny": 1e-300, "third": 1.0 / 3, "flag": true, "text": "7"}
	data, err := json.Marshal(want)
	var got Values
	if err != nil || json.Unmarshal(data, &got) != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s reads back as %#v (%v)", data, got, err)
	}
}

func TestTimeIsTheMedianOfTheRoundsMedians(t *testing.T) {
	c := Case{
		Rounds: []Round{{SamplesNS: Samples{9, 1, 10, 1000, 1000}}, {SamplesNS: Samples{19, 21}},
			{SamplesNS: Samples{50}}},
	}
	c.Summarise()
	if spread, _ := c.Spread(); c.KernelNS != 20 || spread != 1 || c.Rounds[0].SamplesNS[0] != 9 {
		t.Errorf("the time is %v and the spread %v, from %v", c.KernelNS, spread, c.Rounds)
	}
}

var notResults = map[string]string{
	``:                                    "empty",
	`{"format": 1, "cases": [`:            "cut short",
	`{"format": 99, "cases": "x"}`:        "newer",
	`{"name": "package"}`:                 "not a result",
	`{"format": 1, "cases": [{"id": 5}]}`: "at /cases/0/id",
	`{"format": 1, "cases": [x]}`:         "at byte 24",
	`[1]`:                                 "not a result",
	`{"format": 1, "cases": []} {}`:       "more text",
	`{"format": 1, "cases": []}}`:         "more text",
	`{"format": 1, "cases": null}`:        "lacks",
	`{"format": 1.0, "cases": []}`:        "at /format",
	`{"format": 1, "cases": {}}`:          "not a list",
	`{"format": 1, "cases": [1]}`:         "not a result",
	`{"cases": [{}], "format": 99}`:       "newer",
	`{"format": 1, "cases": [null]}`:      "no id",
	`{"format": 1, "cases": [], "plan": [{"id": "a"}, {"id": "a"}]}`:                            "twice",
	`{"format": 1, "cases": [{"id": "a", "status": "fine"}]}`:                                   "unknown status",
	`{"format": 1, "cases": [{"id": "a", "status": "pass", "rounds": [{"samples_ns": [-1]}]}]}`: "not positive",
}

func TestWhatIsNotAResultIsRefused(t *testing.T) {
	for text, cause := range notResults {
		if _, err := Decode(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: the error is %v, want %q", text, err, cause)
		}
	}
}

func TestAListOfEmptyCasesIsRefusedAtItsFirst(t *testing.T) {
	for _, start := range []string{`{"format": 1, "cases": [`, `{"format": 1, "cases": [], "plan": [`} {
		text := start + strings.Repeat("{},", 300_000) + "{}]}"
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Decode(strings.NewReader(text))
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), "case 1 has no id") {
			t.Errorf("%s: the error is %v", start, err)
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 8*uint64(len(text)) {
			t.Errorf("%s: %d bytes were allocated for %d of text", start, allocated, len(text))
		}
	}
}

func TestEmptyRoundsAndStagesAreLeftOut(t *testing.T) {
	result, err := Decode(strings.NewReader(`{"format": 1, "cases": [{"id": "a", "status": "pass",
		"stages": [{}, {"name": "only"}], "rounds": [{}, {"samples_ns": [5]}, null]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if c := result.Cases[0]; len(c.Stages) != 1 || len(c.Rounds) != 1 || c.KernelNS != 5 {
		t.Errorf("got %+v", c)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"format": 1, "cases": [{"id": "a", "status": "pass", "params": {"n": 1},
		"rounds": [{"samples_ns": [5]}]}]}`)
	for text := range notResults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		result, err := Decode(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, c := range result.Cases {
			if c.Status != Pass && c.KernelNS != 0 {
				t.Errorf("%s is %s, and has a time", c.ID, c.Status)
			}
		}
	})
}
