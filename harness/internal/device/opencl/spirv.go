package opencl

import (
	"errors"
	"strings"

	"github.com/ebitengine/purego"
)

const deviceILVersion = 0x105B

// ErrNoSPIRV means that a runtime builds only from source.
var ErrNoSPIRV = errors.New("the runtime takes no SPIR-V")

// SPIRVVersions lists the versions that the device takes, as in "SPIR-V_1.2".
func (c *Context) SPIRVVersions() []string {
	return strings.Fields((&query{get: clGetDeviceInfo, object: c.device}).text(deviceILVersion))
}

// BuildSPIRV is Build for a module.
func (c *Context) BuildSPIRV(module []byte, options string) (program Program, log string, err error) {
	defer keepSignalHandlers()()
	create := clCreateProgramWithIL
	// The loader would jump through a null pointer for a call that the platform is too old for.
	version := (&query{get: clGetPlatformInfo, object: c.platform}).text(platformVersion)
	if create == nil || strings.HasPrefix(version, "OpenCL 1.") || strings.HasPrefix(version, "OpenCL 2.0") {
		create = nil
		if address := clGetExtensionFunctionAddressForPlatform(c.platform, "clCreateProgramWithILKHR"); address != 0 {
			purego.RegisterFunc(&create, address)
		}
	}
	if create == nil || !strings.Contains(strings.Join(c.SPIRVVersions(), " "), "SPIR-V") {
		return Program{}, "", ErrNoSPIRV
	}
	var code int32
	id := create(c.id, &module[0], uintptr(len(module)), &code)
	return c.build("clCreateProgramWithIL", code, id, options)
}
