package export

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/flags"
	"clsuite/harness/internal/fileio/target"
	"clsuite/harness/internal/record"
)

// exportKernels writes the program of each case that "suite run" would take, in a folder named by the case's id.
// A skipped case's folder stays empty.
func exportKernels(ctx context.Context, a *commands.App, o *flags.Options, names []string) error {
	o.Selection.Breadth = plan.Representative
	r, err := o.Request(names)
	if err != nil {
		return err
	}
	cannotWrite := func(err error) error { return fmt.Errorf("cannot write the kernels to %s: %w", r.Output, err) }
	if err := target.CheckEmpty(r.Output); err != nil {
		return cannotWrite(err)
	}
	run, err := a.Prepare(ctx, r)
	if err != nil {
		return err
	}
	scratch, remove, err := target.Scratch(r.Output)
	if err != nil {
		return cannotWrite(err)
	}
	defer remove()
	written := 0
	for _, task := range run.Tasks {
		folder := filepath.Join(scratch, task.Plan.ID)
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return cannotWrite(err)
		}
		verdict, err := task.ExportKernels(ctx, folder)
		switch {
		case err != nil:
			return fmt.Errorf("cannot export %s: %w", task.Plan.ID, err)
		case verdict.Status == record.Skipped:
			a.Say("%s is skipped: %s", task.Plan.ID, verdict.Message)
		default:
			written++
		}
	}
	if err := moveEntries(scratch, r.Output); err != nil {
		return cannotWrite(err)
	}
	if written == 0 {
		return errors.New("every case is skipped on this device")
	}
	return nil
}
