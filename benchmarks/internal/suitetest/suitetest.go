// Package suitetest tests one benchmark through the real commands, on real OpenCL runtimes.
//
// The helpers take flags of "suite run", and start from one round on the small dataset. Under
// "go test -short" they skip the test, all but Conforms.
package suitetest

import (
	"bytes"
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clsuite/benchmarks/internal/known"
	"clsuite/harness"
	"clsuite/harness/cli"
)

const (
	actAsSuite        = "SUITETEST_ACT_AS_SUITE"
	noPublicAddresses = "SUITE_MIRROR=file:///no-mirror"
)

// Main is a benchmark's TestMain. It lets the test binary stand in for suite.
func Main(m *testing.M, driver harness.Driver) {
	if folder := os.Getenv(actAsSuite); folder != "" {
		drivers := map[string]harness.Driver{filepath.Base(folder): driver}
		os.Exit(cli.Main(os.DirFS(filepath.Dir(folder)), drivers, os.Args[1:], os.Stdout, os.Stderr))
	}
	// The commands share a cache, so that a runtime's libraries are hashed once, and a slow reference computed once.
	cache, err := os.MkdirTemp("", "suitetest")
	if err == nil {
		err = os.Setenv("SUITE_CACHE", cache)
	}
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(cache) }()
	m.Run()
}

// ownFolder returns the folder of the benchmark under test, whose name is the benchmark's.
func ownFolder(t testing.TB) string {
	t.Helper()
	folder, err := os.Getwd()
	must(t, err)
	return folder
}

// A Case is what a result says of one case.
type Case struct {
	ID           string
	Status       string
	Message      string
	Warnings     []string
	WarningCodes []string `json:"warning_codes"`
	Notes        []string
	Defines      map[string]any
	InputSHA256  string  `json:"input_sha256"`
	KernelNS     float64 `json:"kernel_ns"`
	Stages       []struct {
		Name  string
		NS    float64
		Bytes int
	}
	Rounds []struct {
		SamplesNS []int64 `json:"samples_ns"`
	}
}

// An Outcome is how a command ended.
type Outcome struct {
	Exit   int
	Stderr string
	Device known.Device
	Cases  []Case
}

// Command runs "suite COMMAND BENCHMARK --json ARGS…" with extra K=V pairs in its environment.
func Command(t testing.TB, env []string, command string, args ...string) Outcome {
	t.Helper()
	skipIfShort(t)
	// The times are of no use, so a run neither flushes caches nor waits out host noise.
	if command == "run" {
		args = append([]string{"--rounds", "1", "--cache", "warm", "--patience", "0"}, args...)
	}
	return execute(t, env, command, filepath.Base(ownFolder(t)), args...)
}

func skipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("only the full tests run this")
	}
}

// execute runs a command on selection, which is the benchmark's name or a case's id.
func execute(t testing.TB, env []string, command, selection string, args ...string) Outcome {
	t.Helper()
	folder := ownFolder(t)
	self, err := os.Executable()
	must(t, err)
	fixed := []string{command, selection, "--json", "--dataset", "small", "-o", filepath.Join(t.TempDir(), "result.json")}
	cmd := exec.Command(self, slices.Concat(fixed, args)...)
	// Runs meet in TMPDIR. With its own, this one does not warn of the tests that run beside it.
	own := []string{actAsSuite + "=" + folder, "TMPDIR=" + t.TempDir(), noPublicAddresses}
	cmd.Env = slices.Concat(os.Environ(), own, env)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	outcome := Outcome{Exit: cmd.ProcessState.ExitCode(), Stderr: stderr.String()}
	if stdout.Len() > 0 {
		must(t, json.Unmarshal(stdout.Bytes(), &outcome))
	}
	return outcome
}

// Run runs one round.
func Run(t testing.TB, args ...string) Outcome {
	t.Helper()
	return Command(t, nil, "run", args...)
}

// Passes requires every case to give the right answer, and the kernels to build without a warning.
func Passes(t testing.TB, args ...string) []Case {
	t.Helper()
	outcome := Run(t, args...)
	outcome.AllPass(t)
	return outcome.Cases
}

