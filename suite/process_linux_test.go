package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A desk is a folder with a copy of testdata/faults, in which commands run undisturbed by other tests.
type desk struct {
	*testing.T
	dir string
	env []string
}

func newDesk(t *testing.T) *desk {
	skipIfShort(t)
	t.Parallel()
	if signal.Ignored(syscall.SIGHUP) {
		// Under nohup, the commands would ignore it too. A signal that is handled here has its default there.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	d := &desk{T: t, dir: t.TempDir(), env: []string{"TMPDIR=" + t.TempDir(), "SUITE_CACHE=" + t.TempDir()}}
	d.must(os.CopyFS(d.path("faults"), os.DirFS("testdata/faults")))
	return d
}

func (d *desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) read(name string) string {
	data, _ := os.ReadFile(d.path(name))
	return string(data)
}

func (d *desk) write(name, text string) {
	d.Helper()
	d.must(os.MkdirAll(filepath.Dir(d.path(name)), 0o755))
	d.must(os.WriteFile(d.path(name), []byte(text), 0o644))
}

// installPoCL makes a folder for OCL_ICD_VENDORS, in which the installed PoCL stands for another build.
func (d *desk) installPoCL(vendors string) {
	d.Helper()
	icd, err := os.ReadFile("/etc/OpenCL/vendors/pocl.icd")
	d.must(err)
	d.write(vendors+"/pocl.icd", string(icd))
}

// list returns the names in a folder, sorted.
func (d *desk) list(folder string) (names []string) {
	entries, _ := os.ReadDir(d.path(folder))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// replace edits a file, and returns a function that undoes the edit.
func (d *desk) replace(name, from, to string) (undo func()) {
	d.Helper()
	before := d.read(name)
	if !strings.Contains(before, from) {
		d.Fatalf("%s lacks %q", name, from)
	}
	d.must(os.WriteFile(d.path(name), []byte(strings.ReplaceAll(before, from, to)), 0o644))
	return func() { d.must(os.WriteFile(d.path(name), []byte(before), 0o644)) }
}

func (d *desk) await(what string, happened func() bool) {
	d.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !happened(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (d *desk) awaitFile(name string) {
	d.Helper()
	d.await(name, func() bool { return d.read(name) != "" })
}

type result struct {
	Unfinished bool
	Cases      []struct {
		ID, Status, Message string
		Warnings            []string
		WarningCodes        []string `json:"warning_codes"`
		TimingMethod        string   `json:"timing_method"`
		Rounds              []json.RawMessage
	}
}

func (d *desk) result(name string) (r result) {
	d.Helper()
	d.must(json.Unmarshal([]byte(d.read(name)), &r))
	return r
}

// wantStatuses requires a result's cases to have just these statuses, in order.
func (d *desk) wantStatuses(name string, want ...string) result {
	d.Helper()
	r := d.result(name)
	var got []string
	for _, c := range r.Cases {
		got = append(got, c.Status)
	}
	if !slices.Equal(got, want) {
		d.Fatalf("the statuses are %v, want %v:\n%s", got, want, d.read(name))
	}
	return r
}

// A process is a command that a test started.
type process struct {
	*desk
	cmd    *exec.Cmd
	output bytes.Buffer
}

// start runs a line of the shell, which must be one command.
func (d *desk) start(line string) *process {
	d.Helper()
	p := &process{desk: d, cmd: exec.Command("sh", "-c", "exec "+line)}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = d.dir, append(os.Environ(), d.env...), &p.output, &p.output
	// A shell gives each job a process group.
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	d.must(p.cmd.Start())
	d.Cleanup(func() { _, _ = p.cmd.Process.Kill(), p.cmd.Wait() })
	return p
}

// finish waits for the process, and returns its output.
func (p *process) finish() string {
	_ = p.cmd.Wait()
	return p.output.String()
}

// exits waits for the process, and requires an exit code and some texts in its output.
func (p *process) exits(code int, texts ...string) string {
	p.Helper()
	output := p.finish()
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.Fatalf("exit code %d, want %d:\n%s", got, code, output)
	}
	for _, text := range texts {
		if !strings.Contains(output, text) {
			p.Fatalf("the output lacks %q:\n%s", text, output)
		}
	}
	return output
}

// worker returns the id of the process's present child.
func (p *process) worker() (pid int) {
	p.Helper()
	p.await("a worker", func() bool {
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p.cmd.Process.Pid))
		return slices.ContainsFunc(lists, func(list string) bool {
			text, _ := os.ReadFile(list)
			_, err := fmt.Sscan(string(text), &pid)
			return err == nil
		})
	})
	return pid
}

func hasEnded(pid int) bool {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	return err != nil || bytes.Contains(status, []byte("zombie"))
}

// cpuTicks returns the hundredths of a second that a process has run in user mode.
func cpuTicks(pid int) (ticks int) {
	const userTimeField = 13
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if fields := strings.Fields(string(stat)); len(fields) > userTimeField {
		ticks, _ = strconv.Atoi(fields[userTimeField])
	}
	return ticks
}
