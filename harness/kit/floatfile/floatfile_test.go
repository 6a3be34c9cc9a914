package floatfile

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestCountedFloats(t *testing.T) {
	encode := func(values ...float32) []byte {
		var file bytes.Buffer
		if err := WriteCounted(&file, values); err != nil {
			t.Fatal(err)
		}
		return file.Bytes()
	}
	path := filepath.Join(t.TempDir(), "y.out")
	read := func(contents []byte) ([]float32, error) {
		if err := os.WriteFile(path, contents, 0o644); err != nil {
			t.Fatal(err)
		}
		return ReadCounted(path, 2, "y")
	}

	if got, err := read(encode(1.5, -2)); err != nil || !slices.Equal(got, []float32{1.5, -2}) {
		t.Errorf("got %v, %v", got, err)
	}
	for cause, contents := range map[string][]byte{
		"too short for the count": {2},
		"too short for y":         encode(1, 2)[:11],
		"counts 3 values":         encode(1, 2, 3),
		"1 bytes follow":          append(encode(1, 2), 0),
		"value 1 of y is NaN":     encode(1, float32(math.NaN())),
	} {
		if _, err := read(contents); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want the file's name and %q", err, cause)
		}
	}
}
