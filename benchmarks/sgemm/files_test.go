package sgemm

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

// Whatever can be read must come back unchanged from being written and read again.
func FuzzReadMatrix(f *testing.F) {
	for _, seed := range []string{"2 2 1 -0.5 3e-41 3.4e38\n", "1 1 0.455357342958", "1 2 1", "-1 -1 1", "4294967296 4294967296", ""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		path := filepath.Join(t.TempDir(), "matrix.txt")
		parse := func(text []byte) (dense, error) {
			if err := os.WriteFile(path, text, 0o644); err != nil {
				t.Fatal(err)
			}
			return readMatrix(path)
		}
		first, err := parse(text)
		if err != nil {
			return
		}
		var written bytes.Buffer
		if err := writeMatrix(&written, first); err != nil {
			t.Fatal(err)
		}
		if second, err := parse(written.Bytes()); err != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("%v came back as %v (%v)", first, second, err)
		}
	})
}
