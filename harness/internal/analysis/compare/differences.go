package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"clsuite/harness/internal/record"
	"clsuite/internal/home"
)

// A Difference is something other than the times that is not the same in the two runs.
type Difference struct {
	What string `json:"what"`
	Base string `json:"baseline"`
	New  string `json:"new"`
}

// An attribute is one fact about a run or a case, as text.
type attribute[T any] struct {
	name string
	of   func(T) string
}

var runAttributes = []attribute[*record.Result]{
	{"device", func(r *record.Result) string { return r.Device.ProductName() }},
	{"compute units", func(r *record.Result) string { return positive(r.Device.ComputeUnits) }},
	{"platform", func(r *record.Result) string { return r.Device.Platform }},
	{"driver", func(r *record.Result) string { return r.Device.DriverVersion }},
	{"host", func(r *record.Result) string { return strings.Trim(r.Host.OS+"/"+r.Host.Arch, "/") }},
	{"host cores", func(r *record.Result) string { return positive(r.Host.Cores) }},
	{"suite", func(r *record.Result) string { return r.SuiteVersion }},
	{"cache", func(r *record.Result) string { return r.Settings.Cache }},
	{"rounds", func(r *record.Result) string { return positive(r.Settings.Rounds) }},
	{"patience", func(r *record.Result) string { return r.Settings.Patience.String() }},
	{"seconds of burn", func(r *record.Result) string { return positive(int(r.Settings.Burn.Seconds())) }},
	{"build options", func(r *record.Result) string { return r.Settings.BuildOpts }},
	{"tuned file", func(r *record.Result) string { return r.Settings.Tuned }},
	{"benchmark folders", func(r *record.Result) string { return strings.Join(r.Settings.Benchmarks, " ") }},
	{"checks", checkedExecutions},
}

var caseAttributes = []attribute[*record.Case]{
	{"sources", func(c *record.Case) string { return short(c.SourceSHA256) }},
	{"reference", referenceOf},
	{"timing method", func(c *record.Case) string { return c.TimingMethod }},
}

// checkedExecutions can change times, because poisoning and checking around a sample touch the cache.
func checkedExecutions(r *record.Result) string {
	uncounted := func(c *record.Case) bool { return c.Status == record.Pass && c.Check.Executions == 0 }
	if slices.ContainsFunc(r.Cases, uncounted) {
		return "first and last execution"
	}
	return "every execution"
}

func referenceOf(c *record.Case) string {
	if c.Reference == nil {
		return ""
	}
	return referenceCode(c) + " on " + c.Reference.Device
}

func positive(count int) string {
	if count <= 0 {
		return ""
	}
	return fmt.Sprint(count)
}

// Differences lists what differs between two runs, and between the cases that both have.
func Differences(base, next *record.Result) []Difference {
	return begin(base, next, ByID, 0).differences()
}

// differences lists what differs between the runs, and then between their cases, once a benchmark.
func (c *Comparison) differences() []Difference {
	found := []Difference{}
	seen := map[Difference]bool{}
	note := func(what, base, next string) {
		base, next = home.Hide(base), home.Hide(next)
		if d := (Difference{what, cmp.Or(base, "none"), cmp.Or(next, "none")}); base != next && !seen[d] {
			seen[d] = true
			found = append(found, d)
		}
	}
	for _, t := range runAttributes {
		note(t.name, t.of(c.Base), t.of(c.New))
	}
	was, now := addedVariables(c.Base.Settings, c.New.Settings)
	note("environment", was, now)
	// Older results name neither their machine nor their card, which does not make those differ.
	if c.Base.Host.Name != "" && c.New.Host.Name != "" {
		note("host name", c.Base.Host.Name, c.New.Host.Name)
		note("device UUID", c.Base.Device.Card().UUID, c.New.Device.Card().UUID)
		note("PCI address", c.Base.Device.Card().PCI, c.New.Device.Card().PCI)
		for _, v := range record.VariableChanges(c.Base.Host.Environment, c.New.Host.Environment) {
			note("$"+v.Name, v.Was, v.Now)
		}
	}
	if base, next := c.Base.Telemetry, c.New.Telemetry; base != nil && next != nil {
		note("power limit in watts", positive(int(base.PowerLimitW)), positive(int(next.PowerLimitW)))
		note("PCIe lanes", positive(base.Link.Width), positive(next.Link.Width))
	}
	eachKey(c.Base.Labels, c.New.Labels, func(name, base, next string) { note("label "+name, base, next) })
	for _, row := range c.Rows {
		if row.Base == nil || row.New == nil {
			continue
		}
		of := " of " + cmp.Or(row.Base.Benchmark, row.ID)
		// A reference that both sides have is among the attributes, with its device.
		bothReferenced := row.BaseID == "" && row.Base.Reference != nil && row.New.Reference != nil
		if check := c.changedCheck(row); check.What != "reference" || !bothReferenced {
			note(check.What+of, check.Base, check.New)
		}
		// Two variants are expected to have different sources and defines.
		if row.BaseID != "" {
			note("variant", row.Base.Variant, row.New.Variant)
			continue
		}
		for _, t := range caseAttributes {
			if base, next := t.of(row.Base), t.of(row.New); base != "" && next != "" {
				note(t.name+of, base, next)
			}
		}
		// A case that failed may lack the defines that its host driver adds.
		if row.Base.Status == row.New.Status {
			note("defines"+of, without(row.Base.Defines, row.New.Defines), without(row.New.Defines, row.Base.Defines))
		}
	}
	return found
}

// addedVariables formats, for each side, the environment variables that only its own command set to that value.
func addedVariables(base, next record.Settings) (was, now string) {
	for _, v := range record.VariableChanges(base.AddedVariables(), next.AddedVariables()) {
		if v.Was != "" {
			was += " " + v.Name + "=" + v.Was
		}
		if v.Now != "" {
			now += " " + v.Name + "=" + v.Now
		}
	}
	return strings.TrimSpace(was), strings.TrimSpace(now)
}

// eachKey visits the keys of either map in order. It quotes an empty value, which differs from none.
func eachKey(base, next map[string]string, visit func(key, base, next string)) {
	text := func(values map[string]string, key string) string {
		if value, set := values[key]; set {
			return cmp.Or(value, `""`)
		}
		return ""
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(base)), maps.Keys(next))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		visit(key, text(base, key), text(next, key))
	}
}

// without formats the values that are absent or different in others.
func without(values, others record.Values) string {
	own := values.With()
	maps.DeleteFunc(own, func(name string, value any) bool { return untyped(others[name]) == untyped(value) })
	return own.String()
}
