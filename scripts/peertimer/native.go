package main

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed native
var nativeSources embed.FS

var errNotBuilt = errors.New("the peer's timer cannot be built")

// A library is timed by a small program in native/. That reads a job from each line of its input,
// as native/job.h describes, and prints its nanoseconds.
type library struct {
	name, source string
	compiler     string
	flags        []string
}

var (
	cub      = library{"CUB", "cub.cu", "nvcc", []string{"-arch=native"}}.peer
	cublas   = library{"cuBLAS", "cublas.cu", "nvcc", []string{"-arch=native", "-lcublas"}}.peer
	cusparse = library{"cuSPARSE", "cusparse.cu", "nvcc", []string{"-arch=native", "-lcusparse"}}.peer
	clblast  = library{"CLBlast", "clblast.cpp", "c++", []string{"-lclblast", "-lOpenCL"}}.peer
	openblas = library{"OpenBLAS", "cblas.cpp", "c++", []string{`-DLIBRARIES="libopenblas.so.0"`, "-ldl"}}.peer
	mkl      = library{"MKL", "cblas.cpp", "c++", []string{`-DLIBRARIES="libmkl_rt.so.3","libmkl_rt.so.2","libmkl_rt.so"`, "-ldl"}}.peer
)

// cudaMemcpy is the time that copies of 1 GiB take to move as many bytes as our case does.
var cudaMemcpy = peer{name: "cudaMemcpy", time: each(func(ctx context.Context, ours measured) (float64, error) {
	const readAndWritten = 2 << 30
	times, err := cublas("memcpy").time(ctx, []measured{ours})
	if err != nil {
		return 0, err
	}
	return times[0] * ours.Bytes / readAndWritten, nil
})}

func (l library) peer(job string) peer {
	return peer{name: l.name, readsInputs: true, build: l.buildOnce, time: func(ctx context.Context, cases []measured) (times []float64, err error) {
		cmd, err := l.command(ctx)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errNotBuilt, err)
		}
		var jobs strings.Builder
		for _, ours := range cases {
			fields := []string{job, ours.saved, ours.device}
			for name, value := range ours.Params {
				fields = append(fields, name, strings.Trim(string(value), `"`))
			}
			jobs.WriteString(strings.Join(fields, "\t") + "\n")
		}
		cmd.Stdin = strings.NewReader(jobs.String())
		// These would override what OpenBLAS finds out about the processor.
		cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
			return strings.HasPrefix(pair, "OPENBLAS_CORETYPE=") || strings.HasPrefix(pair, "OPENBLAS_L2_SIZE=")
		})
		cmd.Env = append(cmd.Env, "PEER_ROUNDS="+roundsPerTurn())
		stdout, err := output(cmd)
		for _, line := range strings.Fields(string(stdout)) {
			ns, err := strconv.ParseFloat(line, 64)
			if err != nil {
				return nil, err
			}
			times = append(times, ns)
		}
		return times, err
	}}
}

// command returns the library's timer. One without a compiler is a Python script.
func (l library) command(ctx context.Context) (*exec.Cmd, error) {
	if l.compiler == "" {
		script, err := nativeSources.ReadFile("native/" + l.source)
		return exec.CommandContext(ctx, "python3", "-c", string(script)), err
	}
	program, err := l.buildOnce(ctx)
	return exec.CommandContext(ctx, program), err
}

// Several jobs share a library's timer, so its build is kept by the library's name.
var buildsByLibrary sync.Map

func (l library) buildOnce(ctx context.Context) (string, error) {
	if l.compiler == "" {
		return "", nil
	}
	build, _ := buildsByLibrary.LoadOrStore(l.name, sync.OnceValues(func() (string, error) { return l.build(ctx) }))
	return build.(func() (string, error))()
}

// build compiles the library's timer, unless that has been done for these sources.
func (l library) build(ctx context.Context) (string, error) {
	sum := sha256.New()
	names, _ := fs.Glob(nativeSources, "native/*")
	for _, name := range names {
		text, _ := nativeSources.ReadFile(name)
		sum.Write(text)
	}
	program, err := filepath.Abs(filepath.Join(*builds, fmt.Sprintf("peer-%s-%.4x", l.name, sum.Sum(nil))))
	if _, missing := os.Stat(program); err != nil || missing == nil {
		return program, err
	}
	folder, err := os.MkdirTemp("", "peers")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	if err := os.CopyFS(folder, nativeSources); err != nil {
		return "", err
	}
	// An interrupted linker leaves a part of its output, which later runs must not take for the timer.
	unfinished := program + ".unfinished"
	defer os.Remove(unfinished)
	args := slices.Concat([]string{"-O2", "-std=c++17", "-o", unfinished, filepath.Join(folder, "native", l.source)}, l.flags)
	if _, err := output(exec.CommandContext(ctx, l.compiler, args...)); err != nil {
		return "", err
	}
	return program, os.Rename(unfinished, program)
}
