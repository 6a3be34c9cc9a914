package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/tuned"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/tomlfile"

	"github.com/BurntSushi/toml"
	"github.com/rogpeppe/go-internal/txtar"
)

// The release's own binary wrote these files, or had them built in. They must never change.
const written = "testdata/written/"

func TestReleasedResultsOpenWhole(t *testing.T) {
	for _, name := range []string{"run.json", "unfinished.json", "ab-b.json"} {
		result, err := record.Read(written + name)
		must(t, err)
		again, err := result.Encode()
		must(t, err)
		requireKept(t, name, json.Unmarshal, contents(t, name), again)
	}
}

func TestReleasedTunedFileOpensWhole(t *testing.T) {
	file, err := tuned.Read(written + "tuned.toml")
	must(t, err)
	var again bytes.Buffer
	must(t, toml.NewEncoder(&again).Encode(file))
	requireKept(t, "tuned.toml", toml.Unmarshal, contents(t, "tuned.toml"), again.Bytes())
}

// The parser refuses a key that it does not know, so a manifest that opens has lost none.
func TestReleasedManifestsOpenWhole(t *testing.T) {
	const declarative = "saxpy/" + manifest.FileName
	builtin := txtar.Parse(contents(t, "manifests.txtar")).Files
	if len(builtin) != 19 {
		t.Errorf("there are %d manifests, and the release had 19", len(builtin))
	}
	for _, file := range append(builtin, txtar.File{Name: declarative, Data: contents(t, declarative)}) {
		m, err := manifest.Parse(tomlfile.File{Name: file.Name, Text: string(file.Data)})
		if err != nil {
			t.Error(err)
		} else if m.Name != filepath.Dir(file.Name) {
			t.Errorf("%s has the name %q", file.Name, m.Name)
		}
	}
}

// requireKept requires each value of the stored text to be in the rewritten one, which may have more.
func requireKept(t *testing.T, name string, unmarshal func([]byte, any) error, stored, rewritten []byte) {
	t.Helper()
	var before, after map[string]any
	must(t, unmarshal(stored, &before))
	must(t, unmarshal(rewritten, &after))
	want, got := map[string]any{}, map[string]any{}
	flatten(want, name, reflect.ValueOf(before))
	flatten(got, name, reflect.ValueOf(after))
	for place, value := range want {
		if got[place] != value {
			t.Errorf("%s is %v, and was %v", place, got[place], value)
		}
	}
}

func flatten(leaves map[string]any, place string, value reflect.Value) {
	switch value.Kind() {
	case reflect.Invalid:
	case reflect.Interface:
		flatten(leaves, place, value.Elem())
	case reflect.Map, reflect.Slice:
		for key, element := range value.Seq2() {
			flatten(leaves, fmt.Sprint(place, ".", key), element)
		}
	default:
		leaves[place] = value.Interface()
	}
}

func contents(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(written + name)
	must(t, err)
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
