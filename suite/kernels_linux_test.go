package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"clsuite/internal/imitate"
)

const oneRound = " --dataset small --rounds 1 --cache warm --patience 0 --timeout 3m "

// kernelDesk is a desk with one of testdata/kernels in the folder k.
func kernelDesk(t *testing.T, name string) *desk {
	d := newDesk(t)
	d.must(os.CopyFS(d.path("k"), os.DirFS("testdata/kernels/"+name)))
	return d
}

func TestRealKernelsFitAManifest(t *testing.T) {
	for name, k := range map[string]struct{ sweep, file, right, broken, symptom string }{
		"heat":    {"steps=4,5", "tiled.cl", "clamp(left + i % SIDE, 0, n - 1)", "clamp(left + i % SIDE, 1, n - 1)", "from: "},
		"lu":      {"n=8,24", "blocked.cl", "A(row, column) -= sum", "A(row, column) -= row < n - 1 ? sum : 0", "a: "},
		"search":  {"n=1,1000", "search.cl", "if (reached)", "if (reached && level < 3)", "from: 269 of 300 wrong: [31] got -1, want 5"},
		"caxpy":   {"n=1,65", "caxpy.cl", "+ a.y * x[i].x", "- (i == 299 ? a.y : -a.y) * x[i].x", "y: 1 of 300 wrong: [299].y got"},
		"bodies":  {"n=1,65", "bodies.cl", "+= settings.ticks", "+= settings.ticks + (i > 6)", "bodies: 293 of 300 wrong: [7].age got 11, want 10"},
		"soften":  {"w=1,17", "soften.cl", "  write_imagef", "  if (own.x + own.y > 0) write_imagef", "soft: 4 of 840 wrong: [row 0, column 0, channel 0] got NaN"},
		"triad":   {"type=float,double", "triad.cl", "i < COUNT", "i <= COUNT", "a: a kernel wrote past the end"},
		"product": {"n=1,17", "tiled.cl", "first < n;", "first + TILE < n;", "c: "},
	} {
		t.Run(name, func(t *testing.T) {
			d := kernelDesk(t, name)
			if lines := strings.Count(d.read("k/benchmark.toml"), "\n"); lines > 40 {
				t.Errorf("the manifest has %d lines", lines)
			}
			d.start("suite run ./k -o r.json --param " + k.sweep + oneRound).exits(0)
			d.wantStatuses("r.json", "pass", "pass")
			output := d.start("suite check ./k --sanitize --case '*/small' --strict").exits(0)
			if strings.Contains(output, "could not look") {
				t.Errorf("a detector did not run:\n%s", output)
			}
			if output := d.start("suite tune ./k"+oneRound).exits(0, "Tried 2 of 2"); strings.Count(output, " pass ") != 2 {
				t.Errorf("a candidate fails:\n%s", output)
			}
			d.replace("k/"+k.file, k.right, k.broken)
			d.start("suite run ./k"+oneRound).exits(1, "wrong: "+k.symptom)
		})
	}
}

func TestImagesOfThreeDimensions(t *testing.T) {
	d := kernelDesk(t, "volume")
	d.start("suite run ./k --save saved" + oneRound).exits(0)
	if saved := d.read("saved/volume/portable/small/input/bytes.npy"); !strings.Contains(saved, "'shape': (8, 7, 6, 4,)") {
		t.Errorf("the saved image has the header %.100q", saved)
	}
	d.start("suite check ./k --sanitize").exits(0)
	d.start("suite check ./k --param n=100000").exits(2, "skipped")

	withoutImages := "env " + strings.Join(imitate.Env(t, "SHIM_INFO_FAILS=0x1016"), " ")
	d.start(withoutImages+" suite check ./k").exits(2, "skipped: bytes is an image of 6 × 7 × 8 pixels of rgba normalized uchar, and the device has no images")
	d.replace("k/benchmark.toml", `depth = "n" }`, `depth = "n", channels = "luminance" }`)
	d.start("suite check ./k").exits(2, "skipped: floats is an image", "the device lacks that format")
}