// AllPass requires exit code 0, with no case skipped and no compiler warning.
func (o Outcome) AllPass(t testing.TB) {
	t.Helper()
	o.failsOnly(t, nil)
	for _, c := range o.Cases {
		if c.Status == "skipped" {
			t.Errorf("%s: skipped: %s", c.ID, c.Message)
		}
	}
}

// AsKnown requires the runtime's known failures to fail as they are listed, every other case to pass or be
// skipped, and no compiler warning.
func (o Outcome) AsKnown(t testing.TB) {
	t.Helper()
	failures, err := known.Read(os.DirFS(".."), o.Device)
	must(t, err)
	o.failsOnly(t, failures)
}

func (o Outcome) failsOnly(t testing.TB, failures known.Failures) {
	t.Helper()
	exit := 0
	for _, c := range o.Cases {
		if surprise := failures.Surprise(c.ID, c.Status); surprise != "" {
			t.Errorf("%s: %s", surprise, c.Message)
		} else if c.Status != "pass" && c.Status != "skipped" {
			exit = 1
		}
		for i, code := range c.WarningCodes {
			if code == "compiler-warning" {
				t.Errorf("%s: %s", c.ID, c.Warnings[i])
			}
		}
	}
	if o.Exit != exit || len(o.Cases) == 0 {
		t.Fatalf("exit code %d with %d cases, want %d:\n%s", o.Exit, len(o.Cases), exit, o.Stderr)
	}
}

// Conforms runs what every benchmark must pass: "suite check" on all variants, and on portable also with work-groups
// of at most 64 and under Oclgrind. The imitated devices in ./suite give the tuned variants small work-groups. A case
// may be skipped only if it is skipped without those limits too. Under -short, it checks each variant on the plain case.
// The runtime's known failures must fail. Oclgrind may also skip the cases whose ids hold one of pastOclgrind.
func Conforms(t *testing.T, pastOclgrind ...string) {
	t.Helper()
	if testing.Short() {
		PlainCaseConforms(t)
		return
	}
	const underOclgrind = "under Oclgrind"
	plain := Command(t, nil, "check")
	plain.AsKnown(t)
	for name, limited := range map[string]Outcome{
		"with small work-groups": Command(t, []string{"POCL_MAX_WORK_GROUP_SIZE=64"}, "check", "--edges", "--variant", "portable"),
		underOclgrind:            Command(t, nil, "check", "--sanitize"),
	} {
		t.Run(name, func(t *testing.T) {
			limited.AsKnown(t)
			for _, c := range limited.Cases {
				passesPlainly := func(p Case) bool { return p.ID == c.ID && p.Status == "pass" }
				excused := name == underOclgrind &&
					slices.ContainsFunc(pastOclgrind, func(part string) bool { return strings.Contains(c.ID, part) })
				if c.Status == "skipped" && !excused && slices.ContainsFunc(plain.Cases, passesPlainly) {
					t.Errorf("%s: skipped: %s", c.ID, c.Message)
				}
			}
		})
	}
}

// PlainCaseConforms checks each variant on the plain case, under -short too.
func PlainCaseConforms(t *testing.T) {
	t.Helper()
	execute(t, nil, "check", filepath.Base(ownFolder(t)), "--case", "*/small").AsKnown(t)
}

// Pinned requires the generated input to have the given input_sha256, on every machine.
func Pinned(t testing.TB, sha256 string, args ...string) {
	t.Helper()
	if got := Passes(t, args...)[0]; got.InputSHA256 != sha256 {
		t.Errorf("%s: input_sha256 is %s, want %s", got.ID, got.InputSHA256, sha256)
	}
}

// Refused requires exit code 2, with a message that holds each of the given texts.
func Refused(t testing.TB, texts []string, args ...string) {
	t.Helper()
	outcome := Run(t, args...)
	if outcome.Exit != 2 {
		t.Errorf("exit code %d, want 2:\n%s", outcome.Exit, outcome.Stderr)
	}
	for _, text := range texts {
		if !strings.Contains(outcome.Stderr, text) {
			t.Errorf("the message lacks %q:\n%s", text, outcome.Stderr)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
