// Counts the launches in the command buffers of cl_khr_command_buffer. They cannot be recorded, since no read can be
// put between two of them. The extension's types are spelled out here, because its headers differ by version.
#include "layer.h"

typedef void *Create(cl_uint count, const cl_command_queue *queues, const void *properties, cl_int *error);
typedef cl_int AddLaunch(void *commands, cl_command_queue queue, const void *properties, cl_kernel kernel, cl_uint dimensions,
                         const size_t *offset, const size_t *global, const size_t *local, cl_uint waits, const cl_uint *wait_for,
                         cl_uint *point, void *mutable_handle);
typedef cl_int Enqueue(cl_uint count, cl_command_queue *queues, void *commands, cl_uint waits, const cl_event *wait_for, cl_event *event);

static const char create_name[] = "clCreateCommandBufferKHR", add_name[] = "clCommandNDRangeKernelKHR",
                  enqueue_name[] = "clEnqueueCommandBufferKHR";

// For calls whose arguments do not lead to a platform, and which the runtime will refuse.
static _Atomic cl_platform_id last_platform;

static void *function_of(const Object *commands, const char *name) {
  return next->clGetExtensionFunctionAddressForPlatform(commands && commands->platform ? commands->platform : last_platform, name);
}

static void *create(cl_uint count, const cl_command_queue *queues, const void *properties, cl_int *error) {
  cl_device_id device = NULL;
  Object known = {0};
  if (count && queues && GET(device, clGetCommandQueueInfo, queues[0], CL_QUEUE_DEVICE) == CL_SUCCESS)
    GET(known.platform, clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  void *handle = ((Create *)function_of(&known, create_name))(count, queues, properties, error);
  Object *commands = renew(handle, COMMANDS);
  if (commands) commands->platform = known.platform;
  return handle;
}

static cl_int add_launch(void *handle, cl_command_queue queue, const void *properties, cl_kernel kernel, cl_uint dimensions,
                         const size_t *offset, const size_t *global, const size_t *local, cl_uint waits, const cl_uint *wait_for,
                         cl_uint *point, void *mutable_handle) {
  Object *commands = find(handle), *known = find(kernel);
  cl_int code = ((AddLaunch *)function_of(commands, add_name))(handle, queue, properties, kernel, dimensions, offset, global, local,
                                                               waits, wait_for, point, mutable_handle);
  Tally *tally = code == CL_SUCCESS && commands && known && known->kind == KERNEL ? tally_of(kernel, known) : NULL;
  char *longer = tally ? realloc(commands->fields.bytes, commands->fields.size + sizeof tally) : NULL;
  if (longer) {
    memcpy(longer + commands->fields.size, &tally, sizeof tally);
    commands->fields = (Blob){commands->fields.size + sizeof tally, longer};
  }
  return code;
}

static cl_int enqueue(cl_uint count, cl_command_queue *queues, void *handle, cl_uint waits, const cl_event *wait_for, cl_event *event) {
  const Object *commands = find(handle);
  cl_int code = ((Enqueue *)function_of(commands, enqueue_name))(count, queues, handle, waits, wait_for, event);
  if (code != CL_SUCCESS || !commands || commands->kind != COMMANDS) return code;
  Tally **tallies = (Tally **)commands->fields.bytes;
  for (size_t i = 0; i < commands->fields.size / sizeof *tallies; i++) tallies[i]->in_command_buffers++;
  return code;
}

static void *get_function(cl_platform_id platform, const char *name) {
  void *real = next->clGetExtensionFunctionAddressForPlatform(platform, name);
  if (!real) return NULL;
  void *ours = !strcmp(name, create_name)    ? (void *)create
               : !strcmp(name, add_name)     ? (void *)add_launch
               : !strcmp(name, enqueue_name) ? (void *)enqueue
                                             : NULL;
  if (ours) last_platform = platform;
  return ours ? ours : real;
}

void hook_command_buffers(Api *table) { table->clGetExtensionFunctionAddressForPlatform = get_function; }
