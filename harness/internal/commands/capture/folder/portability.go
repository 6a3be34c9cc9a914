package folder

import (
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/commands/capture/spool"
)

// Every device of OpenCL's full profile has this much memory. Work-groups have no such promise, but few
// GPUs go past this size.
const (
	promisedLocalBytes    = 32 << 10
	promisedConstantBytes = 64 << 10
	largestUsualGroup     = 1024
)

var (
	vendorOption     = regexp.MustCompile(`-cl-(?:nv|intel|amd|arm|qcom)-\S+`)
	unportableOption = regexp.MustCompile(vendorOption.String() + `|-cl-std=CL(?:2\.0|C\+\+\S*)`)
)

// WithoutVendorOptions returns build options without those that only one vendor's compiler takes, and then those.
func WithoutVendorOptions(options string) (rest string, dropped []string) {
	return strings.TrimSpace(vendorOption.ReplaceAllString(options, "")), vendorOption.FindAllString(options, -1)
}

// noteObstacles says what a program has fitted to its device, and another may refuse.
func (f *Folder) noteObstacles() {
	if size := job.Product(f.Launch.Local); size > largestUsualGroup {
		f.note("its work-groups have %d work-items, so most GPUs skip it. On PoCL, capture with POCL_MAX_WORK_GROUP_SIZE=256 to have the program choose smaller ones", size)
	}
	local := 0
	for _, a := range f.Launch.Arguments {
		switch {
		case a.Sampler != nil:
		case a.Memory == nil && a.Value == nil && !a.IsPointer():
			local += a.Size
		case a.Memory != nil && a.IsConstant() && len(a.Memory.Before) > promisedConstantBytes:
			f.note("%s has %d bytes of constant memory, and a device need offer only %d", a.Name, len(a.Memory.Before), promisedConstantBytes)
		}
	}
	if local > promisedLocalBytes {
		f.note("its arguments take %d bytes of local memory, and a device need offer only %d", local, promisedLocalBytes)
	}
	if f.FiltersLinearly() {
		f.note("it may filter images linearly, which GPUs do with weights of 8 bits: another device may need a wider tolerance")
	}
	if options := unportableOption.FindAllString(f.program.options, -1); options != nil {
		f.note("another runtime may refuse the build option %s", strings.Join(options, " "))
	}
	if len(f.Launch.Units) > 1 {
		f.note("the %d programs that were linked are compiled as one, with all their options", len(f.Launch.Units))
	}
}

// FiltersLinearly reports whether the kernel may read an image with a linear filter.
func (f *Folder) FiltersLinearly() bool {
	return f.namesLinearFilter || slices.ContainsFunc(f.Launch.Arguments, func(a *spool.Argument) bool {
		if a.Sampler == nil {
			return false
		}
		_, filter := a.Sampler.Modes()
		return filter == "linear"
	})
}

// DropVendorOptions lets the folder build on another vendor's runtime.
func (f *Folder) DropVendorOptions() {
	rest, dropped := WithoutVendorOptions(f.program.options)
	if dropped != nil {
		own := *f.program
		own.options, f.program = rest, &own
		f.note("the program also gave %s, which the reference refuses: --build-options adds it", strings.Join(dropped, " "))
	}
}
