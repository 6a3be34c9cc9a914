// Counts and times launches. To record one, it puts reads of the kernel's memory before and after it.
// Events alone order those, since a barrier or a blocking call could deadlock the program.
#include "layer.h"

#include <errno.h>
#include <time.h>

// How long a launch and the program's exit wait for the device.
enum { LAUNCH_WAIT_MS = 10000, EXIT_WAIT_MS = 1000, FIELD_BYTES = 64 };

typedef struct {
  cl_mem handle;
  cl_mem_flags flags;
  size_t size, region[3];  // Only an image has a region.
  char *before, *after;
} Memory;

typedef struct {
  Tally *tally;
  uint64_t key;
  int size_class, launched;
  Blob fields;
  atomic_int holders;
  cl_uint count;
  Memory memory[];
} Recording;

// The events for which the next command waits.
typedef struct {
  cl_uint count;
  const cl_event *events;
  cl_event own;
} Chain;

static atomic_int awaited, writing;
static uint64_t chosen_launch;
static pid_t process;

// ---- Describing a launch

static int put_image(FILE *to, Memory *m, cl_mem_object_type type) {
  cl_image_format format = {0};
  size_t pixel = 0, *r = m->region;
  GET(format, clGetImageInfo, m->handle, CL_IMAGE_FORMAT);
  GET(pixel, clGetImageInfo, m->handle, CL_IMAGE_ELEMENT_SIZE);
  GET(r[0], clGetImageInfo, m->handle, CL_IMAGE_WIDTH);
  GET(r[1], clGetImageInfo, m->handle, CL_IMAGE_HEIGHT);
  if (type == CL_MEM_OBJECT_IMAGE3D) GET(r[2], clGetImageInfo, m->handle, CL_IMAGE_DEPTH);
  PUT_NUMBERS(to, "image", format.image_channel_order, format.image_channel_data_type, r[0], r[1], r[2]);
  r[2] += !r[2];
  m->size = pixel * r[0] * r[1] * r[2];
  return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE3D;
}

// Memory may overlap if it has the same parent, or if it is the host's, which gets none.
static const char *put_memory(FILE *to, Recording *r, cl_mem handle) {
  cl_uint index = 0;
  while (index < r->count && r->memory[index].handle != handle) index++;
  PUT_NUMBERS(to, "memory", index);
  if (index < r->count) return NULL;
  Memory *m = &r->memory[r->count++];
  cl_mem_object_type type = 0;
  cl_mem parent = NULL;
  size_t offset = 0;
  void *host = NULL;
  m->handle = handle;
  GET(type, clGetMemObjectInfo, handle, CL_MEM_TYPE);
  GET(m->flags, clGetMemObjectInfo, handle, CL_MEM_FLAGS);
  GET(m->size, clGetMemObjectInfo, handle, CL_MEM_SIZE);
  if (type == CL_MEM_OBJECT_BUFFER) {
    GET(parent, clGetMemObjectInfo, handle, CL_MEM_ASSOCIATED_MEMOBJECT);
    GET(offset, clGetMemObjectInfo, handle, CL_MEM_OFFSET);
    if (m->flags & CL_MEM_USE_HOST_PTR) GET(host, clGetMemObjectInfo, parent ? parent : handle, CL_MEM_HOST_PTR);
  }
  PUT_NUMBERS(to, "place", host ? 0 : (uintptr_t)(parent ? parent : handle), (uintptr_t)host + offset, m->flags);
  if (type != CL_MEM_OBJECT_BUFFER && !put_image(to, m, type)) return "image";
  // The program could free its array when the kernel has ended, and before that has been read.
  return m->flags & CL_MEM_USE_HOST_PTR && unset_user_events ? "gated" : NULL;
}

static void put_sampler(FILE *to, cl_sampler sampler) {
  cl_uint address = 0, filter = 0, normalized = 0;
  GET(address, clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE);
  GET(filter, clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE);
  GET(normalized, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS);
  PUT_NUMBERS(to, "sampler", address, filter, normalized);
}

