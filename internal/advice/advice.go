// Package advice has the parts of messages that differ between operating systems.
package advice

import "runtime"

// Words are the advice for one system.
type Words struct {
	// InstallForCPU names an OpenCL driver that needs no GPU.
	InstallForCPU string
	// AvoidDriver is the way around an OpenCL driver that hangs or crashes.
	AvoidDriver string
	// DriverVariable gives the loader an OpenCL driver that is not installed.
	DriverVariable string
	// TempVariable moves the folder for temporary files.
	TempVariable string
	// InstallOclgrind follows the statement that Oclgrind is needed.
	InstallOclgrind string
}

// Here is the advice for the system that this program was built for.
var Here = forSystem(runtime.GOOS)

func forSystem(system string) Words {
	const onlyLinux = "run it on Linux"
	switch system {
	case "windows":
		return Words{
			InstallForCPU: "Intel's CPU Runtime for OpenCL",
			AvoidDriver: "Update or remove that OpenCL driver. It comes with a display adapter's driver, " +
				`or is listed in the registry under HKLM\SOFTWARE\Khronos\OpenCL\Vendors.`,
			DriverVariable: "OCL_ICD_FILENAMES", TempVariable: "TMP", InstallOclgrind: onlyLinux,
		}
	case "darwin":
		return Words{
			InstallForCPU:  "PoCL, with SUITE_OPENCL_LIBRARY naming its loader",
			AvoidDriver:    "To use another OpenCL driver, set SUITE_OPENCL_LIBRARY to its library.",
			DriverVariable: "OCL_ICD_VENDORS, and that loader in SUITE_OPENCL_LIBRARY", TempVariable: "TMPDIR", InstallOclgrind: onlyLinux,
		}
	}
	return Words{
		InstallForCPU:  "the package pocl-opencl-icd (Debian, Ubuntu) or pocl (Fedora, Arch)",
		AvoidDriver:    "To use another OpenCL driver alone, set OCL_ICD_VENDORS to its .icd file in /etc/OpenCL/vendors.",
		DriverVariable: "OCL_ICD_VENDORS", TempVariable: "TMPDIR", InstallOclgrind: "install the package oclgrind",
	}
}
