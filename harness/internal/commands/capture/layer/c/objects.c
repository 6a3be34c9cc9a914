// What the layer must remember of handles: OpenCL tells neither a kernel's
// arguments, nor whether eight bytes are a buffer.
#include "layer.h"

#include <pthread.h>
#include <search.h>

atomic_int unset_user_events;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *objects;

static int by_handle(const void *a, const void *b) {
  uintptr_t x = (uintptr_t)((const Object *)a)->handle, y = (uintptr_t)((const Object *)b)->handle;
  return (x > y) - (x < y);
}

Object *find(const void *handle) {
  pthread_mutex_lock(&lock);
  Object **node = tfind(&(Object){.handle = handle}, &objects, by_handle), *found = node ? *node : NULL;
  pthread_mutex_unlock(&lock);
  return found;
}

Object *renew(const void *handle, Kind kind) {
  Object *object = find(handle);
  if (!handle || (!object && !(object = calloc(1, sizeof *object)))) return NULL;
  for (cl_uint i = 0; i < object->argument_count; i++) free(object->arguments[i].value.bytes);
  free(object->arguments);
  free(object->fields.bytes);
  pthread_mutex_lock(&lock);
  *object = (Object){.handle = handle, .kind = kind};
  tsearch(object, &objects, by_handle);
  pthread_mutex_unlock(&lock);
  return object;
}

// ---- Memory and samplers

static void CL_CALLBACK forget(cl_mem memory, void *unused) {
  (void)unused;
  renew(memory, GONE);
}

static void *note_creation(void *handle, Kind kind) {
  if (renew(handle, kind) && kind != SAMPLER) next->clSetMemObjectDestructorCallback(handle, forget, NULL);
  return handle;
}

#define DEFINE(kind, result, call, parameters, arguments) \
  static result our_##call parameters { return note_creation(next->call arguments, kind); }
#define HOOK(kind, result, call, parameters, arguments) table->call = our_##call;

CREATORS(DEFINE, MEMORY, PIPE, GRAPHICS, SAMPLER)

// ---- Kernels

static cl_kernel note_kernel(cl_kernel handle) {
  Object *kernel = renew(handle, KERNEL);
  cl_uint count = 0;
  if (kernel && GET(count, clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS) == CL_SUCCESS &&
      (kernel->arguments = calloc(count + 1, sizeof(Argument))))
    kernel->argument_count = count;
  return handle;
}

static void note_argument(cl_kernel handle, cl_uint index, Argument given) {
  Object *kernel = find(handle);
  if (!kernel || index >= kernel->argument_count) return;
  const char *bytes = given.value.bytes;
  if (bytes && (given.value.bytes = malloc(given.value.size))) memcpy(given.value.bytes, bytes, given.value.size);
  else if (bytes) given.state = UNSET;
  free(kernel->arguments[index].value.bytes);
  kernel->arguments[index] = given;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error) {
  return note_kernel(next->clCreateKernel(program, name, error));
}

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count) {
  cl_uint own = 0, *made = count ? count : &own;
  cl_int code = next->clCreateKernelsInProgram(program, room, kernels, made);
  for (cl_uint i = 0; code == CL_SUCCESS && kernels && i < *made && i < room; i++) note_kernel(kernels[i]);
  return code;
}

static cl_kernel clone_kernel(cl_kernel handle, cl_int *error) {
  cl_kernel copy = note_kernel(next->clCloneKernel(handle, error));
  const Object *original = find(handle);
  for (cl_uint i = 0; original && i < original->argument_count; i++) note_argument(copy, i, original->arguments[i]);
  return copy;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  cl_int code = next->clSetKernelArg(kernel, index, size, value);
  if (code == CL_SUCCESS) note_argument(kernel, index, (Argument){SET, {size, (char *)value}});
  return code;
}

static cl_int set_svm_argument(cl_kernel kernel, cl_uint index, const void *pointer) {
  cl_int code = next->clSetKernelArgSVMPointer(kernel, index, pointer);
  if (code == CL_SUCCESS) note_argument(kernel, index, (Argument){.state = SVM});
  return code;
}

static cl_int set_exec_info(cl_kernel handle, cl_kernel_exec_info key, size_t size, const void *value) {
  Object *kernel = find(handle);
  if (kernel && key == CL_KERNEL_EXEC_INFO_SVM_PTRS && size) kernel->refusal = "svm";
  return next->clSetKernelExecInfo(handle, key, size, value);
}

// ---- Queues get profiling, where the runtime allows it.

static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties bits, cl_int *error) {
  cl_command_queue queue = next->clCreateCommandQueue(context, device, bits | CL_QUEUE_PROFILING_ENABLE, error);
  return queue ? queue : next->clCreateCommandQueue(context, device, bits, error);
}

static cl_command_queue create_queue_with(cl_context context, cl_device_id device, const cl_queue_properties *given, cl_int *error) {
  enum { ROOM = 64 };
  cl_queue_properties ours[ROOM] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE};
  const cl_queue_properties *pair = given;
  for (int used = 2; pair && pair[0] && used < ROOM - 2; pair += 2) {
    if (pair[0] == CL_QUEUE_PROPERTIES) ours[1] |= pair[1];
    else ours[used++] = pair[0], ours[used++] = pair[1];
  }
  cl_command_queue queue = pair && pair[0] ? NULL : next->clCreateCommandQueueWithProperties(context, device, ours, error);
  return queue ? queue : next->clCreateCommandQueueWithProperties(context, device, given, error);
}

// ---- User events

static cl_event create_user_event(cl_context context, cl_int *error) {
  cl_event event = next->clCreateUserEvent(context, error);
  if (event) unset_user_events++;
  return event;
}

static cl_int set_user_event(cl_event event, cl_int status) {
  cl_int code = next->clSetUserEventStatus(event, status);
  if (code == CL_SUCCESS) unset_user_events--;
  return code;
}

void hook_objects(Api *table) {
  CREATORS(HOOK, , , , )
  table->clCreateKernel = create_kernel;
  table->clCreateKernelsInProgram = create_kernels;
  table->clCloneKernel = clone_kernel;
  table->clSetKernelArg = set_argument;
  table->clSetKernelArgSVMPointer = set_svm_argument;
  table->clSetKernelExecInfo = set_exec_info;
  table->clCreateCommandQueue = create_queue;
  table->clCreateCommandQueueWithProperties = create_queue_with;
  table->clCreateUserEvent = create_user_event;
  table->clSetUserEventStatus = set_user_event;
}
