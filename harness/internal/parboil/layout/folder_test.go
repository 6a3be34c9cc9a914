package layout

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

type tree map[string]string

func (files tree) write(t *testing.T) string {
	root := t.TempDir()
	for name, contents := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(contents), 0o644))
	}
	return root
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got the error %v, want %q", err, cause)
	}
}

func TestOpenFolder(t *testing.T) {
	described := func(text string) tree {
		return tree{"input/a": "", "input/b": "", "input/DESCRIPTION": text, "output/c": ""}
	}
	const full = "[input/b input/a] [20 4] output/c"
	for name, c := range map[string]struct {
		files tree
		want  string
	}{
		"described":          {described("Inputs: b a\nParameters: -- 20 4\n"), full},
		"saved on Windows":   {described("\ufeffinputs :\tb  a\r\n\r\n PARAMETERS: 20 4"), full},
		"with prose":         {described("Note: slow\nParameters: -- 20 4\nThe Inputs: x\nInputs: b a\n"), full},
		"the last line wins": {described("Inputs: a\nParameters: 1\nInputs: b a\nParameters: 20 4\n"), full},
		"one file":           {tree{"input/a": ""}, "[input/a] [] "},
		"only parameters":    {tree{"input/a": "", "input/description": "Parameters: -- -n 3"}, "[input/a] [-n 3] "},
		"named on Windows":   {tree{"Input/a": "", "Input/Description.txt": "Parameters: 3", "OUTPUT/c": ""}, "[Input/a] [3] OUTPUT/c"},
		"a file in two":      {tree{"input/a.uks": "", "input/a.uks.data": ""}, "[input/a.uks] [] "},
		"with litter": {
			tree{"input/a": "", "input/a~": "", "input/.DS_Store": "", "input/old/a": "", "output/Thumbs.db": "", "README": ""},
			"[input/a] [] ",
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := c.files.write(t)
			folder, err := OpenFolder(root)
			must(t, err)
			got := strings.ReplaceAll(fmt.Sprintf("%v %v %s", folder.Inputs, folder.Parameters, folder.Output), root+"/", "")
			if got != c.want || folder.Path != root {
				t.Errorf("got %q in %s, want %q", got, folder.Path, c.want)
			}
			if same, err := OpenFolder(root + "/input/"); err != nil || !reflect.DeepEqual(same, folder) {
				t.Errorf("its input folder gives %+v, %v", same, err)
			}
		})
	}
}

func TestBadFolders(t *testing.T) {
	for cause, files := range map[string]tree{
		"is not a dataset folder":                      {"a": ""},
		"holds no input file":                          {"input/DESCRIPTION": "Inputs:"},
		"input holds 2 files":                          {"input/a": "", "input/b": ""},
		"output holds 2 files":                         {"input/a": "", "output/a": "", "output/b": ""},
		`DESCRIPTION:2: the input "../a" lies outside`: {"input/DESCRIPTION": "\nInputs: ../a"},
		`DESCRIPTION:1: the input "/a" lies outside`:   {"input/DESCRIPTION": "Inputs: /a"},
	} {
		_, err := OpenFolder(files.write(t))
		refused(t, err, cause)
	}
}

func FuzzDescription(f *testing.F) {
	for _, seed := range []string{"Inputs: a b\nParameters: -- 1", "\xff\xfeI\x00", "Inputs: x/../../a", "Parameters:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, description string) {
		root := tree{"input/a": "", "input/DESCRIPTION": description}.write(t)
		folder, err := OpenFolder(root)
		if err != nil {
			refused(t, err, "DESCRIPTION")
			return
		}
		if len(folder.Inputs) == 0 {
			t.Error("no inputs")
		}
		for _, input := range folder.Inputs {
			if !strings.HasPrefix(input, filepath.Join(root, "input")) {
				t.Errorf("%s lies outside the folder", input)
			}
		}
	})
}
