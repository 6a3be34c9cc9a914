//go:build unix

package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteKeepsLinkAndPermissions(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "résultat 1.json"), filepath.Join(dir, "latest.json")
	err := errors.Join(os.WriteFile(file, []byte("old"), 0o600), os.Symlink(file, link), Check(link, 100), Write(link, []byte("new")))
	if err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(file)
	info, _ := os.Stat(file)
	entries, _ := os.ReadDir(dir)
	if string(data) != "new" || info.Mode() != 0o600 || len(entries) != 2 {
		t.Errorf("the file holds %q with mode %v, and the folder %v", data, info.Mode(), entries)
	}
}

func TestCheckRefusesAReadOnlyFile(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write to any file")
	}
	file := filepath.Join(t.TempDir(), "baseline.json")
	if err := os.WriteFile(file, nil, 0o444); err != nil {
		t.Fatal(err)
	}
	if err := Check(file, 1); !errors.Is(err, os.ErrPermission) {
		t.Errorf("got %v", err)
	}
}
