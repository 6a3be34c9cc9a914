package record

import "strings"

// A Planned is a case as it stood before its first round: enough to plan it again, and to tell
// whether it has changed.
type Planned struct {
	ID            string `json:"id"`
	BenchmarkPath string `json:"benchmark_path,omitempty"`
	DatasetPath   string `json:"dataset_path,omitempty"`
	Params        Values `json:"params"`
	Defines       Values `json:"defines"`
	SourceSHA256  string `json:"source_sha256"`
}

// Planned returns the part of a case that its plan decides.
func (c *Case) Planned() Planned {
	return Planned{c.ID, c.BenchmarkPath, c.DatasetPath, c.Params, c.Defines, c.SourceSHA256}
}

// Case returns a case with the planned one's names and paths.
func (p Planned) Case() *Case {
	c := &Case{ID: p.ID, BenchmarkPath: p.BenchmarkPath, DatasetPath: p.DatasetPath}
	c.Benchmark, c.Variant, c.Dataset, _ = SplitID(p.ID)
	return c
}

// NotBegun returns the planned cases that have had no round, and so have no status.
func (r *Result) NotBegun() (cases []*Case) {
	begun := map[string]bool{}
	for _, c := range r.Cases {
		begun[c.ID] = true
	}
	for _, planned := range r.Plan {
		if !begun[planned.ID] {
			cases = append(cases, planned.Case())
		}
	}
	return cases
}

// SplitID splits a case's id into its benchmark, its variant, its dataset and each "k=v" that follows.
func SplitID(id string) (benchmark, variant, dataset string, overrides []string) {
	parts := append(strings.SplitN(id, "/", 4), "", "", "")
	return parts[0], parts[1], parts[2], strings.FieldsFunc(parts[3], func(r rune) bool { return r == ',' })
}

// FinishedCases counts the cases that need no more rounds.
func (r *Result) FinishedCases() (count int) {
	for _, c := range r.Cases {
		if c.Status != Pass || len(c.Rounds) >= r.Settings.Rounds {
			count++
		}
	}
	return count
}
