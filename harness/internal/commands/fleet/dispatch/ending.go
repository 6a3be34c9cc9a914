package dispatch

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"clsuite/harness/internal/commands/fleet/slurm"
	"clsuite/harness/internal/record"
)

const (
	// The exit codes of job.sh, and those with which suite has run to its end.
	folderUnseen, programUnseen = 91, 92
	passed, failed, unproven    = 0, 1, 4
	// A shell adds killed to the number of the signal that ended a program.
	killed, interrupted = 128, 130
)

// ending returns NodeDone for a job that ran to its end, whatever its answers were. Otherwise it says why not,
// and whether that is the node's fault.
func (d *dispatcher) ending(node *record.Node, job slurm.Job, fault string) (record.NodeState, string) {
	if job.ExitCode > killed && job.ExitCode != interrupted {
		job.Signal = job.ExitCode - killed
	}
	const shared = "which must be on a shared file system"
	switch byItself := slices.Contains([]string{"COMPLETED", "COMPLETING", "FAILED"}, job.State); {
	case !byItself && (fault != "" || job.State == "NODE_FAIL" || job.State == "BOOT_FAIL"):
		return record.NodeFailed, strings.TrimSuffix(fmt.Sprintf("its job ended as %s; %s", job.State, fault), "; ")
	case job.State == "TIMEOUT":
		return record.NodeUnmeasured, "its job hit its time limit (TIMEOUT)"
	case !byItself:
		return record.NodeUnmeasured, "its job ended as " + job.State
	case job.ExitCode == interrupted:
		return record.NodeUnmeasured, "its job was interrupted"
	case job.Signal != 0:
		return record.NodeFailed, fmt.Sprintf("its job was killed by signal %d", job.Signal)
	case job.ExitCode == folderUnseen:
		return record.NodeUnmeasured, fmt.Sprintf("it cannot see or write to %s, %s", d.Roster.Folder, shared)
	case job.ExitCode == programUnseen:
		program, _ := os.Executable()
		return record.NodeUnmeasured, fmt.Sprintf("it cannot see the binary %s, %s", program, shared)
	case !slices.Contains([]int{passed, failed, unproven}, job.ExitCode):
		d.watches[node].errorCode = job.ExitCode
		return record.NodeFailed, fmt.Sprintf("its job ended with exit code %d: %s (see %s)",
			job.ExitCode, lastMessage(d.log(node)), d.log(node))
	case fault != "":
		return record.NodeFailed, fault
	}
	return record.NodeDone, ""
}

// blameCommandIfAllFailed blames no node for an exit code that it shares with another while no node has got through,
// since that error is likelier the command's.
func (d *dispatcher) blameCommandIfAllFailed() {
	if slices.ContainsFunc(d.Roster.Nodes, func(n record.Node) bool { return n.State == record.NodeDone }) {
		return
	}
	nodesWith := map[int]int{}
	for _, w := range d.watches {
		nodesWith[w.errorCode]++
	}
	for node, w := range d.watches {
		if w.errorCode != 0 && nodesWith[w.errorCode] > 1 {
			node.State = record.NodeUnmeasured
		}
	}
}

// lastLines returns at least one.
func lastLines(path string) []string {
	const tail = 8 << 10
	log, err := os.Open(path)
	if err != nil {
		return []string{err.Error()}
	}
	defer log.Close()
	// This fails for a shorter log, which is then read whole.
	_, _ = log.Seek(-tail, io.SeekEnd)
	text, _ := io.ReadAll(log)
	return strings.Split(strings.TrimSpace(strings.ToValidUTF8(string(text), "")), "\n")
}

// exitCodeIn reads the line with which job.sh ends a log. A result cannot stand in for it: a job that ends with an
// error leaves none, and one that has finished a card may be at work on the next.
func exitCodeIn(path, job string) (code int, ended bool) {
	lines, id := lastLines(path), ""
	_, err := fmt.Sscanf(lines[len(lines)-1], "job %s ended with exit code %d", &id, &code)
	return code, err == nil && id == job
}

// lastMessage returns the first line of what suite said last in a log, or else the last line that a program wrote.
// It is only quoted to the user.
func lastMessage(path string) (last string) {
	for _, line := range slices.Backward(lastLines(path)) {
		if message, ours := strings.CutPrefix(line, "suite: "); ours {
			return message
		}
		if strings.HasPrefix(line, "job ") && strings.Contains(line, " began at ") {
			break
		}
		if last == "" && !strings.HasPrefix(line, "job ") {
			last = line
		}
	}
	return last
}
