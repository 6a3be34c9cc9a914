package record

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// testdata/format1.json has every key of format 1, and must never change. A later release may add
// keys to what it writes, but must lose none.
func TestFormat1OpensWholeHoweverItIsSaved(t *testing.T) {
	clean, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)
	for name, text := range map[string][]byte{
		"as written":                  clean,
		"CRLF and a mark":             []byte("\ufeff" + strings.ReplaceAll(string(clean), "\n", " \r\n\r\n\t")),
		"UTF-16, as PowerShell saves": wide,
	} {
		path := filepath.Join(t.TempDir(), "résultat 1.json")
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
		result, err := Read(path)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		written, _ := result.Encode()
		requireWithin(t, name, loosely(t, clean), loosely(t, written))
	}
}

func loosely(t *testing.T, text []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

// requireWithin requires every value in want to be at the same place in got.
func requireWithin(t *testing.T, place string, want, got any) {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			requireWithin(t, place+"."+key, value, object[key])
		}
	case []any:
		array, _ := got.([]any)
		if len(array) != len(want) {
			t.Fatalf("%s has %d elements, want %d", place, len(array), len(want))
		}
		for i := range want {
			requireWithin(t, place+"[]", want[i], array[i])
		}
	default:
		if got != want {
			t.Errorf("%s is %v, want %v", place, got, want)
		}
	}
}
