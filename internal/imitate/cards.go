package imitate

import (
	"slices"
	"strings"
)

// A Card is a real device, as its own OpenCL driver describes it.
type Card struct {
	Name string
	// Target is the name of its instruction set in its maker's compiler.
	Target string
	// Limits are settings of the layer, without the prefix SHIM_.
	Limits string
	// Extensions are those that concern kernels. Without any, the installed runtime's stay.
	Extensions []string
}

const commonExtensions = "cl_khr_byte_addressable_store cl_khr_3d_image_writes cl_khr_fp16 " +
	"cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics " +
	"cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "

var (
	amdExtensions = strings.Fields(commonExtensions + "cl_khr_fp64 cl_khr_subgroups cl_khr_depth_images " +
		"cl_amd_device_attribute_query cl_amd_media_ops cl_amd_media_ops2")
	intelExtensions = strings.Fields(commonExtensions + "cl_intel_device_attribute_query " +
		"cl_intel_required_subgroup_size cl_intel_subgroups cl_intel_subgroups_char cl_intel_subgroups_short " +
		"cl_intel_subgroups_long cl_khr_subgroup_ballot cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative " +
		"cl_khr_subgroup_extended_types cl_khr_subgroup_clustered_reduce cl_khr_subgroup_non_uniform_vote " +
		"cl_khr_subgroup_non_uniform_arithmetic")
)

// The cards. docs/runtimes.md lists them.
var (
	IrisXe = Card{
		Name: "Intel Iris Xe", Target: "tgllp", Extensions: intelExtensions,
		Limits: "UNITS=96 MAX_GROUP=512 KERNEL_GROUP=256 SUB_GROUPS=64 LOCAL_MEM=65536 NO_FP64=1 UNIFIED=1 " +
			"VECTOR_WIDTH=1 GLOBAL_MEM=0x300000000 MAX_ALLOC=0xffffe000",
	}
	ArcA770 = Card{
		Name: "Intel Arc A770", Target: "dg2-g10", Extensions: intelExtensions,
		Limits: "UNITS=512 MAX_GROUP=1024 SUB_GROUPS=128 LOCAL_MEM=65536 NO_FP64=1 UNIFIED=0 " +
			"VECTOR_WIDTH=1 GLOBAL_MEM=0x3c0000000 MAX_ALLOC=0xffffe000",
	}
	InstinctMI210 = Card{
		Name: "AMD Instinct MI210", Target: "gfx90a", Extensions: amdExtensions,
		Limits: "UNITS=104 WAVEFRONT=64 GLOBAL_MEM=0x1000000000 MAX_ALLOC=0xd80000000 " + rocmLimits,
	}
	RadeonRX6800 = Card{
		Name: "AMD Radeon RX 6800", Target: "gfx1030", Extensions: amdExtensions,
		Limits: "UNITS=30 WAVEFRONT=32 GLOBAL_MEM=0x400000000 MAX_ALLOC=0x360000000 " + rocmLimits,
	}
	AppleM1 = Card{
		Name:   "Apple M1",
		Limits: "UNITS=8 VERSION=1.2 MAX_GROUP=256 LOCAL_MEM=32768 NO_FP64=1 UNIFIED=1 TIMER_DIVIDE=41.67 ALIGN_BITS=32768",
	}
	VideoCoreIV = Card{
		Name: "VideoCore IV",
		Limits: "UNITS=1 VERSION=1.2 MAX_GROUP=12 LOCAL_MEM=32768 NO_FP64=1 EMBEDDED=1 UNIFIED=1 " +
			"GLOBAL_MEM=0x10000000 MAX_ALLOC=0x10000000",
	}
)

const rocmLimits = "VERSION=2.0 MAX_GROUP=256 MAX_ITEM=1024 LOCAL_MEM=65536 UNIFIED=0 CACHE=16384 ALIGN_BITS=2048 VECTOR_WIDTH=1"

// Without returns the card less an extension, which kernels could not use on the installed runtime.
func (c Card) Without(extension string) Card {
	c.Extensions = slices.DeleteFunc(slices.Clone(c.Extensions), func(name string) bool { return name == extension })
	return c
}

// Settings returns the K=V pairs with which the layer imitates the card.
func (c Card) Settings() []string {
	settings := []string{"SHIM_TYPE=gpu", "SHIM_NAME=" + c.Name}
	for limit := range strings.FieldsSeq(c.Limits) {
		settings = append(settings, "SHIM_"+limit)
	}
	if len(c.Extensions) > 0 {
		settings = append(settings, "SHIM_EXTENSIONS="+strings.Join(c.Extensions, " "))
	}
	return settings
}
