package opencl

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"clsuite/harness/internal/record"
	"clsuite/internal/advice"
)

// whyUnusable returns "" for a device that, by its own account, can build and run kernels.
func whyUnusable(d record.Device, id handle) string {
	denies := func(key uint32) bool {
		value, ok := optional[uint32](id, key)
		return ok && value == 0
	}
	switch v := d.PlatformVersion; {
	// The loader would jump through a null pointer for the calls that an older platform lacks.
	case strings.HasPrefix(v, "OpenCL 1.0"), strings.HasPrefix(v, "OpenCL 1.1"):
		return fmt.Sprintf("the OpenCL driver offers %s, and suite needs OpenCL 1.2", v)
	case denies(deviceAvailable):
		return "the OpenCL driver reports it as not available"
	case denies(deviceCompilerAvailable):
		return "the OpenCL driver has no compiler for it"
	}
	return ""
}

// whyEmpty gives the likely cause of a platform without devices.
func whyEmpty(platform string) string {
	cause := "its hardware may be absent, or closed to this user. For the CPU, install " + advice.Here.InstallForCPU
	switch platform {
	case "Portable Computing Language":
		cause = "see POCL_DEVICES, and run with POCL_DEBUG=err"
		if cache := poclCache(); !canWriteIn(cache) {
			cause = fmt.Sprintf("it cannot write its cache in %s. Set POCL_CACHE_DIR or HOME to a writable folder", cache)
		}
	case "rusticl":
		if os.Getenv("RUSTICL_ENABLE") == "" {
			cause = "set RUSTICL_ENABLE to your GPU's Mesa driver, such as radeonsi or iris, or to llvmpipe"
		}
	}
	return platform + " has no device: " + cause
}

func poclCache() string {
	base := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(cmp.Or(os.Getenv("HOME"), os.TempDir()), ".cache"))
	return cmp.Or(os.Getenv("POCL_CACHE_DIR"), filepath.Join(base, "pocl", "kcache"))
}

// canWriteIn does not create the folder, because PoCL has already done so if it could.
func canWriteIn(folder string) bool {
	probe, err := os.MkdirTemp(folder, "probe")
	return err == nil && os.Remove(probe) == nil
}