static const char *put_argument(FILE *to, Recording *r, cl_kernel kernel, cl_uint index, Argument given) {
  if (given.state != SET) return given.state == SVM ? "svm" : "extension";
  cl_uint space = 0, access = 0;
  cl_bitfield qualifiers = 0;
  GET(space, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  GET(access, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
  GET(qualifiers, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
  PUT_NUMBERS(to, "argument", space, access, qualifiers, given.value.size);
  PUT_ANSWER(to, "name", clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
  PUT_ANSWER(to, "type", clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  if (!given.value.bytes) return NULL;
  void *handle = NULL;
  if (given.value.size == sizeof handle) memcpy(&handle, given.value.bytes, sizeof handle);
  const Object *object = find(handle);
  switch (object ? object->kind : GONE) {
    case MEMORY: return put_memory(to, r, handle);
    case GRAPHICS: return "graphics";
    case PIPE: return "pipe";
    case SAMPLER: put_sampler(to, handle); return NULL;
    default: put(to, "value", given.value.bytes, given.value.size); return NULL;
  }
}

static void put_sizes(FILE *to, const char *name, cl_uint dimensions, const size_t *sizes) {
  uint64_t wide[3];
  for (cl_uint i = 0; sizes && i < dimensions; i++) wide[i] = sizes[i];
  if (sizes) put(to, name, wide, dimensions * sizeof *wide);
}

static const char *put_kernel(FILE *to, Recording *r, cl_command_queue queue, cl_kernel handle, const Object *kernel) {
  cl_program owner = NULL;
  cl_device_id device = NULL;
  cl_platform_id platform = NULL;
  GET(owner, clGetKernelInfo, handle, CL_KERNEL_PROGRAM);
  const Object *program = find(owner);
  if (!program || program->kind != PROGRAM) return "binary";
  if (program->refusal || kernel->refusal) return program->refusal ? program->refusal : kernel->refusal;
  if (GET(device, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE) != CL_SUCCESS) return "unreadable";
  GET(platform, clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  fwrite(program->fields.bytes, 1, program->fields.size, to);
  put_text(to, "process", program_invocation_short_name);
  PUT_ANSWER(to, "platform", clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  PUT_ANSWER(to, "device", clGetDeviceInfo, device, CL_DEVICE_NAME);
  PUT_ANSWER(to, "driver", clGetDeviceInfo, device, CL_DRIVER_VERSION);
  PUT_ANSWER(to, "extensions", clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  const char *refusal = NULL;
  for (cl_uint i = 0; i < kernel->argument_count && !refusal; i++) refusal = put_argument(to, r, handle, i, kernel->arguments[i]);
  return refusal ? refusal : r->count ? NULL : "no-memory";
}

// ---- Reading memory

static void extend(Chain *chain, cl_event event) {
  if (chain->own) next->clReleaseEvent(chain->own);
  *chain = (Chain){1, &chain->own, event};
}

// Memory that the host may not read goes through a copy on the device.
static cl_int read_memory(cl_command_queue queue, const Memory *m, char *to, Chain *chain) {
  const size_t origin[3] = {0};
  cl_mem copy = NULL;
  cl_event event = NULL;
  cl_int code = CL_SUCCESS;
  if (m->flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) {
    cl_context context = NULL;
    GET(context, clGetMemObjectInfo, m->handle, CL_MEM_CONTEXT);
    if (!(copy = next->clCreateBuffer(context, CL_MEM_READ_WRITE, m->size, NULL, &code))) return code;
    code = m->region[0] ? next->clEnqueueCopyImageToBuffer(queue, m->handle, copy, origin, m->region, 0, chain->count, chain->events, &event)
                        : next->clEnqueueCopyBuffer(queue, m->handle, copy, 0, 0, m->size, chain->count, chain->events, &event);
    if (code == CL_SUCCESS) extend(chain, event);
  }
  if (code == CL_SUCCESS)
    code = m->region[0] && !copy
               ? next->clEnqueueReadImage(queue, m->handle, CL_FALSE, origin, m->region, 0, 0, to, chain->count, chain->events, &event)
               : next->clEnqueueReadBuffer(queue, copy ? copy : m->handle, CL_FALSE, 0, m->size, to, chain->count, chain->events, &event);
  if (code == CL_SUCCESS) extend(chain, event);
  if (copy) next->clReleaseMemObject(copy);
  return code;
}

static int read_all(cl_command_queue queue, Recording *r, int after, Chain *chain) {
  for (Memory *m = r->memory; m < r->memory + r->count; m++) {
    if (!after) m->before = malloc(m->size), m->after = malloc(m->size);
    if (!m->before || !m->after || read_memory(queue, m, after ? m->after : m->before, chain) != CL_SUCCESS) {
      refuse(r->tally, "unreadable");
      return 0;
    }
  }
  return 1;
}

// ---- Keeping a recording

static void let_go(Recording *r) {
  if (--r->holders > 0) return;
  for (cl_uint i = 0; i < r->count; i++) free(r->memory[i].before), free(r->memory[i].after);
  free(r->fields.bytes);
  free(r);
}

static void write_recording(FILE *to, void *data) {
  const Recording *r = data;
  fwrite(r->fields.bytes, 1, r->fields.size, to);
  for (const Memory *m = r->memory; m < r->memory + r->count; m++) {
    put(to, "before", m->before, m->size);
    if (m->after) put(to, "after", m->after, m->size);
  }
}

// A launch that repeats an earlier one finds its results in place, and so makes the worse recording.
static void keep(Recording *r) {
  uint64_t changed = 0, bytes = r->fields.size;
  for (Memory *m = r->memory; m < r->memory + r->count; m++) {
    if (memcmp(m->before, m->after, m->size)) changed++;
    else free(m->after), m->after = NULL;
    bytes += (m->after ? 2 : 1) * (m->size + FIELD_BYTES);
  }
  _Atomic uint64_t *best = &r->tally->classes[r->size_class].changed;
  if (changed < *best) return;
  const char *refusal = store(r->tally, r->key, r->size_class, bytes, write_recording, r);
  refuse(r->tally, refusal);
  if (!refusal) *best = changed;
}

static void CL_CALLBACK on_read(cl_event event, cl_int status, void *data) {
  (void)event;
  Recording *r = data;
  writing++;
  if (r->launched && status == CL_COMPLETE) keep(r);
  let_go(r);
  writing--;
  awaited--;
}

static void CL_CALLBACK on_run(cl_event event, cl_int status, void *ns) {
  cl_ulong start = 0, end = 0;
  if (status == CL_COMPLETE && GET(start, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START) == CL_SUCCESS &&
      GET(end, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END) == CL_SUCCESS && end > start)
    *(_Atomic uint64_t *)ns += end - start;
  awaited--;
}

static int when_done(cl_event event, void(CL_CALLBACK *call)(cl_event, cl_int, void *), void *data) {
  awaited++;
  if (next->clSetEventCallback(event, CL_COMPLETE, call, data) == CL_SUCCESS) return 1;
  awaited--;
  return 0;
}

static void await(const atomic_int *count, int target, int ms) {
  for (; *count > target && (ms > 0 || writing); ms--) nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

// Waiting keeps other queues off the memory, and the recording safe from a crash. But the launch may
// depend on a user event that this very thread has yet to set.
static void finish(cl_command_queue queue, Recording *r, cl_event last) {
  if (last) {
    r->holders++;
    int heard = when_done(last, on_read, r);
    next->clFlush(queue);
    if (heard && !unset_user_events) await(&r->holders, 1, LAUNCH_WAIT_MS);
    next->clReleaseEvent(last);
  }
  let_go(r);
}

static void at_exit(void) {
  if (getpid() == process) await(&awaited, 0, EXIT_WAIT_MS);
}

// ---- Launches

// Returns NULL if the launch cannot be recorded.
static Recording *describe(cl_command_queue queue, cl_kernel handle, const Object *kernel, uint64_t number, cl_uint dimensions,
                           const size_t *offset, const size_t *global, const size_t *local) {
  Recording *r = calloc(1, sizeof *r + kernel->argument_count * sizeof(Memory));
  if (!r) return NULL;
  r->tally = kernel->tally, r->key = kernel->key, r->holders = 1;
  FILE *to = open_memstream(&r->fields.bytes, &r->fields.size);
  const char *refusal = "unreadable";
  if (to) {
    PUT_NUMBERS(to, "launch", number);
    put_sizes(to, "global", dimensions, global);
    put_sizes(to, "local", dimensions, local);
    put_sizes(to, "offset", dimensions, offset);
    refusal = put_kernel(to, r, queue, handle, kernel);
    fclose(to);
  }
  uint64_t bytes = r->fields.size;
  for (cl_uint i = 0; i < r->count; i++) bytes += r->memory[i].size;
  if (!refusal && !(refusal = lacks_room(r->tally, bytes))) return r;
  refuse(r->tally, refusal);
  let_go(r);
  return NULL;
}

static cl_int launch(cl_command_queue queue, cl_kernel handle, cl_uint dimensions, const size_t *offset, const size_t *global,
                     const size_t *local, cl_uint waits, const cl_event *wait_for, cl_event *event) {
  uint64_t items = global && dimensions >= 1 && dimensions <= 3;
  for (cl_uint i = 0; items && i < dimensions; i++) items *= global[i];
  Object *kernel = find(handle);
  Tally *tally = items && kernel && kernel->kind == KERNEL ? tally_of(handle, kernel) : NULL;
  if (!tally) return next->clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local, waits, wait_for, event);

  // Recording a class's launches 1, 2, 4, 8… costs little, and ends with one from the run's later half.
  int size_class = 63 - __builtin_clzll(items);
  uint64_t number = ++tally->launches, in_class = ++tally->classes[size_class].launches;
  int due = tally->wanted && (chosen_launch ? number == chosen_launch : !(in_class & (in_class - 1)));
  Recording *r = due ? describe(queue, handle, kernel, number, dimensions, offset, global, local) : NULL;
  Chain chain = {waits, wait_for, NULL};
  int whole = r && read_all(queue, r, 0, &chain);

  cl_event ran = NULL;
  cl_int code = next->clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local, chain.count, chain.events, &ran);
  if (code == CL_SUCCESS) {
    when_done(ran, on_run, (void *)&tally->classes[size_class].ns);
  } else {
    tally->launches--;
    tally->classes[size_class].launches--;
  }
  if (whole && code == CL_SUCCESS) {
    next->clRetainEvent(ran);
    extend(&chain, ran);
    r->size_class = size_class, r->launched = read_all(queue, r, 1, &chain);
  }
  if (r) finish(queue, r, chain.own);
  if (code == CL_SUCCESS && event) *event = ran;
  else if (code == CL_SUCCESS) next->clReleaseEvent(ran);
  return code;
}

static cl_int launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint waits, const cl_event *wait_for, cl_event *event) {
  const size_t one = 1;
  return launch(queue, kernel, 1, NULL, &one, &one, waits, wait_for, event);
}

void hook_launches(Api *table) {
  const char *number = getenv("SUITE_CAPTURE_LAUNCH");
  chosen_launch = number ? strtoull(number, NULL, 10) : 0;
  process = getpid();
  atexit(at_exit);
  table->clEnqueueNDRangeKernel = launch;
  table->clEnqueueTask = launch_task;
}
