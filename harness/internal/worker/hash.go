package worker

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"clsuite/datasets"
	"clsuite/harness/internal/cache"
	"clsuite/harness/internal/job"
)

// inputHash identifies the problem: the parameters, and the names, types and bytes of the inputs.
// Blocks are hashed apart, so that all cores can help.
func inputHash(j *job.Job) string {
	total := sha256.New()
	fmt.Fprintln(total, j.Params)
	for _, b := range j.Buffers {
		if b.Contents == nil || b.Derived {
			continue
		}
		fmt.Fprintln(total, b.Name, b.DType, b.Count)
		sums := make([][sha256.Size]byte, (b.Size()+blockBytes-1)/blockBytes)
		datasets.Fill(sums, func(i int) [sha256.Size]byte {
			return sha256.Sum256(b.Contents(i*blockBytes, min(blockBytes, b.Size()-i*blockBytes)))
		})
		total.Write(job.Bytes(sums))
	}
	return hex.EncodeToString(total.Sum(nil))
}

// remember caches a driver's computation under everything that decides it: the program itself,
// the parameters and the dataset's files.
func (r *round) remember(name string, compute func() []byte) []byte {
	executable, err := os.Executable()
	if err != nil {
		return compute()
	}
	files := []string{executable}
	if folder := r.job.Folder; folder != nil {
		beside, _ := os.ReadDir(filepath.Join(folder.Path, "input"))
		for _, entry := range beside {
			if !entry.IsDir() {
				files = append(files, filepath.Join(folder.Path, "input", entry.Name()))
			}
		}
		for _, input := range folder.Inputs {
			if filepath.Dir(input) != filepath.Join(folder.Path, "input") {
				files = append(files, input)
			}
		}
	}
	key := sha256.New()
	fmt.Fprintln(key, r.Benchmark, name, r.job.Params)
	for _, path := range files {
		if err := appendFile(key, path); err != nil {
			return compute()
		}
	}
	return cache.Remember(hex.EncodeToString(key.Sum(nil)), compute)
}

func appendFile(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := io.Copy(to, file)
	fmt.Fprintln(to, filepath.Base(path), size)
	return err
}