func TestReferenceRunsOnceAndWhereItIsSent(t *testing.T) {
	d := kernelDesk(t, "product")
	d.env = append(d.env, imitate.Env(t, "SHIM_DEVICES=2", "SHIM_NAME=first,second", "SHIM_TRACE="+d.path("trace"))...)
	d.replace("k/benchmark.toml", `sources = ["naive.cl"]`, `sources = ["naive.cl"]`+"\nbuild_options = '-DNAIVE={n}'")
	d.start("suite tune ./k --device 0 --reference-device 1" + oneRound).exits(0)
	// It runs once for all the candidates, and once more for the second input of the boundary check.
	if trace := d.read("trace"); strings.Count(trace, "-DNAIVE=19 ") != 2 ||
		strings.Count(trace, "context device=1\nbuild -DNAIVE") != strings.Count(trace, "-DNAIVE") {
		t.Errorf("the reference should be built twice at the tuned size, and only on the second device:\n%s", trace)
	}
	const naive = "suite run ./k --variant naive --strict --device 0 -o r.json" + oneRound
	d.start(naive).exits(0, "this variant is the reference, and agrees with the variant")
	d.start(naive+"--reference-device second").exits(0, "c: checked against the variant naive on device 1, second")
	if text := d.read("r.json"); !strings.Contains(text, `"device": "second"`) || strings.Contains(text, `"self"`) {
		t.Errorf("the result does not name the reference's device:\n%s", text)
	}
	d.start(naive+"--reference-device third").exits(2, `--reference-device: no device matches "third"`)
	if left, _ := filepath.Glob(filepath.Join(strings.TrimPrefix(d.env[0], "TMPDIR="), "*reference*")); left != nil {
		t.Errorf("%v is left behind", left)
	}
}

// compileModule makes k/squares.spv.
func (d *desk) compileModule() {
	d.Helper()
	translators, _ := filepath.Glob("/usr/bin/llvm-spirv-*")
	if len(translators) == 0 {
		d.Skip("llvm-spirv is not installed")
	}
	clang := strings.Replace(translators[0], "llvm-spirv", "clang", 1)
	if _, err := exec.LookPath(clang); err != nil {
		d.Skip(err)
	}
	d.start(clang + " -c -target spir64 -cl-std=CL1.2 -emit-llvm -o k/squares.bc k/squares.cl").exits(0)
	d.start(translators[0] + " k/squares.bc").exits(0)
}

func TestSPIRVModule(t *testing.T) {
	d := kernelDesk(t, "module")
	d.start("suite check ./k").exits(2, "benchmark.toml:9: variants.portable.spirv: there is no file squares.spv")
	const header = "\x03\x02\x23\x07\x00\x00\x01\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00"
	for module, want := range map[string]string{
		"OpCapability Kernel\nOpCapability Addresses": "not a little-endian SPIR-V module",
		header + "\x11\x00\x02\x00":                   "cut short, at byte 20",
		header:                                        "skipped: the runtime takes no SPIR-V",
	} {
		d.must(os.WriteFile(d.path("k/squares.spv"), []byte(module), 0o600))
		d.start("suite check ./k --sanitize --case '*/small'").exits(2, want)
	}

	d.compileModule()
	run := d.start("suite run ./k --param n=1,300 -o base.json" + oneRound)
	if _ = run.cmd.Wait(); strings.Contains(run.output.String(), "takes no SPIR-V") {
		t.Skip("the runtime takes no SPIR-V: OCL_ICD_VENDORS can select Intel's, or PoCL 7")
	}
	d.wantStatuses("base.json", "pass", "pass")
	d.start("suite compare base.json --max-rounds 1").exits(4, "replayed")
	d.replace("k/squares.cl", "i < n", "i < n - 1")
	d.compileModule()
	d.start("suite run ./k"+oneRound).exits(1, "wrong: y: 1 of 300 wrong: [299]")
}
