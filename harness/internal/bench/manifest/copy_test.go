package manifest

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestACopyOfABuiltinBenchmarkUsesOnlyItsOwnFiles(t *testing.T) {
	library, err := Discover(os.DirFS("../../../../benchmarks"), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, original := range library.All() {
		files, err := original.OwnCopy()
		if err != nil {
			t.Fatal(err)
		}
		dir := t.TempDir()
		for name := range files {
			path := filepath.Join(dir, name)
			if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, files[name], 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		copied, err := library.Find(dir)
		if err != nil {
			t.Fatal(err)
		}
		for _, variant := range original.VariantNames() {
			was, _ := original.Source(variant)
			source, err := copied.Source(variant)
			if err != nil || source.SHA256 != was.SHA256 {
				t.Errorf("the copy of %s/%s has other code (%v)", original.Name, variant, err)
			}
			for line := range strings.Lines(source.Text) {
				if strings.HasPrefix(line, "#line ") && !strings.Contains(line, filepath.Base(filepath.Dir(dir))) {
					t.Fatalf("the copy of %s/%s reads a built-in file: %s", original.Name, variant, line)
				}
			}
		}
	}
}
