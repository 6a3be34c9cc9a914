package compare

import (
	"path/filepath"
	"testing"
)

func TestAFolderIsKnownWithOrWithoutItsSeparator(t *testing.T) {
	folder := t.TempDir()
	for path, want := range map[string]bool{folder: true, "absent/": true, "": false, filepath.Join(folder, "ab"): false} {
		if namesFolder(path) != want {
			t.Errorf("%q: want %v", path, want)
		}
	}
}
