package worker

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/fileio/cache"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/execute"
)

// runFirstAndDescribe also records what the compiler made of the kernels, if they ran to their end.
func (w *worker) runFirstAndDescribe() (time.Duration, error) {
	findKernelFiles := w.session.FindKernelFiles()
	took, err := w.runFirst()
	if err != nil && w.checker.Verdict() == nil {
		return took, err
	}
	defer w.phases.During("asking the runtime about the compiled program")()
	findKernelFiles()
	program := &record.Program{Kernels: w.session.Resources(w.buildLog())}
	program.SHA256, program.Form = w.session.CodeHash()
	w.found.Program = program
	return took, err
}

// buildLog returns the log that the compiler gives without its cache. NVIDIA's cache keeps no logs, so suite's cache
// keeps them.
func (w *worker) buildLog() string {
	log := w.session.Log()
	if !w.session.UsesPtxas() {
		return log
	}
	d := w.Device
	ptx, _ := w.session.CodeHash()
	key := cache.Key{Name: fmt.Sprintln("build log", w.session.BuildKey(), ptx, d.Runtime(), d.NvidiaSM, d.Libraries)}
	if !execute.HasPtxasReport(log) {
		if kept, found := cache.Load(key); found {
			return string(kept)
		}
		log += w.session.AssembleAgain()
	}
	if execute.HasPtxasReport(log) {
		cache.Store(key, []byte(log))
	}
	return log
}

// programFiles are the files of --save that hold the compiled program and its log.
func (w *worker) programFiles(folder string) (files []job.File) {
	add := func(name string, contents []byte) {
		files = append(files, job.File{Name: filepath.Join(folder, name), Write: func(file io.Writer) error {
			_, err := file.Write(contents)
			return err
		}})
	}
	add("build.log", []byte(w.buildLog()))
	// A runtime need not have a binary.
	if binary, err := w.session.Binary(); err == nil && len(binary) > 0 {
		add("binary", binary)
	}
	for _, path := range w.session.KernelFiles() {
		if library, err := os.ReadFile(path); err == nil {
			add(filepath.Base(filepath.Dir(path))+"-"+filepath.Base(path), library)
		}
	}
	return files
}
