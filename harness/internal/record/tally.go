package record

// A Tally counts a run's cases by how they ended. Those with a warning are also counted in Warned.
type Tally struct{ Passed, Failed, Skipped, Warned int }

// Tally counts the result's cases.
func (r *Result) Tally() (t Tally) {
	for _, c := range r.Cases {
		switch {
		case c.Status == Pass:
			t.Passed++
		case c.Status.Failed():
			t.Failed++
		default:
			t.Skipped++
		}
		if c.Warned() {
			t.Warned++
		}
	}
	return t
}
