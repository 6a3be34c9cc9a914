package main

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

//go:embed native
var nativeSources embed.FS

// A library is timed by a small program in native/, which takes a job's name, the folder of saved
// buffers, the device's name and some parameters, and prints nanoseconds.
type library struct {
	name, source string
	compiler     string
	flags        []string
}

var (
	cubLibrary     = library{"CUB", "cub.cu", "nvcc", []string{"-arch=native"}}
	cublasLibrary  = library{"cuBLAS", "cublas.cu", "nvcc", []string{"-arch=native", "-lcublas"}}
	clblastLibrary = library{"CLBlast", "clblast.cpp", "c++", []string{"-lclblast", "-lOpenCL"}}

	cub, cublas, clblast = cubLibrary.peer, cublasLibrary.peer, clblastLibrary.peer
)

// cudaMemcpy is the time that copies of 1 GiB take to move as many bytes as our case does.
var cudaMemcpy = peer{name: "cudaMemcpy", time: func(ours measured) (float64, error) {
	const readAndWritten = 2 << 30
	ns, err := cublas("memcpy").time(ours)
	return ns * ours.Bytes / readAndWritten, err
}}

func (l library) peer(job string, params ...string) peer {
	return peer{name: l.name, readsInputs: true, time: func(ours measured) (float64, error) {
		program, err := l.build()
		if err != nil {
			return 0, err
		}
		args := []string{job, ours.saved, ours.device}
		for _, name := range params {
			args = append(args, string(ours.Params[name]))
		}
		stdout, err := output(exec.Command(program, args...))
		if err != nil {
			return 0, err
		}
		return strconv.ParseFloat(strings.TrimSpace(string(stdout)), 64)
	}}
}

// build compiles the library's timer, unless that has been done for these sources.
func (l library) build() (string, error) {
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
	args := slices.Concat([]string{"-O2", "-std=c++17", "-o", program, filepath.Join(folder, "native", l.source)}, l.flags)
	_, err = output(exec.Command(l.compiler, args...))
	return program, err
}
