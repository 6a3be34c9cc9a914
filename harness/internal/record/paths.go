package record

import (
	"maps"
	"slices"
)

// recode returns the result with code applied to each text that may hold a path, or a part of one.
// JSON would replace the bytes in those that are not UTF-8.
func (r *Result) recode(code func(string) string) *Result {
	all := func(texts ...*string) {
		for _, text := range texts {
			*text = code(*text)
		}
	}
	coded := *r
	s := &coded.Settings
	all(&s.Tuned, &s.BuildOpts)
	s.Benchmarks, s.Env = changed(s.Benchmarks, code), changed(s.Env, code)
	coded.Host.Environment, coded.Labels = changedValues(r.Host.Environment, code), changedValues(r.Labels, code)
	codedCase := func(c *Case) *Case {
		c = new(*c)
		all(&c.ID, &c.Dataset, &c.BenchmarkPath, &c.DatasetPath)
		c.Params, c.Overrides = c.Params.Recode(code), c.Overrides.Recode(code)
		return c
	}
	coded.Cases = changed(r.Cases, codedCase)
	if r.Replay != nil {
		coded.Replay = &Replay{r.Replay.BaselineStarted, changed(r.Replay.Cases, func(replayed ReplayedCase) ReplayedCase {
			if all(&replayed.ID); replayed.Case != nil {
				replayed.Case = codedCase(replayed.Case)
			}
			return replayed
		})}
	}
	coded.Plan = changed(r.Plan, func(p Planned) Planned {
		all(&p.ID, &p.BenchmarkPath, &p.DatasetPath)
		p.Params = p.Params.Recode(code)
		return p
	})
	return &coded
}

// Recode returns the values with code applied to those that are text.
func (v Values) Recode(code func(string) string) Values {
	return changedValues(v, func(value any) any {
		if text, isText := value.(string); isText {
			return code(text)
		}
		return value
	})
}

func changed[T any](list []T, change func(T) T) []T {
	list = slices.Clone(list)
	for i := range list {
		list[i] = change(list[i])
	}
	return list
}

func changedValues[M ~map[string]V, V any](values M, change func(V) V) M {
	values = maps.Clone(values)
	for key, value := range values {
		values[key] = change(value)
	}
	return values
}
