package record

import "slices"

// A Metric is the kind of time that is judged.
type Metric string

// The metrics.
const (
	KernelTime  Metric = "kernel"
	CompileTime Metric = "compile"
)

// A View shows a result's times of one metric in the place of its kernel times, so that whatever judges or
// draws those can serve for both.
type View struct {
	*Result
	// behind maps each of the view's cases to the result's. It is nil if they are the same.
	behind map[*Case]*Case
}

// View returns the result as seen by a metric.
func (r *Result) View(metric Metric) View {
	if metric != CompileTime {
		return View{Result: r}
	}
	v := View{new(*r), map[*Case]*Case{}}
	stand := func(c *Case) *Case {
		shown := new(Case)
		v.behind[shown] = c
		return shown
	}
	v.Metric, v.Cases = metric, changed(r.Cases, stand)
	if r.Replay != nil {
		v.Replay = &Replay{r.Replay.BaselineStarted, changed(r.Replay.Cases, func(replayed ReplayedCase) ReplayedCase {
			if replayed.Case != nil {
				replayed.Case = stand(replayed.Case)
			}
			return replayed
		})}
	}
	v.Refresh()
	return v
}

// Behind maps a case of the view to the result's case. It returns any other case unchanged.
func (v View) Behind(c *Case) *Case {
	if actual := v.behind[c]; actual != nil {
		return actual
	}
	return c
}

// Refresh takes in the rounds that the result's cases have gained.
func (v View) Refresh() {
	for shown, c := range v.behind {
		*shown = *c
		shown.KernelNS, shown.CompileNS, shown.TimingMethod = c.CompileNS, 0, WallClock
		shown.Work, shown.Stages, shown.Rounds = Work{}, nil, nil
		for _, round := range c.Rounds {
			if round.CompileNS > 0 {
				shown.Rounds = append(shown.Rounds, Round{
					Started: round.Started, SamplesNS: Samples{round.CompileNS}, ControlNS: round.ControlNS,
				})
			}
		}
	}
}

// TimedOnHost reports whether the result's times are those of the host's own cores.
func (r *Result) TimedOnHost() bool { return r.Metric == CompileTime || r.Device.OnHostCores() }

// HasCompileTimes reports whether any case has one.
func (r *Result) HasCompileTimes() bool {
	return slices.ContainsFunc(r.Cases, func(c *Case) bool { return c.CompileNS > 0 })
}

// changed returns a copy of a list with change applied to each element.
func changed[T any](list []T, change func(T) T) []T {
	list = slices.Clone(list)
	for i := range list {
		list[i] = change(list[i])
	}
	return list
}
