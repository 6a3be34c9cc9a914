package fleet

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/burn"
	"clsuite/harness/internal/commands/fleet/dispatch"
	"clsuite/harness/internal/commands/fleet/slurm"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/record"
)

// submit runs an order on the nodes of a host list. It first checks the request and fetches its
// datasets, so that a mistake costs no job and the nodes download nothing.
func submit(ctx context.Context, a *commands.App, r *workflow.Request, hostList string, order dispatch.Order) error {
	for _, file := range dispatch.Files(r.Output) {
		if err := file.Check(); err != nil {
			return fmt.Errorf("cannot write to %s: %w", file.Path, err)
		}
	}
	err := slurm.Available()
	if err != nil {
		return fmt.Errorf(`%w. Without it, run "suite run --device all -o DIR" on each node, `+
			`and then "suite fleet report DIR": see docs/fleet.md`, err)
	}
	if err := slurm.CheckOneCluster(order.SbatchOptions); err != nil {
		return err
	}
	if order.Nodes, err = slurm.Expand(ctx, hostList); err != nil {
		return err
	}
	w := &workload{Request: r, version: a.Host.Version(), plans: map[string][]plan.Case{}}
	if order.KernelsSHA256, err = w.supply(ctx, a); err != nil {
		return err
	}
	folder, err := workflow.DeviceFolder(r.Output)
	if err == nil {
		folder, err = filepath.Abs(folder)
	}
	if err == nil {
		err = dispatch.Files(folder)[0].Claim()
	}
	if err != nil {
		return fmt.Errorf("cannot write to %s: %w", r.Output, err)
	}
	if a.Host.Presence.Announce(folder, record.RosterName) {
		return fmt.Errorf("another fleet command is using %s", r.Output)
	}
	if order.Roster, err = record.ReadRoster(folder); err != nil {
		return err
	}
	nodes := slices.Clone(order.Nodes)
	for _, node := range order.Roster.Nodes {
		nodes = append(nodes, node.Name)
	}
	if order.Finished, err = w.finishedHosts(folder, nodes); err != nil {
		return err
	}
	order.Say = a.Say
	return dispatch.Run(ctx, order)
}

// supply plans the workload and fetches its datasets. It returns the workload's digest.
func (w *workload) supply(ctx context.Context, a *commands.App) (digest string, err error) {
	if !burn.IsMix(w.Request) {
		if w.library, err = a.Discover(w.Request); err != nil {
			return "", err
		}
	}
	cases, err := w.cases(typicalGPU)
	if err == nil && w.library != nil {
		err = a.Supply(ctx, w.Sources, cases)
	}
	if err != nil {
		return "", err
	}
	return w.digest(cases)
}
