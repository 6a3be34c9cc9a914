// Package opencl is a thin binding of OpenCL 1.2, loaded at run time. Every object is released
// explicitly, and every error names its call.
package opencl

import (
	"cmp"
	"fmt"
	"os"
	"sync"
	"unsafe"

	"clsuite/internal/advice"

	"github.com/ebitengine/purego"
)

// A handle is any of OpenCL's opaque pointers. size_t is uintptr, and a bit field is uint64.
type handle = uintptr

var (
	clGetPlatformIDs  func(capacity uint32, platforms *handle, count *uint32) int32
	clGetPlatformInfo infoFunc
	clGetDeviceIDs    func(platform handle, kind uint64, capacity uint32, devices *handle, count *uint32) int32
	clGetDeviceInfo   infoFunc

	clCreateContext      func(properties *uintptr, count uint32, devices *handle, notify, data uintptr, code *int32) handle
	clCreateCommandQueue func(context, device handle, properties uint64, code *int32) handle
	clCreateBuffer       func(context handle, flags uint64, size uintptr, host unsafe.Pointer, code *int32) handle
	clCreateSubBuffer    func(buffer handle, flags uint64, kind uint32, region *[2]uintptr, code *int32) handle

	clCreateProgramWithSource func(context handle, count uint32, texts **byte, lengths *uintptr, code *int32) handle
	clCreateProgramWithBinary func(context handle, count uint32, devices *handle, sizes *uintptr, binaries **byte, statuses, code *int32) handle
	clBuildProgram            func(program handle, count uint32, devices *handle, options string, notify, data uintptr) int32
	clGetProgramInfo          infoFunc
	clGetProgramBuildInfo     deviceInfoFunc
	clCreateKernel            func(program handle, name string, code *int32) handle
	clGetKernelInfo           infoFunc
	clGetKernelWorkGroupInfo  deviceInfoFunc
	clGetKernelArgInfo        func(kernel handle, index, name uint32, capacity uintptr, value unsafe.Pointer, size *uintptr) int32

	clEnqueueCopyBuffer func(queue, from, to handle, fromOffset, toOffset, size uintptr, waits uint32, waitFor, event *handle) int32
	clEnqueueFillBuffer func(queue, buffer handle, pattern unsafe.Pointer, patternSize, offset, size uintptr, waits uint32, waitFor, event *handle) int32

	clSetKernelArg, clEnqueueNDRangeKernel, clFlush, clFinish direct
	clEnqueueReadBuffer, clEnqueueWriteBuffer                 direct
	clEnqueueMapBuffer, clEnqueueUnmapMemObject               direct

	clGetSupportedImageFormats func(context handle, flags uint64, kind, capacity uint32, formats *imageFormat, count *uint32) int32
	clCreateImage              func(context handle, flags uint64, format *imageFormat, shape *imageShape, host unsafe.Pointer, code *int32) handle
	clCreateSampler            func(context handle, normalized, address, filter uint32, code *int32) handle
	clEnqueueCopyBufferToImage func(queue, buffer, image handle, offset uintptr, origin, region *[3]uintptr, waits uint32, waitFor, event *handle) int32
	clEnqueueCopyImageToBuffer func(queue, image, buffer handle, origin, region *[3]uintptr, offset uintptr, waits uint32, waitFor, event *handle) int32

	clGetExtensionFunctionAddressForPlatform func(platform handle, name string) uintptr
	// clCreateProgramWithIL came with OpenCL 2.1, and is nil if the library lacks it.
	clCreateProgramWithIL moduleFunc

	clEnqueueMarkerWithWaitList             func(queue handle, waits uint32, waitFor, event *handle) int32
	clWaitForEvents                         func(count uint32, events *handle) int32
	clGetEventInfo, clGetEventProfilingInfo infoFunc

	clReleaseContext, clReleaseCommandQueue, clReleaseMemObject         func(handle) int32
	clReleaseProgram, clReleaseKernel, clReleaseEvent, clReleaseSampler func(handle) int32
)

type (
	infoFunc       func(object handle, name uint32, capacity uintptr, value unsafe.Pointer, size *uintptr) int32
	deviceInfoFunc func(object, device handle, name uint32, capacity uintptr, value unsafe.Pointer, size *uintptr) int32
	moduleFunc     func(context handle, module *byte, size uintptr, code *int32) handle
)

