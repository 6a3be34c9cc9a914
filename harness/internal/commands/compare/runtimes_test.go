package compare

import (
	"os"
	"path/filepath"
	"testing"

	"clsuite/harness/internal/record"
)

func TestASideMustLoadTheRuntimeThatItNames(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"lib/libcl.so.2.1": "", "new/libcl.so.3": "", "good/cl.icd": "libcl.so.2\n", "bad/cl.icd": "new/libcl.so.3",
		"both/cl.icd": "libcl.so.2", "both/new.icd": "new/libcl.so.3",
	} {
		if os.MkdirAll(filepath.Dir(name), 0o755) != nil || os.WriteFile(name, []byte(text), 0o644) != nil {
			t.Fatal("cannot write", name)
		}
	}
	loaded := []record.Library{{Path: "lib/libcl.so.2.1"}}
	for _, test := range []struct {
		pair           string
		changedNothing bool
		want           string
	}{
		{"OCL_ICD_FILENAMES=lib/libcl.so.2.1", true, ""},
		{"OCL_ICD_FILENAMES=new/libcl.so.3", false, "new/libcl.so.3"},
		{"OCL_ICD_VENDORS=good", true, ""},
		{"OCL_ICD_VENDORS=good/cl.icd", true, ""},
		{"OCL_ICD_VENDORS=libcl.so.2", true, ""},
		{"OCL_ICD_VENDORS=bad", false, "new/libcl.so.3"},
		{"OCL_ICD_VENDORS=absent", false, "absent"},
		{"OCL_ICD_VENDORS=both", false, ""},
		{"OCL_ICD_VENDORS=both", true, "new/libcl.so.3"},
		{"LD_LIBRARY_PATH=lib", true, ""},
		{"LD_LIBRARY_PATH=new", false, "new"},
		{"POCL_DEVICES=basic", true, ""},
	} {
		if got := notLoaded(test.pair, loaded, test.changedNothing); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestAnEmptyOrMistypedVariableNamesNoRuntime(t *testing.T) {
	t.Setenv("OCL_ICD_VENDORS", "")
	t.Setenv("OCL_ICD_FILENAMES", "libcl.so")
	for pair, want := range map[string]string{
		"OCL_ICD_VENDORS=":    "OCL_ICD_VENDORS is empty",
		"OCL_ICD_VENDOR=new":  "OCL_ICD_VENDOR is not OCL_ICD_VENDORS",
		"ocl_icd_vendors=new": "ocl_icd_vendors is not OCL_ICD_VENDORS",
		"OCL_ICD_VENDORS=new": "", "OCL_ICD_FILENAMES=": "", "OCL_ICD_DEBUG=1": "", "POCL_DEVICES=": "",
		"OPENCL_LAYER_PATH=new": "", "PATH=new": "",
	} {
		if got := slip(pair); got != want {
			t.Errorf("%s: got %q, want %q", pair, got, want)
		}
	}
}

func TestASideMustUseTheRuntimeThatOnlyItLoads(t *testing.T) {
	gpu, newer := record.Library{Path: "libgpu.so.1"}, record.Library{Path: "libnew.so.2"}
	both := []record.Library{gpu, newer}
	for _, test := range []struct {
		own, other record.Device
		want       string
	}{
		{
			record.Device{Libraries: both, RuntimeLibrary: gpu.Path},
			record.Device{Libraries: both[:1], RuntimeLibrary: gpu.Path}, newer.Path,
		},
		{
			record.Device{Libraries: both, RuntimeLibrary: newer.Path},
			record.Device{Libraries: both[:1], RuntimeLibrary: gpu.Path}, "",
		},
		{
			record.Device{Libraries: both, RuntimeLibrary: gpu.Path},
			record.Device{Libraries: both, RuntimeLibrary: gpu.Path}, "",
		},
		{record.Device{Libraries: both}, record.Device{Libraries: both[:1]}, ""},
	} {
		if got := notUsed("OCL_ICD_FILENAMES="+newer.Path, test.own, test.other); got != test.want {
			t.Errorf("%s against %s: got %q", test.own.RuntimeLibrary, test.other.RuntimeLibrary, got)
		}
	}
}
