package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"clsuite/internal/imitate"

	"github.com/rogpeppe/go-internal/testscript"
)

// programs are the commands that the test's binary stands in for.
var programs = map[string]func(){"suite": main}

func TestMain(m *testing.M) {
	// A cache flush grows with the cache that PoCL learns from hwloc. With a server's 300 MiB it is
	// most of a round's cost, so hwloc describes a small machine.
	topology := fmt.Sprintf("numa:1(memory=8GiB) l3:1(size=16MiB) l2:%d(size=1MiB) core:1 pu:1", runtime.NumCPU())
	if err := os.Setenv("HWLOC_SYNTHETIC", topology); err != nil {
		log.Fatal(err)
	}
	testscript.Main(m, programs)
}

// scripts returns the scripts to run. The short list still times kernels and catches wrong answers.
func scripts(t *testing.T) (files []string) {
	if testing.Short() {
		for _, name := range []string{"checks", "compare_files", "completion", "includes", "run", "usage_warnings", "usage"} {
			files = append(files, "testdata/"+name+".txtar")
		}
		return files
	}
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("only the full tests run this")
	}
}

// TestScripts runs testdata/*.txtar, which read like a terminal.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Files: scripts(t),
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   exits,
			"mirror":  mirror,
			"imitate": imitateDevice,
		},
		Condition: func(name string) (bool, error) {
			if name != "parboil" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return os.Getenv("SUITE_TEST_DATASETS") != "", nil
		},
		Setup: func(env *testscript.Env) error {
			env.Values[mirrorKey{}] = new(runningMirror)
			env.Setenv("SUITE_CACHE", env.WorkDir+"/.cache")
			// With a mirror set, no script can reach the public addresses.
			env.Setenv("SUITE_MIRROR", "file:///no-mirror")
			for _, name := range []string{"SUITE_TEST_DATASETS", "GOGC", "GOMEMLIMIT"} {
				env.Setenv(name, os.Getenv(name))
			}
			if err := shareGo(env); err != nil {
				return err
			}
			// The scripts share the runtime's compiled kernels, and so save most of their time.
			cache, err := os.UserCacheDir()
			env.Setenv("POCL_CACHE_DIR", cmp.Or(os.Getenv("POCL_CACHE_DIR"), cache+"/pocl/kcache"))
			return err
		},
	})
}

// exits is "exits CODE PROGRAM ARGS…": exec, with the exit code that it must give.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// imitateDevice is "imitate K=V…". It loads the imitation layer for the rest of the script, with
// those settings.
func imitateDevice(ts *testscript.TestScript, _ bool, settings []string) {
	if ts.Getenv("OPENCL_LAYERS") == "" {
		library, err := imitate.Build(ts.Getenv("WORK"))
		ts.Check(err)
		ts.Setenv("OPENCL_LAYERS", library)
	}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		ts.Setenv(name, value)
	}
}

// shareGo lets a script build a driver against this module, from Go's caches alone.
func shareGo(env *testscript.Env) error {
	values, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE", "GOMOD").Output()
	if err != nil {
		return err
	}
	lines := strings.Split(string(values), "\n")
	env.Vars = append(env.Vars, "GOCACHE="+lines[0], "GOMODCACHE="+lines[1], "MODULE="+filepath.Dir(lines[2]), "GOPROXY=off")
	return nil
}
