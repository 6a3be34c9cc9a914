package cli

import (
	"fmt"
	"path/filepath"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/run/tune"
)

// applyTuned gives the cases their defines from the file of --tuned, with a warning where those may
// not hold. The warnings are also said at once, since the run may be long.
func (a *app) applyTuned(settings *record.Settings, device record.Device, cases []plan.Case) error {
	if settings.Tuned == "" {
		return nil
	}
	file, err := tune.Read(settings.Tuned)
	if err != nil {
		return fmt.Errorf("--tuned: %w", err)
	}
	said := map[string]bool{}
	warn := func(c *plan.Case, text string) {
		text = fmt.Sprintf("%s/%s in %s: %s", c.Benchmark, c.Variant, filepath.Base(settings.Tuned), text)
		c.Warnings = append(c.Warnings, text)
		if !said[text] {
			said[text] = true
			a.say("warning: %s", text)
		}
	}
	used := false
	for i := range cases {
		warnings, found := file.Apply(&cases[i], device)
		used = used || found
		for _, text := range warnings {
			warn(&cases[i], text)
		}
	}
	for i := 0; i < len(cases) && !used; i++ {
		warn(&cases[i], "there is no such entry, so it runs with its default defines")
	}
	settings.Tuned, err = filepath.Abs(settings.Tuned)
	return err
}
