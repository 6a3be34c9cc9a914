package cli

import (
	"errors"
	"path/filepath"
	"slices"

	"clsuite/harness/internal/output/report"
	"clsuite/harness/internal/record"

	"github.com/spf13/cobra"
)

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report RESULT...",
		Short: "Write results as a page, or for a pull request, a spreadsheet, CI or benchstat",
		Long: "Write results as a page, or for a pull request, a spreadsheet, CI or benchstat.\n" +
			"Given several results, it compares each with the first, and more than two get the overview of \"suite history\".\n" +
			"It exits with 0 whatever they hold.",
		Example: `  suite report result.json -o report.html
  suite report baseline.json new.json --format markdown
  suite report gpu-sweep.json cpu-sweep.json -o charts.svg
  suite report result.json --format gobench > new.txt`,
	}
	doc := documentFlags(cmd, report.Formats, "markdown")
	threshold, metric := thresholdFlag(cmd.Flags()), metricFlag(cmd.Flags())
	cmd.RunE = func(_ *cobra.Command, files []string) error {
		if err := doc.choose(files); err != nil {
			return err
		}
		if doc.format == nil {
			if doc.format = &doc.formats[slices.Index(doc.names(), "markdown")]; filepath.Ext(doc.output) != "" {
				a.say("warning: no format ends in %s, so this is Markdown; --format chooses another", filepath.Ext(doc.output))
			}
		}
		r, err := a.readReport(files, float64(*threshold), metric)
		if err != nil {
			return err
		}
		return doc.write(a, r)
	}
	return cmd
}

// readReport names each result without its folder, which a reader elsewhere has no use for, unless
// that tells two of them apart.
func (a *app) readReport(files []string, threshold float64, m *metric) (*report.Report, error) {
	if len(files) == 0 {
		return nil, errors.New(`name a result; "suite run -o FILE" makes one`)
	}
	uses := map[string]int{}
	for _, file := range files {
		uses[filepath.Base(file)]++
	}
	var r report.Report
	for _, file := range files {
		result, err := record.Read(file)
		if err == nil {
			err = m.require(result, file)
		}
		if err != nil {
			return nil, err
		}
		a.warnOfDisagreement(result, file)
		if name := filepath.Base(file); uses[name] == 1 {
			file = name
		}
		r.Add(file, result.View(m.Metric).Result, threshold)
	}
	return &r, nil
}
