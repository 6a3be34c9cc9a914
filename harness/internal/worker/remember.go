package worker

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"clsuite/harness/internal/fileio/cache"
	"clsuite/internal/hosttime"
)

const computing = "in the host driver, computing or loading an input or a reference"

// remember caches a result for the present input. It skips a second input, whose result would never be read again.
func (w *worker) remember(name string, compute func() []byte) []byte {
	defer w.phases.During(computing)()
	if w.job.Draw.Second {
		return compute()
	}
	data, saved := w.fromCache(name, compute)
	w.inputCost.Add(int64(saved))
	return data
}

// rememberTimed caches a result of the timed input that a second input can use too.
func (w *worker) rememberTimed(name string, compute func() []byte) []byte {
	defer w.phases.During(computing)()
	began := hosttime.Now()
	data, _ := w.fromCache(name, compute)
	w.inputCost.Add(-int64(hosttime.Since(began)))
	return data
}

// fromCache keeps a host driver's computation under everything that decides it: the program itself,
// the parameters and the dataset's files.
func (w *worker) fromCache(name string, compute func() []byte) (data []byte, saved time.Duration) {
	executable, err := os.Executable()
	// A result of inputs that were never generated must not be kept.
	if err != nil || w.job.WithoutData {
		return compute(), 0
	}
	files := []string{executable}
	if folder := w.job.Folder; folder != nil {
		// A host driver may read files that DESCRIPTION does not list.
		inputDir := filepath.Dir(folder.Inputs[0])
		beside, _ := os.ReadDir(inputDir)
		for _, entry := range beside {
			if !entry.IsDir() {
				files = append(files, filepath.Join(inputDir, entry.Name()))
			}
		}
		if files = append(files, folder.Inputs...); folder.Output != "" {
			files = append(files, folder.Output)
		}
	}
	slices.Sort(files)
	key := cache.Key{Name: fmt.Sprintln(w.Benchmark, name, w.job.Params), Files: slices.Compact(files)}
	return cache.Remember(key, compute)
}
