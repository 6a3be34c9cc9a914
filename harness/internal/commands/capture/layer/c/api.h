// The OpenCL functions that the layer wraps, and those that it only calls.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_gl.h>

typedef void(CL_CALLBACK *Notify)(cl_program, void *);

// A row is X(with, result, name, parameters, arguments), where the caller chooses "with". These rows create
// objects of the Kind that they name in its place.
#define CREATORS(X, memory, pipe, graphics, sampler)                                                                     \
  X(memory, cl_mem, clCreateBuffer, (cl_context a, cl_mem_flags b, size_t c, void *d, cl_int *e), (a, b, c, d, e))       \
  X(memory, cl_mem, clCreateBufferWithProperties,                                                                        \
    (cl_context a, const cl_mem_properties *b, cl_mem_flags c, size_t d, void *e, cl_int *f), (a, b, c, d, e, f))        \
  X(memory, cl_mem, clCreateSubBuffer, (cl_mem a, cl_mem_flags b, cl_buffer_create_type c, const void *d, cl_int *e),    \
    (a, b, c, d, e))                                                                                                     \
  X(memory, cl_mem, clCreateImage,                                                                                       \
    (cl_context a, cl_mem_flags b, const cl_image_format *c, const cl_image_desc *d, void *e, cl_int *f),                \
    (a, b, c, d, e, f))                                                                                                  \
  X(memory, cl_mem, clCreateImageWithProperties,                                                                         \
    (cl_context a, const cl_mem_properties *b, cl_mem_flags c, const cl_image_format *d, const cl_image_desc *e,         \
     void *f, cl_int *g), (a, b, c, d, e, f, g))                                                                         \
  X(memory, cl_mem, clCreateImage2D,                                                                                     \
    (cl_context a, cl_mem_flags b, const cl_image_format *c, size_t d, size_t e, size_t f, void *g, cl_int *h),          \
    (a, b, c, d, e, f, g, h))                                                                                            \
  X(memory, cl_mem, clCreateImage3D,                                                                                     \
    (cl_context a, cl_mem_flags b, const cl_image_format *c, size_t d, size_t e, size_t f, size_t g, size_t h, void *i,  \
     cl_int *j), (a, b, c, d, e, f, g, h, i, j))                                                                         \
  X(pipe, cl_mem, clCreatePipe,                                                                                          \
    (cl_context a, cl_mem_flags b, cl_uint c, cl_uint d, const cl_pipe_properties *e, cl_int *f), (a, b, c, d, e, f))    \
  X(graphics, cl_mem, clCreateFromGLBuffer, (cl_context a, cl_mem_flags b, cl_GLuint c, cl_int *d), (a, b, c, d))        \
  X(graphics, cl_mem, clCreateFromGLRenderbuffer, (cl_context a, cl_mem_flags b, cl_GLuint c, cl_int *d), (a, b, c, d))  \
  X(graphics, cl_mem, clCreateFromGLTexture,                                                                             \
    (cl_context a, cl_mem_flags b, cl_GLenum c, cl_GLint d, cl_GLuint e, cl_int *f), (a, b, c, d, e, f))                 \
  X(sampler, cl_sampler, clCreateSampler, (cl_context a, cl_bool b, cl_addressing_mode c, cl_filter_mode d, cl_int *e),  \
    (a, b, c, d, e))                                                                                                     \
  X(sampler, cl_sampler, clCreateSamplerWithProperties, (cl_context a, const cl_sampler_properties *b, cl_int *c),       \
    (a, b, c))

