package opencl

import (
	"regexp"
	"strings"
	"unsafe"
)

// KeepParameters is the build option without which a runtime need not tell a kernel's parameters.
const KeepParameters = "-cl-kernel-arg-info"

const (
	kernelArgAddressQualifier = 0x1196
	kernelArgAccessQualifier  = 0x1197
	kernelArgTypeName         = 0x1198
	kernelArgName             = 0x119A
)

// A Space is an address space.
type Space int

// The address spaces. A parameter that is passed by value is Private.
const (
	Global Space = 0x119B + iota
	Local
	Constant
	Private
)

// An Access is what a kernel may do with an image.
type Access int

// The kinds of access. A parameter that is no image has another value.
const (
	ReadOnly Access = 0x11A0 + iota
	WriteOnly
	ReadWrite
)

// A Parameter is what a kernel declares for one argument.
type Parameter struct {
	Space  Space
	Access Access
	// Type is as the source spells it, without qualifiers: "float4*", "uint" or a typedef's name.
	Type, Name string
}

// IsImage also knows an image that a typedef has renamed.
func (p Parameter) IsImage() bool {
	return p.Access >= ReadOnly && p.Access <= ReadWrite && !strings.HasSuffix(p.Type, "*") && p.Space != Private || imageType.MatchString(p.Type)
}

var imageType = regexp.MustCompile(`\bimage[123]d\w*_t$`)

func (p Parameter) String() string {
	space := map[Space]string{Global: "global", Local: "local", Constant: "constant"}[p.Space]
	if p.IsImage() {
		space = map[Access]string{ReadOnly: "read_only", WriteOnly: "write_only", ReadWrite: "read_write"}[p.Access]
	}
	return strings.TrimSpace(space + " " + p.Type + " " + p.Name)
}

// Parameters returns the kernel's signature, or false if the runtime does not tell it.
func (k *Kernel) Parameters() ([]Parameter, bool) {
	parameters := make([]Parameter, k.Args)
	for i := range parameters {
		get := func(kernel handle, name uint32, capacity uintptr, value unsafe.Pointer, size *uintptr) int32 {
			return clGetKernelArgInfo(kernel, uint32(i), name, capacity, value, size)
		}
		q := &query{call: "clGetKernelArgInfo", get: get, object: k.id}
		parameters[i] = Parameter{
			Space(number[uint32](q, kernelArgAddressQualifier)), Access(number[uint32](&query{get: get, object: k.id}, kernelArgAccessQualifier)),
			q.text(kernelArgTypeName), q.text(kernelArgName),
		}
		if q.err != nil {
			return nil, false
		}
	}
	return parameters, true
}
