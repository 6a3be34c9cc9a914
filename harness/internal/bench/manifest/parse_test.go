package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"clsuite/internal/format/tomlfile"
)

func fixture(t testing.TB) string {
	text, err := os.ReadFile("testdata/format1.toml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// saved opens a manifest as a user's folder holds it.
func saved(t *testing.T, text string) *Manifest {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	library, err := Discover(fstest.MapFS{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	b, err := library.Find(dir)
	if err != nil {
		t.Fatal(err)
	}
	b.Origin = tomlfile.File{}
	return b.Manifest
}

func TestListsInACaseStandForEveryCombination(t *testing.T) {
	m := saved(t, strings.Replace(fixture(t), `{ n = 10 }`, `{ n = [1, 2], a = [0.5, 1.5] }`, 1))
	if got := fmt.Sprint(m.Cases); !strings.Contains(got, "a=0.5,n=1 a=0.5,n=2 a=1.5,n=1 a=1.5,n=2") {
		t.Errorf("the cases are %s", got)
	}
}

func TestFormat1OpensWhole(t *testing.T) {
	want := Declarations{
		Buffers: map[string]Buffer{
			"x":     {Type: "float", Count: "n", Random: []Expression{"-1.0", "1.0"}},
			"y":     {Type: "float", Count: "n", Fill: "i % 7", Expect: "a * x[i] + y[i]", Tolerance: &Tolerance{"1e-06", "1e-06"}},
			"spare": {Type: "uint", Count: "16"},
		},
		Launches: []Launch{
			{Kernel: "saxpy", Global: []Expression{"roundup(n, WGS)"}, Local: []Expression{"WGS"}, Args: []Arg{
				{Type: "int", Value: "n"}, {Type: "float", Value: "a"}, {Buffer: "x"}, {Buffer: "y"},
			}},
			{Kernel: "tidy", Global: []Expression{"4", "4"}, Args: []Arg{{Buffer: "spare"}, {Type: LocalMemory, Value: "8 * WGS"}}},
		},
		Work: Work{Bytes: "12 * n", Flops: "2 * n"},
	}
	m := saved(t, fixture(t))
	if !reflect.DeepEqual(m.Declarations, want) {
		t.Errorf("got  %+v\nwant %+v", m.Declarations, want)
	}
	if got := m.OwnParams("default").String(); got != "a=2.5,n=1000003" {
		t.Errorf("the parameters are %s", got)
	}
}

func TestManifestsAsPeopleSaveThem(t *testing.T) {
	clean := fixture(t)
	utf16 := []byte{0xFF, 0xFE}
	for _, char := range []byte(clean) {
		utf16 = append(utf16, char, 0)
	}
	for name, text := range map[string]string{
		"CRLF and a BOM":   "\uFEFF" + strings.ReplaceAll(clean, "\n", " \r\n\r\n"),
		"UTF-16":           string(utf16),
		"tabs":             strings.ReplaceAll(clean, " = ", "\t=\t"),
		"no final newline": strings.TrimSpace(clean),
		"capitals":         strings.NewReplacer("[[launch", "[[Launch", "kernel =", "KERNEL =", "{ int", "{ Int").Replace(clean),
	} {
		if got, want := saved(t, text), saved(t, clean); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

// mistakes are edits to the fixture, and how the message goes on after the file's name.
var mistakes = []struct{ old, new, want string }{
	{`defines =`, `defnes =`, `:7: variants.portable.defnes: unknown key "defnes": did you mean "defines"?`},
	{`[buffers.x]`, `[bufers.x]`, `: bufers: unknown key "bufers": did you mean "buffers"?`},
	{`abs =`, `absolute =`, `:27: buffers.y.tolerance.absolute: unknown key "absolute"`},
	{`kernel = "saxpy"`, `kernal = "saxpy"`, `:34: launch[0].kernal: unknown key "kernal": did you mean "kernel"?`},
	{`name = "saxpy"`, "name = \"a\"\nName = \"b\"", `:1: name: it is also given as Name`},
	{`name = "saxpy"`, ``, `: it needs a name`},
	{`name = "saxpy"`, `name = "../x"`, `:1: name: the name "../x" must be made of`},
	{`a = 2.5`, `a = 2,5`, `:15: `},
	{`["saxpy.cl"]`, `"saxpy.cl"`, `:6: variants.portable.sources: it must be an array, not a string`},
	{`[work]`, `[[work]]`, `:44: work: it must be a table, not an array`},
	{`{ n = 10 }`, `{ n = [] }`, `:3: cases[0].n: it needs a value`},
	{`{ n = 10 }`, `{ a = [` + strings.Repeat("1,", 101) + `], n = [` + strings.Repeat("1,", 100) + `] }`, `:3: cases[0].n: past the limit of 10000 cases`},
	{`{ n = 10 }`, `{ m = 10 }`, `:3: cases[0].m: unknown parameter "m"`},
	{`{ n = 10 }`, `{ n = "8,8" }`, `:3: cases[0].n: "8,8" must not hold a comma or a slash`},
	{`[32, 64]`, `[]`, `:11: variants.portable.tune.values.WGS: it needs a value`},
	{`"WGS <= n"`, `"WSG <= n"`, `:12: variants.portable.tune.constraints[0]: in "WSG <= n": unknown name "WSG": did you mean "WGS"?`},
	{`"uint"`, `"unit"`, `:30: buffers.spare.type: unknown type "unit"`},
	{`count = 16`, ``, `:29: buffers.spare: it needs a count`},
	{`count = 16`, `count = true`, `:31: buffers.spare.count: it must be a number, or an expression`},
	{`count = 16`, "count = 16\ntolerance = { abs = 1 }", `:32: buffers.spare.tolerance: it means nothing without expect`},
	{`[buffers.spare]`, `[buffers.n]`, `:29: buffers.n: expressions already have another use`},
	{`[-1.0, 1.0]`, `[1.0]`, `:20: buffers.x.random: it must be [low, high]`},
	{`[-1.0, 1.0]`, "[0, 1]\nfill = 1", `:20: buffers.x.random: give only one of`},
	{`a * x[i]`, `a * spare[i]`, `:26: buffers.y.expect: it sees the buffers' initial contents, and spare has none`},
	{`a * x[i]`, `a * * x[i]`, `:26: buffers.y.expect: in "a * * x[i] + y[i]": unexpected token`},
	{"expect = \"a * x[i] + y[i]\"\ntolerance", `#`, `: no buffer has expect or expect_file`},
	{`roundup(n, WGS)`, `roundup(N, WGS)`, `:35: launch[0].global[0]: in "roundup(N, WGS)": unknown name "N": did you mean "n"?`},
	{`[4, 4]`, `[4, 4, 4, 4]`, `:41: launch[1].global: it must have one to three sizes`},
	{`local = ["WGS"]`, `local = [8, 8]`, `:36: launch[0].local: it has 2 sizes, and global has 1`},
	{`{ int = "n" }`, `"n"`, `:37: launch[0].args[0]: a plain string names a buffer: give the value n its type`},
	{`{ int = "n" }`, `7`, `:37: launch[0].args[0]: an argument is a buffer's name`},
	{`{ float = "a" }`, `{ flot = "a" }`, `:37: launch[0].args[1]: unknown type "flot": did you mean "float"?`},
	{`["spare",`, `["spar",`, `:42: launch[1].args[0]: unknown buffer "spar": did you mean "spare"?`},
	{`kernel = "tidy"`, "kernel = \"tidy\"\nvariants = [\"gpu\"]", `:41: launch[1].variants: unknown variant "gpu"`},
	{`a * x[i]`, `seed * x[i]`, `:26: buffers.y.expect: in "seed * x[i] + y[i]": unknown name "seed" (valid: `},
	{`name = "saxpy"`, "name = 'a'\nreference = 'portabel'", `:2: reference: unknown variant "portabel": did you mean "portable"?`},
	{`name = "saxpy"`, "name = 'a'\nreference = 'portable'", `:2: reference: no buffer has expect_reference`},
	{`count = 16`, "count = 16\nexpect_reference = true", `:32: buffers.spare.expect_reference: it needs a variant to be named`},
	{`["saxpy.cl"]`, "['a.cl']\nspirv = 'a.spv'", `:7: variants.portable.spirv: give only one of`},
	{`"uint"`, `"{tpye}"`, `:30: buffers.spare.type: unknown parameter "tpye"`},
	{`"uint"`, `"uint5"`, `:30: buffers.spare.type: unknown type "uint5": a vector has 2, 3, 4, 8 or 16 lanes`},
	{`count = 16`, `image = { height = 4 }`, `:31: buffers.spare.image: it needs a width`},
	{`count = 16`, `image = { width = 4, depth = 4 }`, `:31: buffers.spare.image: with a depth, it needs a height`},
	{`count = 16`, `image = { width = 4, height = 4, buffer = true }`, `:31: buffers.spare.image.buffer: an image buffer has only a width`},
	{`count = 16`, `shape = [16]`, `:31: buffers.spare.shape: it must be [rows, columns]`},
	{`i % 7`, `row`, `:25: buffers.y.fill: row and column are known only in a buffer with a shape`},
	{`[work]`, "[structs]\nP = ['float x, y']\n[work]", `:45: structs.P[0]: a field is a type and one name`},
	{`[work]`, "[structs]\nP = ['float x', 'int x']\n[work]", `:45: structs.P[1]: there are two fields named x`},
	{`{ float = "a" }`, `{ struct = ["a"] }`, `:37: launch[0].args[1]: a struct is a list of fields`},
	{`{ float = "a" }`, `{ struct = [{ float2 = [1, "b"] }] }`, `:37: launch[0].args[1]: in "b": unknown name "b"`},
	{`{ float = "a" }`, `{ sampler = { filtre = "linear" } }`, `:37: launch[0].args[1]: unknown key "filtre": did you mean "filter"?`},
	{`{ float = "a" }`, `{ float = "step" }`, `:37: launch[0].args[1]: in "step": unknown name "step"`},
	{`local = ["WGS"]`, `offset = [1, 1]`, `:36: launch[0].offset: it has 2 numbers, and global has 1`},
	{`kernel = "tidy"`, "kernel = 'tidy'\nrepeat = 2", `:39: launch[1]: it has keys of a loop and of a kernel's launch`},
	{`kernel = "tidy"`, "until = 'y[0]'\n[[launch.do]]\nkernel = 'tidy'", `:39: launch[1]: a loop needs the number of its passes`},
	{`kernel = "tidy"`, "repeat = 2\nswap = [['x', 'z']]\n[[launch.do]]\nkernel = 'tidy'", `:41: launch[1].swap[0]: unknown buffer "z"`},
	{`kernel = "tidy"`, "repeat = 2\nuntil = 'step > 1'\n[[launch.do]]\nkernel = 'tidy'", `:41: launch[1].until: it must read a buffer`},
	{`kernel = "tidy"`, "repeat = 2\nindex = 'n'\n[[launch.do]]\nkernel = 'tidy'", `:41: launch[1].index: the name n has another use`},
	{`kernel = "tidy"`, "repeat = 2\n[[launch.do]]\nkernel = 'a'\nglobal = ['stpe']\n[[launch.do]]\nkernel = 'b'", `:43: launch[1].do[0].global[0]: in "stpe": unknown name "stpe": did you mean "step"?`},
	{`[{ int = "n" }, { float = "a" }, "x", "y"]`, `{ in = "x", n = 7 }`, `:37: launch[0].args.n: an argument is a buffer's name`},
	{`[{ int = "n" }, { float = "a" }, "x", "y"]`, `{ in = "z" }`, `:37: launch[0].args.in: unknown buffer "z"`},
	{`[{ int = "n" }, { float = "a" }, "x", "y"]`, `"x"`, `:37: launch[0].args: it must be a list`},
	{`"i % 7"`, `[]`, `:25: buffers.y.fill: the list is empty`},
	{`"i % 7"`, `[1, [true]]`, `:25: buffers.y.fill: entry 2 of the list: entry 1 of the list: it must be a number`},
	{`[work]`, "[derived]\nn = 2\n[work]", `:45: derived.n: n is also given as a parameter`},
	{`[work]`, "[derived]\np = 'q'\nq = 'p'\n[work]", `:45: derived.p: it depends on itself`},
	{`[work]`, "[derived]\np = 'n / WGS'\n[work]", `:45: derived.p: in "n / WGS": unknown name "WGS"`},
	{`{ n = 10 }]`, "{ p = 10 }]\nderived.p = 'n'", `:3: cases[0].p: unknown parameter "p"`},
	{`count = 16`, "count = 16\nexpect_script = true", `:32: buffers.spare.expect_script: it needs a command`},
	{`count = 16`, "count = 16\nfill_script = true", `:32: buffers.spare.fill_script: it needs a command`},
	{`[-1.0, 1.0]`, "[0, 1]\nfill_script = true", `:21: buffers.x.fill_script: give only one of`},
	{`"i % 7"`, "1\nexpect_script = true", `:26: buffers.y.expect_script: give only one of`},
	{`name = "saxpy"`, "name = 'a'\nscript = []", `:2: script: it needs a command`},
	{`name = "saxpy"`, "name = 'a'\nscript = ['true']", `:2: script: no buffer has expect_script`},
	{`[32, 64]`, strings.Repeat("[", 100_000), `: nested past the limit of 8 levels`},
	{`bytes =`, strings.Repeat(`"a".`, 50_000) + "b =", `: nested past the limit of 8 levels`},
	{`"12 * n"`, `"` + strings.Repeat("-", 3000) + `n"`, `:45: work.bytes: in "---`},
	{`[work]`, strings.Repeat("#", 300_000), `: past the limit of 256 KiB`},
}

func TestMistakesAreLocated(t *testing.T) {
	clean := fixture(t)
	for _, m := range mistakes {
		_, err := Parse(tomlfile.File{Name: FileName, Text: strings.Replace(clean, m.old, m.new, 1)})
		if err == nil || !strings.HasPrefix(err.Error(), FileName+m.want) {
			t.Errorf("with %.40q:\ngot  %v\nwant %s", m.new, err, FileName+m.want)
		}
	}
}

func TestBracketsInTextAreNotNesting(t *testing.T) {
	brackets := strings.Repeat("[.a", 40)
	saved(t, "# it's "+brackets+"\ntolerance = '''\n"+brackets+"'''\n"+strings.Replace(fixture(t), "Every", `\" `+brackets, 1))
}

func FuzzParse(f *testing.F) {
	clean := fixture(f)
	f.Add(clean)
	for _, m := range mistakes {
		f.Add(strings.Replace(clean, m.old, m.new[:min(len(m.new), 100)], 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse(tomlfile.File{Name: FileName, Text: text})
		if err != nil {
			if !strings.HasPrefix(err.Error(), FileName+":") {
				t.Errorf("the message does not name the file: %v", err)
			}
			return
		}
		m.DefaultVariant("cpu")
		if err := CheckValues(m.OwnParams(m.DatasetNames()[0])); err != nil {
			t.Error(err)
		}
	})
}
