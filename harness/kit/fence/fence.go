// Package fence is the host's side of blocks/fence.cl.
package fence

import "clsuite/harness"

// Use asks for a language with a fence that names the whole device, which OpenCL C 1.2 lacks.
// NVIDIA's devices get theirs from PTX.
func Use(c *harness.Case) {
	if c.Device().NvidiaSM == 0 {
		c.UseNewestLanguage()
	}
}

// Certain reports whether the fences are NVIDIA's from Volta on, whose cost the planners have measured.
// Device.DeviceFence tells whether there are any.
func Certain(d harness.Device) bool { return d.NvidiaSM >= 70 }
