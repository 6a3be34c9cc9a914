package measure

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/fileio/cache"
	"clsuite/harness/internal/fileio/filehash"
	"clsuite/harness/internal/record"
)

// A kernelCache is where an OpenCL runtime keeps compiled kernels on disk.
type kernelCache struct {
	// library is a part of the name of the runtime's library.
	library string
	// variable moves the cache, and off is the setting that disables it.
	variable, off string
	// defaults are the folders that the runtime takes on Linux if variable is not set. The first whose
	// own variable is set applies.
	defaults []string
}

var kernelCaches = []kernelCache{
	// PoCL needs a folder in any case, so an empty one stands in for turning its cache off.
	{"libpocl", "POCL_CACHE_DIR", "", append(inUserCache("pocl/kcache"), "/tmp/pocl/kcache")},
	{"libnvidia-opencl", "CUDA_CACHE_PATH", "CUDA_CACHE_DISABLE=1", []string{"$HOME/.nv/ComputeCache"}},
	{"libRusticlOpenCL", "MESA_SHADER_CACHE_DIR", "MESA_SHADER_CACHE_DISABLE=true", inUserCache("mesa_shader_cache")},
	{"libigdrcl", "NEO_CACHE_DIR", "NEO_CACHE_PERSISTENT=0", inUserCache("neo_compiler_cache")},
	{"libamdocl", "AMD_COMGR_CACHE_DIR", "AMD_COMGR_CACHE=0", inUserCache("comgr")},
}

func inUserCache(name string) []string {
	return []string{"$XDG_CACHE_HOME/" + name, "$HOME/.cache/" + name}
}

// folder returns where the runtime would cache in an environment, or "" if nowhere.
func (k kernelCache) folder(environment []string) string {
	for _, pattern := range append([]string{"$" + k.variable}, k.defaults...) {
		set := true
		folder := os.Expand(pattern, func(name string) string {
			value := lookUp(environment, name)
			set = value != ""
			return value
		})
		if set {
			return folder
		}
	}
	return ""
}

// lookUp returns a variable's last setting, which is the one that a process sees.
func lookUp(environment []string, name string) string {
	for _, pair := range slices.Backward(environment) {
		if value, found := strings.CutPrefix(pair, name+"="); found {
			return value
		}
	}
	return ""
}

// ownCaches returns the variables that give the build of the runtimes with these hashed libraries its own
// kernel caches. A runtime keys its cache by its version, so a rebuilt one would be given the binaries of the
// earlier build, and its compiler would never run.
func ownCaches(libraries []record.Library, environment []string) (variables []string) {
	if len(libraries) == 0 {
		return nil
	}
	name := buildName(libraries, environment)
	for _, k := range kernelCaches {
		folder := k.folder(environment)
		if folder == "" {
			continue
		}
		folder = filepath.Join(folder, name)
		variables = append(variables, k.variable+"="+folder)
		isRuntime := func(l record.Library) bool { return strings.Contains(filepath.Base(l.Path), k.library) }
		if slices.ContainsFunc(libraries, isRuntime) {
			// Intel's runtime does not make a folder that it is given. Without one it only compiles again.
			_ = os.MkdirAll(folder, 0o700)
		}
	}
	return variables
}

// buildName names a runtime's build by its libraries' contents, and not their paths. The loader's layers compile
// nothing, and are left out.
func buildName(libraries []record.Library, environment []string) string {
	layers := filepath.SplitList(lookUp(environment, "OPENCL_LAYERS"))
	var sums []string
	for _, library := range libraries {
		if !slices.Contains(layers, library.Path) {
			sums = append(sums, library.SHA256)
		}
	}
	slices.Sort(sums)
	return fmt.Sprintf("clsuite-%.8x", sha256.Sum256([]byte(strings.Join(sums, ","))))
}

// withoutCaches is the environment in which runtimes find nothing that they compiled before.
func withoutCaches(emptyFolder string) (variables []string) {
	for _, k := range kernelCaches {
		if variables = append(variables, k.variable+"="+emptyFolder); k.off != "" {
			variables = append(variables, k.off)
		}
	}
	return variables
}

// withHashes returns the libraries with their hashes. A compiler's are hundreds of megabytes, so the
// hashes are cached by the files' paths, sizes and times.
func withHashes(libraries []record.Library) []record.Library {
	if !slices.ContainsFunc(libraries, func(l record.Library) bool { return l.SHA256 == "" }) {
		return libraries
	}
	var key strings.Builder
	for _, library := range libraries {
		fmt.Fprintf(&key, "library %q\n", library.Path)
		if info, err := os.Stat(library.Path); err == nil {
			fmt.Fprintln(&key, info.Size(), info.ModTime().UnixNano())
		}
	}
	sums, _ := cache.Remember(cache.Key{Name: key.String()}, func() []byte {
		sums := make([]string, len(libraries))
		for i, library := range libraries {
			// A library that cannot be read has no hash.
			sums[i], _ = filehash.SHA256(library.Path)
		}
		return []byte(strings.Join(sums, ","))
	})
	hashed := slices.Clone(libraries)
	for i, sum := range strings.Split(string(sums), ",")[:len(hashed)] {
		hashed[i].SHA256 = sum
	}
	return hashed
}
