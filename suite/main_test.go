package main

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"suite": main}) }

// TestScripts runs testdata/*.txtar, which read like a terminal.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits,
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("SUITE_CACHE", env.WorkDir+"/.cache")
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
