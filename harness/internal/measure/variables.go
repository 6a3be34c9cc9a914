package measure

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"clsuite/harness/internal/fileio/cache"
	"clsuite/harness/internal/record"
)

var steersRuntime = regexp.MustCompile(`^(?:(?:POCL|OCL_ICD|OPENCL|OCLGRIND|RUSTICL|LP|MESA|CLVK|` +
	`CL|CUDA|AMD_OCL|GPU|HSA|ROC|ROCR|ZE|NEO|IGC|DPCPP_CPU|SYCL_CPU)_.*|` +
	`(?:NVIDIA|HIP)_VISIBLE_DEVICES|LD_LIBRARY_PATH|LD_PRELOAD|SUITE_OPENCL_LIBRARY)$`)

// SteersRuntime reports whether an environment variable is known to choose or to change an OpenCL runtime.
func SteersRuntime(variable string) bool { return steersRuntime.MatchString(variable) }

// namesPaths matches the variables whose value is a list of files or folders.
var namesPaths = regexp.MustCompile(`^LD_|(_VENDORS|_FILENAMES|_LAYERS|_PATH|_DIR|_LIBRARY)$`)

// WithAbsolutePaths rewrites the parts of a variable's value that name files in a folder, so that it holds in any other.
func WithAbsolutePaths(variable, value, folder string) string {
	if !namesPaths.MatchString(variable) {
		return value
	}
	parts := strings.Split(value, ":")
	for i, part := range parts {
		path := filepath.Join(folder, part)
		if _, err := os.Stat(path); err != nil || part == "" || filepath.IsAbs(part) {
			continue
		}
		// Khronos's loader may need the slash that ends a folder's name.
		if parts[i] = path; strings.HasSuffix(part, "/") {
			parts[i] += "/"
		}
	}
	return strings.Join(parts, ":")
}

// withoutUnset applies the entries of an environment that are only a name, each of which unsets that variable.
func withoutUnset(environment []string) (kept []string) {
	for _, entry := range environment {
		if strings.Contains(entry, "=") {
			kept = append(kept, entry)
		} else {
			kept = slices.DeleteFunc(kept, func(pair string) bool { return strings.HasPrefix(pair, entry+"=") })
		}
	}
	return kept
}

// runtimeVariables picks from an environment the variables that may steer an OpenCL runtime, as a result
// keeps them.
func runtimeVariables(environment []string) map[string]string {
	picked := map[string]string{}
	for _, pair := range environment {
		if name, value, _ := strings.Cut(pair, "="); steersRuntime.MatchString(name) {
			picked[name] = record.Conceal(name, value, digestKey)
		}
	}
	return picked
}

// concealed returns K=V pairs as a result keeps them.
func concealed(pairs []string) (kept []string) {
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		kept = append(kept, name+"="+record.Conceal(name, value, digestKey))
	}
	return kept
}

// digestKey is kept in the cache, so that the user's later runs give equal values equal digests. Where it
// cannot be kept, that holds only within this command.
var digestKey = sync.OnceValue(func() []byte {
	key := []byte(rand.Text())
	root, err := cache.Root()
	if err != nil {
		return key
	}
	path := filepath.Join(root, "variables.key")
	if kept, _ := os.ReadFile(path); len(kept) == len(key) {
		return kept
	}
	if os.MkdirAll(root, 0o777) == nil {
		_ = os.WriteFile(path, key, 0o600)
	}
	return key
})
