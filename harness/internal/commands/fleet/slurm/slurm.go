// Package slurm is the seam to the Slurm scheduler. It calls Slurm's own commands, never through a shell.
package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"clsuite/internal/signals"

	"github.com/cenkalti/backoff/v5"
)

// commandLimit is above Slurm's own time limits, which give the better message.
const commandLimit = 2 * time.Minute

// Available reports which of Slurm's commands is lacking, if any.
func Available() error {
	for _, name := range []string{"sbatch", "squeue", "sinfo", "scancel", "scontrol"} {
		if _, err := exec.LookPath(name); err != nil {
			return fmt.Errorf("this needs Slurm, and %s is not on the PATH", name)
		}
	}
	return nil
}

// filters are the variables with which a user's profile would hide jobs or nodes, or make scancel ask.
var filters = regexp.MustCompile(`^(SQUEUE|SINFO|SCANCEL)_`)

// call returns the lines that a command prints.
func call(ctx context.Context, name string, args ...string) ([]string, error) {
	ctx, cancel := signals.WithTimeout(ctx, commandLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, args...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr = slices.DeleteFunc(os.Environ(), filters.MatchString), &stderr
	output, err := cmd.Output()
	complaint := strings.Join(strings.Fields(strings.ReplaceAll(stderr.String(), name+": error:", "")), " ")
	failure := &Failure{text: describe(name, complaint)}
	failure.NoAnswer = noAnswer.MatchString(complaint) || errors.Is(context.Cause(ctx), context.DeadlineExceeded)
	failure.Quota = overQuota.MatchString(complaint) && !overOtherLimit(complaint)
	// squeue and sinfo may exit with 0 after they have lost the controller.
	if err == nil && (len(output) > 0 || !failure.NoAnswer) {
		return strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' }), nil
	}
	if complaint == "" && err != nil {
		failure.text += err.Error()
	}
	return nil, failure
}

// outOfService matches sinfo's states in which a node takes no job until someone acts.
var outOfService = regexp.MustCompile(`^(down|drain|fail|inval|error)`)

// Nodes returns the nodes that Slurm has. The text of one that is out of service says why.
func Nodes(ctx context.Context) (map[string]string, error) {
	lines, err := call(ctx, "sinfo", "--all", "--noheader", "--Node", "--format=%N|%T|%E")
	nodes := map[string]string{}
	for _, line := range lines {
		if fields := strings.SplitN(line, "|", 3); len(fields) == 3 {
			if nodes[fields[0]] = ""; outOfService.MatchString(fields[1]) {
				nodes[fields[0]] = fmt.Sprintf("the node is %s: %s", strings.TrimRight(fields[1], "*~#!%$@^-+"), fields[2])
			}
		}
	}
	if err == nil && len(nodes) == 0 {
		err = &Failure{text: "sinfo lists no node", NoAnswer: true}
	}
	return nodes, err
}

var clustersOption = regexp.MustCompile(`^(--clusters?\b($|[= ])|--cluster-constraint|-[HOQsvW]*M)`)

// CheckOneCluster refuses what would send jobs to a cluster where squeue and scancel do not look.
func CheckOneCluster(sbatchOptions []string) error {
	const advice = "a fleet must stay on one cluster. Run suite there, or name it in SLURM_CLUSTERS, " +
		"which all of Slurm's commands follow"
	common, own := os.Getenv("SLURM_CLUSTERS"), os.Getenv("SBATCH_CLUSTERS")
	switch i := slices.IndexFunc(sbatchOptions, clustersOption.MatchString); {
	case i >= 0:
		return fmt.Errorf("--sbatch=%s: %s", sbatchOptions[i], advice)
	case own != "" && own != common:
		return fmt.Errorf("SBATCH_CLUSTERS=%s: %s", own, advice)
	case common == "all" || strings.Contains(common, ","):
		return fmt.Errorf("SLURM_CLUSTERS=%s: a fleet must stay on one cluster", common)
	}
	return nil
}

// A Submission is a script to run alone on one node.
type Submission struct {
	Name, Node string
	// Options are the user's own for sbatch.
	Options []string
	// Command is the script's path and its arguments.
	Command []string
}

// spacedOption matches an option that was typed with its value as one word, such as "-p gpu".
var spacedOption = regexp.MustCompile(`^(--[\w-]+|-\w) +(.*)$`)

// Submit returns the new job's id.
func Submit(ctx context.Context, s Submission) (id string, err error) {
	// A node of its own has all its cards, and no neighbour. Only the memory must be asked for.
	args := []string{"--exclusive"}
	if !slices.ContainsFunc(s.Options, func(option string) bool { return strings.HasPrefix(option, "--mem") }) {
		args = append(args, "--mem=0")
	}
	for _, option := range s.Options {
		if parts := spacedOption.FindStringSubmatch(option); parts != nil {
			args = append(args, parts[1:]...)
		} else {
			args = append(args, option)
		}
	}
	// These come last and so prevail: the job is found again by its name and its node.
	args = append(args, "--parsable", "--no-requeue", "--output=/dev/null", "--nodes=1", "--nodelist="+s.Node, "--job-name="+s.Name)
	lines, err := call(ctx, "sbatch", append(args, s.Command...)...)
	if err != nil {
		return "", err
	}
	if len(lines) == 0 {
		return "", &Failure{text: "sbatch printed no job id", NoAnswer: true}
	}
	id, _, _ = strings.Cut(lines[len(lines)-1], ";")
	return id, nil
}

// A Phase is a job's state in short.
type Phase int

// The phases. A job is Completing from its script's end until its node has cleaned up.
const (
	Pending Phase = iota
	Running
	Completing
	Ended
)

// A Job is what squeue tells of one.
type Job struct {
	ID, Node string
	// State is Slurm's word, such as TIMEOUT. Reason says why a job is pending.
	State, Reason string
	// ExitCode and Signal say how the script ended.
	ExitCode, Signal int
}

// Phase tells how far the job has come.
func (j Job) Phase() Phase {
	switch j.State {
	case "PENDING", "CONFIGURING", "REQUEUED", "REQUEUE_HOLD", "REQUEUE_FED", "RESV_DEL_HOLD":
		return Pending
	case "RUNNING", "SUSPENDED", "STOPPED", "SIGNALING", "RESIZING":
		return Running
	case "COMPLETING", "STAGE_OUT":
		return Completing
	}
	return Ended
}

func user() string { return "--user=" + strconv.Itoa(os.Getuid()) }

// Jobs returns this user's jobs of one name. Slurm forgets a job some minutes after its end.
func Jobs(ctx context.Context, name string) (jobs []Job, err error) {
	lines, err := call(ctx, "squeue", "--all", "--noheader", "--states=all", user(), "--name="+name,
		"--Format=JobID:|,ReqNodes:|,State:|,exit_code:|,Reason:")
	for _, line := range lines {
		if fields := strings.SplitN(line, "|", 5); len(fields) == 5 {
			// squeue gives the status as wait(2) does, or in later versions as CODE:SIGNAL.
			job := Job{ID: fields[0], Node: fields[1], State: fields[2], Reason: strings.TrimSpace(fields[4])}
			if parts, _ := fmt.Sscanf(fields[3], "%d:%d", &job.ExitCode, &job.Signal); parts == 1 {
				job.ExitCode, job.Signal = job.ExitCode>>8, job.ExitCode&0x7f
			}
			jobs = append(jobs, job)
		}
	}
	return jobs, err
}

// Cancel ends this user's jobs of one name: those with the ids, or all of them.
func Cancel(ctx context.Context, name string, ids ...string) error {
	const tries = 3
	_, err := backoff.Retry(ctx, func() ([]string, error) {
		return call(ctx, "scancel", append([]string{"--quiet", user(), "--name=" + name}, ids...)...)
	}, backoff.WithMaxTries(tries))
	return err
}
