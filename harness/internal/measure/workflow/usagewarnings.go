package workflow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/fileio/target"
	"clsuite/harness/internal/parboil/layout"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/clsource"
	"clsuite/internal/suggest"
)

// warnCases gives a warning to the cases that it concerns, so that it is stored and --strict sees it. It also prints
// the warning at once, before a long run measures the wrong thing.
func (w *Workflow) warnCases(cases []plan.Case, concerns func(plan.Case) bool, code record.WarningCode, text string) {
	for i := range cases {
		if concerns(cases[i]) {
			cases[i].Warn(code, text)
			w.warnOnce(text)
		}
	}
}

// warnOfShadowedFolders warns if a word names both a folder and a built-in benchmark or dataset. The built-in one wins,
// and the user could mistake its pass for a pass of their own kernel or data.
func (w *Workflow) warnOfShadowedFolders(s plan.Selection, cases []plan.Case) {
	for _, name := range s.Names {
		shadows := func(c plan.Case) bool { return strings.EqualFold(c.Benchmark, name) && !target.Same(c.Of.Dir, name) }
		if manifest.IsBenchmark(name) {
			text := fmt.Sprintf("%s is taken as a benchmark's name: write ./%[1]s for the folder", name)
			w.warnCases(cases, shadows, record.ShadowedFolder, text)
		}
	}
	shadows := func(c plan.Case) bool { return c.Of.Folder != nil && c.DatasetPath == "" }
	if s.Dataset == "" || !slices.ContainsFunc(cases, shadows) {
		return
	}
	if _, err := layout.OpenFolder(s.Dataset); err == nil {
		text := fmt.Sprintf("%s is taken as a dataset's name: write ./%[1]s for the folder", s.Dataset)
		w.warnCases(cases, shadows, record.ShadowedFolder, text)
	}
}

// WarnOfIdleDefines warns of a --define that nothing mentions. The run would measure the default under another name.
func (w *Workflow) WarnOfIdleDefines(defines record.Values, cases []plan.Case) {
	known, mentioned, read := record.Values{}, map[string]bool{}, map[string]bool{}
	for _, c := range cases {
		if len(defines) > 0 && !read[c.SourceSHA256] {
			maps.Copy(mentioned, clsource.IdentifiersOf(c.Source.Text))
			read[c.SourceSHA256] = true
		}
		maps.Copy(known, c.Of.Variants[c.Variant].Defines)
	}
	for _, name := range defines.Names() {
		if known[name] == nil && !mentioned[name] {
			text := fmt.Sprintf("no kernel mentions this --define: %v", suggest.Unknown("define", name, known.Names()))
			w.warnCases(cases, func(plan.Case) bool { return true }, record.IdleDefine, text)
		}
	}
}
