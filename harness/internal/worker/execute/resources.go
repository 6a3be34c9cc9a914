package execute

import (
	"slices"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/record"
)

// A usage is how a kernel was launched in a session's first execution.
type usage struct {
	// Kernel describes the largest launch, which had this many items.
	record.Kernel
	items int
	// shapes holds the launches' work-group sizes. They are all 0 where the runtime picked one.
	shapes map[[3]int]bool
}

// noteLaunch adds a launch, with all the local memory of its work-groups, to its kernel's usage.
func (s *Session) noteLaunch(step job.Step, localBytes int) {
	i := slices.IndexFunc(s.usages, func(u usage) bool { return u.Name == step.Kernel })
	if i < 0 {
		i = len(s.usages)
		s.usages = append(s.usages, usage{Kernel: record.Kernel{Name: step.Kernel}, shapes: map[[3]int]bool{}})
	}
	u, shape := &s.usages[i], [3]int{}
	if step.Local != nil {
		shape = [3]int{1, 1, 1}
		copy(shape[:], step.Local)
	}
	if u.shapes[shape] = true; job.Product(step.Global) > u.items {
		u.items, u.GroupSize, u.LocalBytes = job.Product(step.Global), job.Product(shape[:]), localBytes
	}
}

// Resources describes the kernels of the first execution. log is the program's whole build log.
func (s *Session) Resources(log string) (kernels []record.Kernel) {
	assembled := readPtxasReport(log)
	for _, u := range s.usages {
		k, kernel := u.Kernel, s.kernels[u.Name]
		// On a CPU, PoCL gives one number for every kernel: 1024, or 0 in later versions.
		if !s.onPoCLCPU() {
			k.PrivateBytes = s.context.PrivateBytes(kernel)
		}
		// Runtimes for the CPU take this query too, and always give 0.
		if s.Device.Type == "gpu" && s.Device.Has("cl_intel_required_subgroup_size") {
			k.SpillBytes = s.context.SpillBytes(kernel)
		}
		if a, reported := assembled[u.Name]; reported {
			k.Registers, k.SpillBytes = a.registers, &a.spillBytes
		}
		kernels = append(kernels, k)
	}
	return kernels
}