#define WRAPPED(X, with)                                                                                                 \
  CREATORS(X, with, with, with, with)                                                                                    \
  X(with, cl_command_queue, clCreateCommandQueue,                                                                        \
    (cl_context a, cl_device_id b, cl_command_queue_properties c, cl_int *d), (a, b, c, d))                              \
  X(with, cl_command_queue, clCreateCommandQueueWithProperties,                                                          \
    (cl_context a, cl_device_id b, const cl_queue_properties *c, cl_int *d), (a, b, c, d))                               \
  X(with, cl_event, clCreateUserEvent, (cl_context a, cl_int *b), (a, b))                                                \
  X(with, cl_int, clSetUserEventStatus, (cl_event a, cl_int b), (a, b))                                                  \
  X(with, cl_int, clGetPlatformIDs, (cl_uint a, cl_platform_id *b, cl_uint *c), (a, b, c))                               \
  X(with, void *, clGetExtensionFunctionAddressForPlatform, (cl_platform_id a, const char *b), (a, b))                   \
  X(with, cl_program, clCreateProgramWithSource, (cl_context a, cl_uint b, const char **c, const size_t *d, cl_int *e),  \
    (a, b, c, d, e))                                                                                                     \
  X(with, cl_program, clCreateProgramWithIL, (cl_context a, const void *b, size_t c, cl_int *d), (a, b, c, d))           \
  X(with, cl_program, clCreateProgramWithBinary,                                                                         \
    (cl_context a, cl_uint b, const cl_device_id *c, const size_t *d, const unsigned char **e, cl_int *f, cl_int *g),    \
    (a, b, c, d, e, f, g))                                                                                               \
  X(with, cl_int, clGetProgramInfo, (cl_program a, cl_program_info b, size_t c, void *d, size_t *e), (a, b, c, d, e))    \
  X(with, cl_int, clBuildProgram, (cl_program a, cl_uint b, const cl_device_id *c, const char *d, Notify e, void *f),    \
    (a, b, c, d, e, f))                                                                                                  \
  X(with, cl_int, clCompileProgram,                                                                                      \
    (cl_program a, cl_uint b, const cl_device_id *c, const char *d, cl_uint e, const cl_program *f, const char **g,      \
     Notify h, void *i), (a, b, c, d, e, f, g, h, i))                                                                    \
  X(with, cl_program, clLinkProgram,                                                                                     \
    (cl_context a, cl_uint b, const cl_device_id *c, const char *d, cl_uint e, const cl_program *f, Notify g, void *h,   \
     cl_int *i), (a, b, c, d, e, f, g, h, i))                                                                            \
  X(with, cl_int, clSetProgramSpecializationConstant, (cl_program a, cl_uint b, size_t c, const void *d), (a, b, c, d))  \
  X(with, cl_kernel, clCreateKernel, (cl_program a, const char *b, cl_int *c), (a, b, c))                                \
  X(with, cl_int, clCreateKernelsInProgram, (cl_program a, cl_uint b, cl_kernel *c, cl_uint *d), (a, b, c, d))           \
  X(with, cl_kernel, clCloneKernel, (cl_kernel a, cl_int *b), (a, b))                                                    \
  X(with, cl_int, clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void *d), (a, b, c, d))                       \
  X(with, cl_int, clSetKernelArgSVMPointer, (cl_kernel a, cl_uint b, const void *c), (a, b, c))                          \
  X(with, cl_int, clSetKernelExecInfo, (cl_kernel a, cl_kernel_exec_info b, size_t c, const void *d), (a, b, c, d))      \
  X(with, cl_int, clEnqueueTask, (cl_command_queue a, cl_kernel b, cl_uint c, const cl_event *d, cl_event *e),           \
    (a, b, c, d, e))                                                                                                     \
  X(with, cl_int, clEnqueueNDRangeKernel,                                                                                \
    (cl_command_queue a, cl_kernel b, cl_uint c, const size_t *d, const size_t *e, const size_t *f, cl_uint g,           \
     const cl_event *h, cl_event *i), (a, b, c, d, e, f, g, h, i))

#define ONLY_CALLED(X)                                                                                                   \
  X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clGetCommandQueueInfo) X(clFlush)                          \
  X(clGetMemObjectInfo) X(clGetImageInfo) X(clGetSamplerInfo) X(clSetMemObjectDestructorCallback) X(clReleaseMemObject)  \
  X(clGetProgramBuildInfo) X(clGetKernelInfo) X(clGetKernelArgInfo)                                                      \
  X(clEnqueueReadBuffer) X(clEnqueueReadImage) X(clEnqueueCopyBuffer) X(clEnqueueCopyImageToBuffer)                      \
  X(clGetEventInfo) X(clGetEventProfilingInfo) X(clSetEventCallback) X(clRetainEvent) X(clReleaseEvent)

#define MEMBER(name) __typeof__(name) *name;
#define WRAPPED_MEMBER(with, result, name, parameters, arguments) MEMBER(name)

// The functions of one OpenCL library, or the layer's hooks for them.
typedef struct {
  WRAPPED(WRAPPED_MEMBER, )
  ONLY_CALLED(MEMBER)
} Api;
