package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"clsuite/harness/internal/fileio/atomicfile"
	"clsuite/internal/format/charset"
	"clsuite/internal/home"
)

// RosterName is the roster's file in a fleet's folder. It holds JSON, but has another extension, so that it
// is not taken for a result.
const RosterName = "fleet.roster"

// A Roster says which nodes a fleet's folder should have results of, and how their jobs fared.
type Roster struct {
	Format int `json:"format"`
	// JobName is the name of all the fleet's jobs, and of no others.
	JobName string `json:"job_name"`
	// Command holds the arguments that each node runs suite with.
	Command []string `json:"command"`
	// Seed is every node's --seed, also when the command is given again.
	Seed int `json:"seed,omitempty"`
	// KernelsSHA256 identifies the kernels and the manifests that the command stood for.
	KernelsSHA256 string `json:"kernels_sha256,omitempty"`
	// Started is when the command was first given.
	Started time.Time `json:"started,omitzero"`
	Nodes   []Node    `json:"nodes"`
	// Folder is where the roster lies.
	Folder string `json:"-"`
}

// The subcommands of "suite fleet" that a roster's Command can have.
const (
	NodeRun  = "node-run"
	NodeBurn = "node-burn"
)

// Asks reports whether the roster's command gives results of this operation.
func (r *Roster) Asks(operation Operation) bool {
	if slices.Contains(r.Command, NodeBurn) {
		return operation == Burning
	}
	return operation == Measuring || len(r.Command) == 0
}

// HasCommand reports whether the nodes were given these arguments.
func (r *Roster) HasCommand(command []string) bool {
	return slices.EqualFunc(r.Command, command, func(a, b string) bool { return home.Hide(a) == home.Hide(b) })
}

// A NodeState is how far a node's job has come.
type NodeState string

// The states.
const (
	NodePending NodeState = "pending"
	NodeRunning NodeState = "running"
	NodeDone    NodeState = "done"
	// NodeFailed is the node's fault: it is out of service, it died, or suite could not run on it.
	NodeFailed NodeState = "failed"
	// NodeUnmeasured is not the node's fault: a quota, a busy queue or a time limit kept its job from finishing.
	NodeUnmeasured NodeState = "unmeasured"
	// NodeUnknown is for a name that Slurm does not have.
	NodeUnknown NodeState = "unknown"
)

// A Node is one host of a fleet.
type Node struct {
	Name  string    `json:"name"`
	State NodeState `json:"state"`
	Job   string    `json:"job,omitempty"`
	// Reason says why the job has not run to its end.
	Reason string `json:"reason,omitempty"`
}

// ReadRoster returns an empty roster for a folder that has none.
func ReadRoster(folder string) (*Roster, error) {
	path, roster := filepath.Join(folder, RosterName), &Roster{Format: Format, Folder: folder}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return roster, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(charset.Decode(file), maxFileBytes))
	if err == nil {
		err = roster.decode(home.RestoreInJSON(data))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, node := range roster.Nodes {
		// An older roster tells of an unknown name only in these words.
		if node.Reason == "Slurm has no node named "+node.Name {
			roster.Nodes[i].State = NodeUnknown
		}
	}
	return roster, nil
}

// Write replaces the folder's roster atomically. Like a result, it leaves out the user's home folder.
func (r *Roster) Write() error {
	path := filepath.Join(r.Folder, RosterName)
	data, err := json.MarshalIndent(r, "", " ")
	if err == nil {
		err = atomicfile.Write(path, append(home.HideInJSON(data), '\n'))
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
