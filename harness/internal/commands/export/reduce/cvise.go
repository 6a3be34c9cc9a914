package reduce

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"clsuite/harness/internal/measure"
	"clsuite/internal/shell"
)

// AskCommand is the hidden first argument with which the program is C-Vise's interestingness test.
const AskCommand = "__interesting"

const candidateFile = "kernels.cl"

// A stage is one run of C-Vise, with passes in the form NAME or NAME:ARGUMENT.
type stage struct{ name, passes string }

// A candidate that builds costs seconds, and C-Vise's own schedule for C++ would try tens of thousands. So whole
// statements go first, by bisection, and tokens last. No pass renames, since names help whoever reads the report.
var stages = []stage{
	{"statements", "blank ifs lines:0 lines:1 lines:0 lines:2 lines:1"},
	{"blocks", `unifdef balanced:curly-inside balanced:curly-only lines:1 lines:2 lines:3 lines:4 lines:8 lines:0
		clangbinarysearch:remove-unused-var`},
	{"functions", `clang:param-to-local clang:return-void clang:callexpr-to-value clang:simple-inliner
		clang:replace-callexpr clang:simplify-if clang:remove-unused-field clang:replace-simple-typedef
		clangbinarysearch:remove-unused-var balanced:curly-only lines:1 lines:2 lines:8 lines:0`},
	{"expressions", `ternary:b ternary:c balanced:parens-to-zero balanced:parens clex:rm-toks-8 clex:rm-toks-4
		clex:rm-toks-2 balanced:parens-only lines:8`},
	{"tokens", `clang:copy-propagation clang:aggregate-to-scalar clang:remove-pointer clang:remove-array clex:define
		clex:rm-toks-6 clex:rm-toks-5 clex:rm-toks-3 clex:rm-toks-1 lines:8`},
}

// FindCVise returns the path of C-Vise.
func FindCVise() (string, error) {
	path, err := exec.LookPath("cvise")
	if err != nil {
		return "", errors.New("--reduce needs C-Vise: install the package cvise, as in \"apt-get install cvise\"")
	}
	return path, nil
}

// passGroup returns the stage in C-Vise's format. Its "first" passes run once, where "main" would repeat them.
func (s stage) passGroup() []byte {
	var passes []map[string]string
	for _, word := range strings.Fields(s.passes) {
		name, argument, hasArgument := strings.Cut(word, ":")
		if passes = append(passes, map[string]string{"pass": name}); hasArgument {
			passes[len(passes)-1]["arg"] = argument
		}
	}
	group, _ := json.Marshal(map[string]any{"first": passes, "main": []any{}, "last": []any{}})
	return group
}

// finished matches C-Vise's last words, since its exit code is 0 after an error of its own too. No source is left of a
// build that fails for its options.
var finished = regexp.MustCompile(`= done =|has reached zero size`)

// A verdict reports whether a source is interesting. It may give up once wanted returns false.
type verdict func(source string, wanted func() bool) bool

// run has C-Vise propose candidates, until its passes or the context end. C-Vise starts a process for each, which only
// hands it over through a socket, so that the runtimes' workers can stay alive.
func (s stage) run(ctx context.Context, cvise, source string, parallel int, judge verdict) error {
	folder, err := os.MkdirTemp(socketFolder(), "clsuite-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	socket := filepath.Join(folder, "s")
	self, err := os.Executable()
	if err != nil {
		return err
	}
	builtIns := builtInsHeader()
	if err := os.MkdirAll(filepath.Join(folder, "clc"), 0o700); err != nil {
		return err
	}
	for name, contents := range map[string][]byte{
		candidateFile: []byte(source), "passes.json": s.passGroup(),
		"test.sh": []byte("#!/bin/sh\nexec " + shell.Join(self, AskCommand, socket) + "\n"),
		// clang_delta includes this header of libclc's before each OpenCL source.
		"clc/clc.h": []byte("#if __has_include(<opencl-c.h>)\n#include <opencl-c.h>\n#endif\n"),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), contents, 0o700); err != nil {
			return err
		}
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	var answering sync.WaitGroup
	defer answering.Wait()
	defer listener.Close()
	answering.Go(func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			answering.Go(func() { answer(connection, judge) })
		}
	})

	// Each candidate has its own time limits here, and the standard's name only spares C-Vise a search for the best one.
	cmd := exec.CommandContext(ctx, cvise, "--n", strconv.Itoa(parallel), "--pass-group-file", "passes.json", "--tidy",
		"--shaddap", "--skip-key-off", "--timeout", "100000", "--clang-delta-std", "c++17", "test.sh", candidateFile)
	cmd.Dir = folder
	cmd.Env = append(os.Environ(), "TMPDIR="+folder, "PYTHONUTF8=1",
		"CVISE_LIBCLC_INCLUDE_PATH="+folder, "CVISE_INCLUDE_PATH="+builtIns)
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := measure.RunApart(cmd); ctx.Err() == nil && !finished.Match(output.Bytes()) {
		const quoted = 1000
		return errors.Join(fmt.Errorf("C-Vise failed:\n%s", bytes.TrimSpace(output.Bytes()[max(0, output.Len()-quoted):])), err)
	}
	return nil
}

// socketFolder returns a folder for temporary files whose path is short. That of a socket may have only about 100
// bytes, and C-Vise's own sockets lie 50 bytes deep in the folder.
func socketFolder() string {
	const longest = 45
	if folder, err := filepath.Abs(os.TempDir()); err == nil && len(folder) <= longest {
		return folder
	}
	return "/tmp"
}

// builtInsHeader returns the folder of Clang's declarations of OpenCL's built-ins, which Oclgrind brings along.
func builtInsHeader() string {
	for _, pattern := range []string{"/usr/lib/llvm-*/lib/clang/*", "/usr/lib*/clang/*"} {
		if found, _ := filepath.Glob(pattern + "/include/opencl-c.h"); found != nil {
			return filepath.Dir(found[0])
		}
	}
	return ""
}

func answer(connection net.Conn, judge verdict) {
	defer connection.Close()
	var source []byte
	if json.NewDecoder(connection).Decode(&source) != nil {
		return
	}
	// C-Vise kills the tests that it began in vain, once an earlier one has passed.
	var abandoned atomic.Bool
	go func() {
		_, _ = io.Copy(io.Discard, connection)
		abandoned.Store(true)
	}()
	_ = json.NewEncoder(connection).Encode(judge(string(source), func() bool { return !abandoned.Load() }))
}

// Ask hands the candidate in the working directory to the reduction that listens on a socket. It returns an error
// unless the candidate is interesting.
func Ask(socket string) error {
	source, err := os.ReadFile(candidateFile)
	if err != nil {
		return err
	}
	connection, err := net.Dial("unix", socket)
	if err != nil {
		return err
	}
	defer connection.Close()
	var interesting bool
	if err = json.NewEncoder(connection).Encode(source); err == nil {
		err = json.NewDecoder(connection).Decode(&interesting)
	}
	if err == nil && !interesting {
		err = errors.New("the candidate does not show the fault")
	}
	return err
}
