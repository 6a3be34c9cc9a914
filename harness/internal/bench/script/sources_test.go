package script

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func TestWhatAnEditChanges(t *testing.T) {
	type effect struct{ key, code bool }
	files := map[string]effect{
		"k/reference.py": {true, true}, "k/maths.py": {true, true}, "k/lib/__init__.py": {true, true},
		"k/plot.py": {true, false}, "k/data/weights.npy": {true, false}, "k/settings.json": {true, false},
		"k/table.cl": {true, false}, "common/setup.sh": {true, true}, "common/other.sh": {true, false},
		"k/kernel.cl": {}, "k/.git/index": {}, "k/venv/lib/site.py": {}, "k/venv/pyvenv.cfg": {}, "k/run.log": {},
		"k/r.json": {}, "k/r.kernels.tgz": {}, "common/notes.txt": {},
	}
	texts := map[string]string{
		"k/reference.py": "import maths\nopen('table.cl')", "k/maths.py": "from lib import f",
		"k/r.json": "{\n  \"format\": 1,\n  \"suite_version\": \"1\"}",
	}
	root := t.TempDir()
	write := func(name, more string) {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(texts[name]+more), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	c := Command{[]string{"python3", "reference.py", "../common/setup.sh"}, filepath.Join(root, "k")}
	look := func() (contents []string, code string) {
		s := c.Sources([]string{c.locate("kernel.cl"), c.locate("table.cl")})
		for _, path := range s.Key.Files {
			text, _ := os.ReadFile(path)
			contents = append(contents, string(text))
		}
		return contents, s.CodeSHA256
	}
	for name := range files {
		write(name, "")
	}
	contents, code := look()
	for name, want := range files {
		write(name, "\n#")
		newContents, newCode := look()
		if got := (effect{!reflect.DeepEqual(contents, newContents), code != newCode}); got != want {
			t.Errorf("an edit to %s changes %+v, want %+v", name, got, want)
		}
		write(name, "")
	}
}
