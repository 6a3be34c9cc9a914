package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/fileio/atomicfile"
	"clsuite/harness/internal/output/report"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/run/workflow"
	"clsuite/internal/suggest"

	"github.com/spf13/cobra"
)

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report RESULT...",
		Short: "Write results as a page, or for a pull request, a spreadsheet, CI or benchstat",
		Long: "Write results as a page, or for a pull request, a spreadsheet, CI or benchstat.\n" +
			"Given several results, it compares each with the first. It exits with 0 whatever they hold.",
		Example: `  suite report result.json -o report.html
  suite report baseline.json new.json --format markdown
  suite report result.json --format gobench > new.txt`,
	}
	name := cmd.Flags().String("format", "", "one of "+strings.Join(formatNames(), ", ")+" (default: by the ending of -o, else markdown)")
	output := cmd.Flags().StringP("output", "o", "", "write to `FILE`, and not to stdout")
	threshold := thresholdFlag(cmd.Flags())
	// This fails only for a flag that the command does not have.
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formatNames(), cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = func(_ *cobra.Command, files []string) error {
		format, err := chooseFormat(*name, *output)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(files, func(file string) bool { return workflow.SameFile(file, *output) }) {
			return fmt.Errorf("-o would overwrite the result %s", *output)
		}
		r, err := readReport(files, float64(*threshold))
		if err != nil {
			return err
		}
		var text bytes.Buffer
		if err := format.Write(&text, r); err != nil {
			return err
		}
		if *output == "" {
			_, err = text.WriteTo(a.stdout)
			return err
		}
		if err = workflow.CheckWritable(*output); err == nil {
			err = atomicfile.Write(*output, text.Bytes())
		}
		if err != nil {
			return fmt.Errorf("cannot write the report to %s: %w", *output, err)
		}
		a.say("the report is in %s", *output)
		return nil
	}
	return cmd
}

func formatNames() (names []string) {
	for _, format := range report.Formats {
		names = append(names, format.Name)
	}
	return names
}

func chooseFormat(name, output string) (report.Format, error) {
	for _, format := range report.Formats {
		if name == "" && strings.EqualFold(filepath.Ext(output), format.Extension) {
			return format, nil
		}
	}
	name, err := suggest.Match("format", cmp.Or(name, "markdown"), formatNames())
	if err != nil {
		return report.Format{}, err
	}
	return report.Formats[slices.Index(formatNames(), name)], nil
}

// readReport names each result without its folder, which a reader elsewhere has no use for, unless
// that tells two of them apart.
func readReport(files []string, threshold float64) (*report.Report, error) {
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
		if err != nil {
			return nil, err
		}
		if name := filepath.Base(file); uses[name] == 1 {
			file = name
		}
		r.Add(file, result, threshold)
	}
	return &r, nil
}
