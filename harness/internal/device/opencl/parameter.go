package opencl

import (
	"strings"
	"unsafe"
)

// KeepParameters is the build option without which a runtime need not tell a kernel's parameters.
const KeepParameters = "-cl-kernel-arg-info"

const (
	kernelArgAddressQualifier = 0x1196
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

// A Parameter is what a kernel declares for one argument.
type Parameter struct {
	Space Space
	// Type is as the source spells it, without qualifiers: "float4*", "uint" or a typedef's name.
	Type, Name string
}

func (p Parameter) String() string {
	space := map[Space]string{Global: "global", Local: "local", Constant: "constant"}[p.Space]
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
		parameters[i] = Parameter{Space(number[uint32](q, kernelArgAddressQualifier)), q.text(kernelArgTypeName), q.text(kernelArgName)}
		if q.err != nil {
			return nil, false
		}
	}
	return parameters, true
}
