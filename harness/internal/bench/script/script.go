// Package script runs the command with which a manifest makes inputs and right answers, and finds the files that
// decide what the command gives.
package script

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"clsuite/harness/internal/record"
	"clsuite/internal/advice"
	"clsuite/internal/shell"
)

const (
	paramPrefix = "SUITE_PARAM_"
	// The message of a failure quotes this much from the end of the output, where a traceback names its cause.
	quotedBytes, quotedLines = 4 << 10, 20
)

// A Command is a manifest's script, with the benchmark's folder in which it runs.
type Command struct {
	Words  []string
	Folder string
}

func (c Command) String() string { return shell.Join(c.Words...) }

// A Workspace is the temporary folder through which one run of a command takes and gives buffers.
type Workspace struct {
	Path   string
	keeper keeper
}

// NewWorkspace makes the folder.
func NewWorkspace() (*Workspace, error) {
	temporary, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	w := &Workspace{}
	if w.Path, err = os.MkdirTemp(temporary, "clsuite-script-"); err != nil {
		return nil, fmt.Errorf("cannot make a folder for its buffers, which %s can move: %w", advice.Here.TempVariable, err)
	}
	if w.keeper, err = startKeeper(w.Path); err != nil {
		return nil, errors.Join(err, os.Remove(w.Path))
	}
	return w, nil
}

// Close ends whatever the command has left running, and removes the folder.
func (w *Workspace) Close() {
	w.keeper.dismiss()
	_ = os.RemoveAll(w.Path)
}

// Run waits for the command, and returns the end of what it printed. The worker's time limit bounds the wait.
func (w *Workspace) Run(c Command, seed int, params record.Values) (output string, err error) {
	cmd := exec.Command(c.Words[0], c.Words[1:]...)
	var printed tail
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Folder, &printed, &printed
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool { return strings.HasPrefix(variable, paramPrefix) })
	// Python would litter the folder with bytecode, and miss an edit within the same second as the last.
	cmd.Env = append(cmd.Env, "SUITE_BUFFERS="+w.Path, "SUITE_SEED="+strconv.Itoa(seed), "PYTHONDONTWRITEBYTECODE=1")
	for _, name := range params.Names() {
		cmd.Env = append(cmd.Env, paramPrefix+name+"="+record.FormatValue(params[name]))
	}
	// A process in the background may keep the output open.
	cmd.WaitDelay = time.Second
	w.keeper.adopt(cmd)
	switch err = cmd.Run(); {
	case errors.Is(err, exec.ErrWaitDelay):
		err = nil
	case errors.Is(err, exec.ErrNotFound):
		err = fmt.Errorf(`%w: each word is an entry of its own, and a program in the folder starts with "./"`, err)
	}
	return printed.String(), err
}

// A tail keeps the end of a stream.
type tail struct{ end []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.end = append(t.end, data...)
	t.end = slices.Delete(t.end, 0, max(0, len(t.end)-quotedBytes))
	return len(data), nil
}

func (t *tail) String() string {
	lines := strings.Split(strings.TrimSpace(strings.ToValidUTF8(string(t.end), "")), "\n")
	return strings.Join(lines[max(0, len(lines)-quotedLines):], "\n")
}
