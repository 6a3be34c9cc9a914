package dispatch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"clsuite/harness/internal/commands/fleet/slurm"
	"clsuite/harness/internal/record"
	"clsuite/internal/signals"
)

const (
	// The pause between two questions to the controller grows, since a whole cluster shares it.
	firstPause, longestPause = 500 * time.Millisecond, 10 * time.Second
	// silenceLimit is how long the controller may fail to answer, as it does while it restarts.
	silenceLimit = 5 * time.Minute
	// absenceLimit is how long squeue may leave out a job whose log shows no end.
	absenceLimit = 2 * time.Minute
	// completingLimit is how long a node gets to clean up. A dead one never does.
	completingLimit = 15 * time.Second
)

// A watch is what is known of a node's job beyond the roster.
type watch struct {
	// The job has been in phase since then, and absent from squeue since absentAt, if that is set.
	phase           slurm.Phase
	since, absentAt time.Time
	// unanswered counts the submissions that got no answer.
	unanswered   int
	unansweredAt time.Time
	// errorCode is the exit code of a job in which suite did not run to its end, or else 0.
	errorCode int
}

// A cluster is what Slurm says at one time.
type cluster struct {
	jobs []slurm.Job
	// faults has every node, with the reason if it is out of service.
	faults map[string]string
}

func (d *dispatcher) look(ctx context.Context) (*cluster, error) {
	jobs, err := slurm.Jobs(ctx, d.Roster.JobName)
	if err != nil {
		return nil, err
	}
	faults, err := slurm.Nodes(ctx)
	return &cluster{jobs, faults}, err
}

// clock stands still while this process is suspended. Tests replace it and after, to wait for hours at no cost.
var clock, after = signals.Now, time.After

func since(then time.Time) time.Duration { return clock().Sub(then) }

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
	case <-after(pause):
	}
	return ctx.Err()
}

func (d *dispatcher) follow(ctx context.Context) error {
	began, answered := clock(), clock()
	for {
		if err := d.save(); err != nil || !slices.ContainsFunc(d.ordered, isActive) {
			return err
		}
		if err := sleep(ctx, min(max(since(began)/20, firstPause), longestPause)); err != nil {
			return err
		}
		if err := d.poll(ctx); err == nil {
			answered = clock()
		} else if since(answered) > silenceLimit {
			return fmt.Errorf("%w\nThe jobs go on, and the same command picks them up again", err)
		}
	}
}

func (d *dispatcher) poll(ctx context.Context) error {
	now, err := d.look(ctx)
	if err != nil {
		return err
	}
	d.adoptLateJobs(now)
	byID, wanted := map[string]slurm.Job{}, map[string]string{}
	for _, job := range now.jobs {
		byID[job.ID] = job
	}
	for _, node := range d.ordered {
		if wanted[node.Name] = ""; !hasJob(node) {
			continue
		}
		d.lastBusy = clock()
		if job, listed := byID[node.Job]; listed {
			d.update(node, job, now.faults[node.Name])
		} else {
			d.updateUnlisted(node, now.faults[node.Name])
		}
		if isActive(node) {
			wanted[node.Name] = node.Job
		}
	}
	// These are the jobs that were given up on, and those that came too late to be adopted.
	var surplus []string
	for _, job := range now.jobs {
		if id, ordered := wanted[job.Node]; ordered && id != job.ID && job.Phase() == slurm.Pending {
			surplus = append(surplus, job.ID)
		}
	}
	if len(surplus) > 0 {
		err = slurm.Cancel(ctx, d.Roster.JobName, surplus...)
	}
	d.submit(ctx, now)
	return err
}

// update brings a node's state in line with its job's. fault says why the node is out of service, if it is.
func (d *dispatcher) update(node *record.Node, job slurm.Job, fault string) {
	w, phase := d.watches[node], job.Phase()
	if w.absentAt = (time.Time{}); w.since.IsZero() || w.phase != phase {
		w.phase, w.since = phase, clock()
	}
	switch lasted := since(w.since); {
	case phase == slurm.Pending && fault != "":
		end(node, record.NodeFailed, fault)
	case phase == slurm.Pending && lasted >= d.Wait && job.Reason != "None":
		end(node, record.NodeUnmeasured,
			fmt.Sprintf("its job was still pending after %v (see --wait): %s", d.Wait, job.Reason))
	case phase == slurm.Pending:
		node.State = record.NodePending
	case phase == slurm.Running, phase == slurm.Completing && lasted < completingLimit:
		node.State = record.NodeRunning
	default:
		node.State, node.Reason = d.ending(node, job, fault)
	}
}

// updateUnlisted goes by the log of a job that squeue does not list. Slurm forgets a job some minutes after its
// end, and a controller in trouble may list none at all.
func (d *dispatcher) updateUnlisted(node *record.Node, fault string) {
	w := d.watches[node]
	if w.absentAt.IsZero() {
		w.absentAt = clock()
	}
	switch code, ended := exitCodeIn(d.log(node), node.Job); {
	case ended:
		node.State, node.Reason = d.ending(node, slurm.Job{State: "COMPLETED", ExitCode: code}, fault)
	case since(w.absentAt) < absenceLimit:
	case fault != "":
		end(node, record.NodeFailed, fault)
	default:
		end(node, record.NodeUnmeasured, "Slurm no longer lists its job, and its log shows no end")
	}
}