// libraryVariable names a library to load in place of the system's loader.
const libraryVariable = "SUITE_OPENCL_LIBRARY"

// entryPoint is the address of a function, which tells the file that the library came from. Capture does not wrap it.
var entryPoint uintptr

var load = sync.OnceValue(func() error {
	chosen := os.Getenv(libraryVariable)
	path := cmp.Or(chosen, usualLibrary())
	library, err := openLibrary(path)
	if err != nil && chosen != "" {
		return fmt.Errorf("%s names %s, which cannot be loaded: %w", libraryVariable, chosen, err)
	} else if err != nil {
		return fmt.Errorf("%w (%w)", ErrNoDriver, err)
	}
	for name, function := range map[string]any{
		"clGetPlatformIDs": &clGetPlatformIDs, "clGetPlatformInfo": &clGetPlatformInfo,
		"clGetDeviceIDs": &clGetDeviceIDs, "clGetDeviceInfo": &clGetDeviceInfo,
		"clCreateContext": &clCreateContext, "clCreateCommandQueue": &clCreateCommandQueue,
		"clCreateBuffer": &clCreateBuffer, "clCreateSubBuffer": &clCreateSubBuffer,
		"clCreateProgramWithSource": &clCreateProgramWithSource, "clBuildProgram": &clBuildProgram,
		"clCreateProgramWithBinary": &clCreateProgramWithBinary,
		"clGetProgramInfo":          &clGetProgramInfo, "clGetProgramBuildInfo": &clGetProgramBuildInfo,
		"clCreateKernel": &clCreateKernel, "clSetKernelArg": &clSetKernelArg,
		"clGetKernelInfo": &clGetKernelInfo, "clGetKernelWorkGroupInfo": &clGetKernelWorkGroupInfo,
		"clGetKernelArgInfo":     &clGetKernelArgInfo,
		"clEnqueueNDRangeKernel": &clEnqueueNDRangeKernel,
		"clEnqueueReadBuffer":    &clEnqueueReadBuffer, "clEnqueueWriteBuffer": &clEnqueueWriteBuffer,
		"clEnqueueCopyBuffer": &clEnqueueCopyBuffer, "clEnqueueFillBuffer": &clEnqueueFillBuffer,
		"clEnqueueMapBuffer": &clEnqueueMapBuffer, "clEnqueueUnmapMemObject": &clEnqueueUnmapMemObject,
		"clGetSupportedImageFormats": &clGetSupportedImageFormats, "clCreateImage": &clCreateImage,
		"clEnqueueCopyBufferToImage": &clEnqueueCopyBufferToImage, "clEnqueueCopyImageToBuffer": &clEnqueueCopyImageToBuffer,
		"clCreateSampler": &clCreateSampler, "clReleaseSampler": &clReleaseSampler,
		"clGetExtensionFunctionAddressForPlatform": &clGetExtensionFunctionAddressForPlatform,
		"clEnqueueMarkerWithWaitList":              &clEnqueueMarkerWithWaitList,
		"clWaitForEvents":                          &clWaitForEvents, "clFlush": &clFlush, "clFinish": &clFinish,
		"clGetEventInfo": &clGetEventInfo, "clGetEventProfilingInfo": &clGetEventProfilingInfo,
		"clReleaseContext": &clReleaseContext, "clReleaseCommandQueue": &clReleaseCommandQueue,
		"clReleaseMemObject": &clReleaseMemObject, "clReleaseProgram": &clReleaseProgram,
		"clReleaseKernel": &clReleaseKernel, "clReleaseEvent": &clReleaseEvent,
	} {
		address, err := findSymbol(library, name)
		if err != nil {
			return fmt.Errorf("the library %s lacks %s, which OpenCL 1.2 has. "+
				"If it is an OpenCL driver that needs a loader, name it in %s", path, name, advice.Here.DriverVariable)
		}
		register(function, address)
	}
	if address, err := findSymbol(library, "clCreateProgramWithIL"); err == nil {
		purego.RegisterFunc(&clCreateProgramWithIL, address)
	}
	entryPoint, _ = findSymbol(library, "clGetPlatformInfo")
	loadSVM(library)
	return nil
})
