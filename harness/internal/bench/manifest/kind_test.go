package manifest

import (
	"strings"
	"testing"

	"clsuite/internal/format/tomlfile"
)

func TestKinds(t *testing.T) {
	const text = `name = "k"
buffers.y = { type = "int", count = 1, expect = "0" }
launch = [
  { kernel = "a", global = [1], variants = ["gpu"] },
  { kernel = "b", global = [1], variants = ["tiled"] },
]
[variants]
tiled = { sources = ["k.cl"] }
tiled32 = { sources = ["k.cl"], kind = "tiled" }
warps = { sources = ["k.cl"], kind = "gpu" }
`
	m, err := Parse(tomlfile.File{Name: FileName, Text: text})
	if err != nil {
		t.Fatal(err)
	}
	for variant, want := range map[string]string{"tiled": "b", "tiled32": "b", "warps": "a"} {
		for _, launch := range m.Launches {
			if got := launch.In(variant, m.Kind(variant)); got != (launch.Kernel == want) {
				t.Errorf("%s launches %s: %v", variant, launch.Kernel, got)
			}
		}
	}
	if got := m.DefaultVariant("gpu"); got != "warps" {
		t.Errorf("the default on a GPU is %s", got)
	}

	// A host driver would see the kind "warps", which no variant has.
	_, err = Parse(tomlfile.File{Name: FileName, Text: strings.Replace(text, `kind = "tiled"`, `kind = "warps"`, 1)})
	if err == nil || !strings.Contains(err.Error(), `unknown kind "warps"`) {
		t.Errorf("a chain of kinds gives %v", err)
	}
}
