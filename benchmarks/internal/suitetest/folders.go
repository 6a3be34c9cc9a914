package suitetest

import (
	"os"
	"path/filepath"
	"testing"
)

// RealDataset returns the path of one of Parboil's sets, such as "histo/default", or of a set
// beside them, such as "../made/bfs/grid". It skips the test unless SUITE_TEST_DATASETS names
// Parboil's datasets folder.
func RealDataset(t testing.TB, name string) string {
	t.Helper()
	skipIfShort(t)
	root := os.Getenv("SUITE_TEST_DATASETS")
	if root == "" {
		t.Skip("SUITE_TEST_DATASETS is not set")
	}
	path := filepath.Join(root, name)
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	return path
}

// Folder writes files, keyed by paths such as "input/img.bin", to a new folder and returns it.
func Folder(t testing.TB, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, contents := range files {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(contents), 0o644))
	}
	return root
}
