package suitetest

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"clsuite/datasets"
)

// Binary returns the contents of a file that holds the given numbers and slices of numbers.
func Binary(t testing.TB, parts ...any) string {
	t.Helper()
	var contents strings.Builder
	must(t, datasets.Write(&contents, parts...))
	return contents.String()
}

// File writes contents to a new file with the given name, and returns its path.
func File(t testing.TB, name, contents string) string {
	t.Helper()
	return filepath.Join(Folder(t, map[string]string{name: contents}), name)
}

// Resaved returns a clean text in each of the forms that editors and people leave it in.
func Resaved(clean string) map[string]string {
	return map[string]string{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark":  "\ufeff" + clean,
		"trailing blanks":  strings.ReplaceAll(clean, "\n", " \t\n"),
		"blank lines":      "\n" + strings.ReplaceAll(clean, "\n", "\n\n"),
		"no final newline": strings.TrimRight(clean, "\n"),
		"tabs":             strings.ReplaceAll(clean, " ", "\t"),
		"lower case":       strings.ToLower(clean),
	}
}

// Mentions requires an error whose message holds each of the given texts.
func Mentions(t testing.TB, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("the error is %v, want one with %q", err, text)
		}
	}
}

// Saved requires the one case that args select to pass, and returns the file with the given name
// that --save writes for it.
func Saved(t testing.TB, name string, args ...string) string {
	t.Helper()
	dir := t.TempDir()
	Passes(t, append([]string{"--save", dir}, args...)...)
	var contents []byte
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Base(path) == name {
			contents, err = os.ReadFile(path)
		}
		return err
	}))
	if contents == nil {
		t.Fatalf("--save wrote no %s", name)
	}
	return string(contents)
}
