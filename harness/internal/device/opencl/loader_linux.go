package opencl

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"clsuite/internal/format/icd"

	"github.com/ebitengine/purego"
)

// LoaderFaults describes what the loader has passed over in silence: the OpenCL drivers that cannot be loaded, and
// the variables that it does not read. Call it after Devices and MappedLibraries, since it may load libraries.
func LoaderFaults() (unloadable, ignored []string) {
	defer keepSignalHandlers()()
	loader := fileOf(uint64(entryPoint))
	code, err := os.ReadFile(loader)
	if err != nil {
		return nil, nil
	}
	// No call tells which variables a loader reads, so its file is searched for their names.
	knows := func(name string) bool { return bytes.Contains(code, []byte(name)) }
	read := func(variable string) string {
		value := os.Getenv(variable)
		if value == "" || knows(variable) {
			return value
		}
		text := fmt.Sprintf("%s is set, but %s ignores it", variable, loader)
		if variable == "OCL_ICD_FILENAMES" && knows("OCL_ICD_VENDORS") {
			text += ": name the OpenCL driver in OCL_ICD_VENDORS"
		}
		ignored = append(ignored, text)
		return ""
	}
	read("OPENCL_LAYERS")
	named := filepath.SplitList(read("OCL_ICD_FILENAMES"))
	vendors := cmp.Or(read("OCL_ICD_VENDORS"), read("OPENCL_VENDOR_PATH"))
	if _, err := os.Stat(icd.UsualFolder); err == nil && vendors == "" && knows("OCL_ICD_VENDORS") {
		vendors = icd.UsualFolder
	}
	if vendors != "" {
		named = append(named, icd.Libraries(vendors)...)
	}
	// A folder without .icd files stands for itself in the list.
	info, err := os.Stat(vendors)
	if err == nil && info.IsDir() && vendors != icd.UsualFolder && slices.Equal(named, []string{vendors}) {
		ignored = append(ignored, fmt.Sprintf("the loader was told to look only in %s, which holds no .icd file", vendors))
	}
	slices.Sort(named)
	for _, library := range slices.Compact(named) {
		if info, err := os.Stat(library); library == "" || err == nil && info.IsDir() {
			continue
		}
		// Loaders use these flags too.
		if _, err := purego.Dlopen(library, purego.RTLD_LAZY|purego.RTLD_LOCAL); err != nil {
			unloadable = append(unloadable, fmt.Sprintf("the OpenCL driver %s cannot be loaded: %v", library, err))
		}
	}
	return unloadable, ignored
}
