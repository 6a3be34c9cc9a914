// Counts launches. To record one, it puts reads of the kernel's memory before and after it.
// Events alone order those, since a barrier or a blocking call could deadlock the program.
// While a launch runs, the spool holds its inputs, which so survive a crash.
#include "layer.h"

#include <time.h>

// How long a launch and the program's exit wait for the device.
enum { LAUNCH_WAIT_MS = 10000, EXIT_WAIT_MS = 1000, FIELD_BYTES = 64 };

// Any launch may be the one that crashes, but saving the inputs of all would slow a program down many times. So that
// precaution is for each kernel's first launches, and for others while it has taken under a twentieth of the time.
enum { FIRST_LAUNCHES = 8, PRECAUTION_SHARE = 20, PRECAUTION_ADVANCE_NS = 50000000 };

typedef struct {
  cl_mem handle, source;  // The source is what is read.
  cl_mem_flags flags;
  size_t size, region[3];  // Only an image has a region.
  char *before, *after;
} Memory;

typedef struct {
  Tally *tally;
  uint64_t key, order;  // Only a launch for the queue has an order.
  // A recording that is not due is only a precaution, and lacks the outputs.
  int size_class, due, launched;
  Blob fields;
  char running[FILE_NAME_SIZE];
  cl_uint count;
  Memory memory[];
} Recording;

// The events for which the next command waits.
typedef struct {
  cl_uint count;
  const cl_event *events;
  cl_event own;
} Chain;

static atomic_int writing;
static int64_t started_ns;
static _Atomic int64_t precaution_ns;
static uint64_t chosen_launch;
static int queues_all;
static pid_t process;

// ---- Describing a launch

static int put_image(FILE *to, Memory *m, cl_mem_object_type type) {
  cl_image_format format = {0};
  size_t pixel = 0, *r = m->region;
  GET(format, clGetImageInfo, m->handle, CL_IMAGE_FORMAT);
  GET(pixel, clGetImageInfo, m->handle, CL_IMAGE_ELEMENT_SIZE);
  GET(r[0], clGetImageInfo, m->handle, CL_IMAGE_WIDTH);
  int is_buffer = type == CL_MEM_OBJECT_IMAGE1D_BUFFER, is_line = is_buffer || type == CL_MEM_OBJECT_IMAGE1D;
  if (!is_line) GET(r[1], clGetImageInfo, m->handle, CL_IMAGE_HEIGHT);
  if (type == CL_MEM_OBJECT_IMAGE3D) GET(r[2], clGetImageInfo, m->handle, CL_IMAGE_DEPTH);
  PUT_NUMBERS(to, "image", format.image_channel_order, format.image_channel_data_type, r[0], r[1], r[2], is_buffer);
  r[1] += !r[1], r[2] += !r[2];
  m->size = pixel * r[0] * r[1] * r[2];
  // PoCL 3.1 crashes on a copy from an image buffer.
  if (is_buffer && GET(m->source, clGetMemObjectInfo, m->handle, CL_MEM_ASSOCIATED_MEMOBJECT) == CL_SUCCESS) {
    GET(m->flags, clGetMemObjectInfo, m->source, CL_MEM_FLAGS);
    r[0] = 0;
  }
  return is_line || type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE3D;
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
  m->handle = m->source = handle;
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
  GET(owner, clGetKernelInfo, handle, CL_KERNEL_PROGRAM);
  const Object *program = find(owner);
  if (!program || program->kind != PROGRAM) return "binary";
  if (program->refusal || kernel->refusal) return program->refusal ? program->refusal : kernel->refusal;
  if (GET(device, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE) != CL_SUCCESS) return "unreadable";
  fwrite(program->fields.bytes, 1, program->fields.size, to);
  put_runtime(to, device);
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
                        : next->clEnqueueCopyBuffer(queue, m->source, copy, 0, 0, m->size, chain->count, chain->events, &event);
    if (code == CL_SUCCESS) extend(chain, event);
  }
  if (code == CL_SUCCESS)
    code = m->region[0] && !copy
               ? next->clEnqueueReadImage(queue, m->handle, CL_FALSE, origin, m->region, 0, 0, to, chain->count, chain->events, &event)
               : next->clEnqueueReadBuffer(queue, copy ? copy : m->source, CL_FALSE, 0, m->size, to, chain->count, chain->events, &event);
  if (code == CL_SUCCESS) extend(chain, event);
  if (copy) next->clReleaseMemObject(copy);
  return code;
}

static int read_all(cl_command_queue queue, Recording *r, int after, Chain *chain) {
  for (Memory *m = r->memory; m < r->memory + r->count; m++) {
    char *to = *(after ? &m->after : &m->before) = malloc(m->size);
    if (!to || read_memory(queue, m, to, chain) != CL_SUCCESS) {
      if (r->due) refuse(r->tally, "unreadable");
      return 0;
    }
  }
  return 1;
}

// ---- Keeping a recording

static void let_go(Recording *r) {
  for (cl_uint i = 0; i < r->count; i++) free(r->memory[i].before), free(r->memory[i].after);
  free(r->fields.bytes);
  free(r);
}

static uint64_t input_bytes(const Recording *r) {
  uint64_t bytes = r->fields.size;
  for (cl_uint i = 0; i < r->count; i++) bytes += r->memory[i].size + FIELD_BYTES;
  return bytes;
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
  if (r->order) {
    refuse(r->tally, put_in_queue(r->order, r->key, bytes, write_recording, r));
    return;
  }
  _Atomic uint64_t *best = &r->tally->classes[r->size_class].changed;
  if (changed < *best) return;
  const char *refusal = store(r->tally, r->key, r->size_class, bytes, write_recording, r);
  refuse(r->tally, refusal);
  if (!refusal) *best = changed;
}

// The inputs of a launch that failed stay in the spool. On a GPU, a bad access ends the launch and not the process.
static void conclude(Recording *r, cl_int status) {
  writing++;
  // On a CPU, a write past a buffer breaks the heap, and then it is keep that crashes. So the inputs outlast it if there is room.
  int discards = r->running[0] && status == CL_COMPLETE, is_tight = lacks_room(NULL, 2 * input_bytes(r)) != NULL;
  if (discards && is_tight) discard(r->running);
  if (r->launched && status == CL_COMPLETE) keep(r);
  if (discards && !is_tight) discard(r->running);
  let_go(r);
  writing--;
}

static void CL_CALLBACK on_read(cl_event event, cl_int status, void *recording) {
  (void)event;
  conclude(recording, status);
  awaited--;
}

static int64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

// Waiting is in vain if the launch may depend on a user event that this very thread has yet to set, or if it was in
// vain before. With a reference it goes on even so, since recordings would otherwise pile up in memory.
static int may_wait(const Tally *tally) { return !unset_user_events && (queues_all || !tally->outwaited); }

// A program need not flush the other queues that a launch depends on until it blocks itself.
static void flush_queues_of(cl_uint count, const cl_event *events) {
  for (cl_uint i = 0; events && i < count; i++) {
    cl_int status = CL_COMPLETE;
    cl_command_queue queue = NULL;
    GET(status, clGetEventInfo, events[i], CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status == CL_QUEUED) GET(queue, clGetEventInfo, events[i], CL_EVENT_COMMAND_QUEUE);
    if (queue) next->clFlush(queue);
  }
}

// Waits a while for an event, and returns its status.
static cl_int settle(cl_command_queue queue, Tally *tally, cl_event event) {
  enum { LONGEST_PAUSE_US = 1000 };
  const int64_t deadline = now_ns() + LAUNCH_WAIT_MS * 1000000LL;
  cl_int status = CL_QUEUED;
  next->clFlush(queue);
  for (int pause = 10; may_wait(tally); pause = pause < LONGEST_PAUSE_US ? pause + pause / 2 : pause) {
    cl_int code = GET(status, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (code != CL_SUCCESS || status <= CL_COMPLETE) return code != CL_SUCCESS ? code : status;
    if (now_ns() > deadline) {
      tally->outwaited = 1;
      break;
    }
    nanosleep(&(struct timespec){.tv_nsec = 1000 * pause}, NULL);
  }
  return status;
}

// Returns 0 if the inputs have not arrived, and so waiting for the launch would be in vain too.
static int save_inputs(cl_command_queue queue, Recording *r, cl_event read) {
  if (settle(queue, r->tally, read) != CL_COMPLETE) return 0;
  name_uniquely(r->running, r->key, "running");
  store_as(NULL, r->running, input_bytes(r), write_recording, r);
  return 1;
}

// Waiting keeps other queues off the memory, and the recording safe from a crash. Returns 0 if the reads go on.
static int finish(cl_command_queue queue, Recording *r, cl_event last, int waits) {
  cl_int status = !last ? CL_COMPLETE : waits ? settle(queue, r->tally, last) : CL_QUEUED;
  if (status <= CL_COMPLETE) conclude(r, status);
  else if (when_done(last, on_read, r)) next->clFlush(queue);
  return status <= CL_COMPLETE;
}

static void at_exit(void) {
  for (int ms = EXIT_WAIT_MS; getpid() == process && awaited > 0 && (ms > 0 || writing); ms--)
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

// ---- Launches

// Returns NULL if the launch cannot be recorded.
static Recording *describe(cl_command_queue queue, cl_kernel handle, const Object *kernel, uint64_t number, int due,
                           cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local) {
  Recording *r = calloc(1, sizeof *r + kernel->argument_count * sizeof(Memory));
  if (!r) return NULL;
  r->tally = kernel->tally, r->key = kernel->key, r->due = due;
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
  if (!refusal) refusal = lacks_room(due ? r->tally : NULL, input_bytes(r));
  if (!refusal) return r;
  if (due) refuse(r->tally, refusal);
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
  uint64_t order = queues_all && tally->wanted ? await_queue() : 0;
  int due = queues_all ? order > 0 : tally->wanted && (chosen_launch ? number == chosen_launch : !(in_class & (in_class - 1)));
  int64_t began = now_ns();
  int is_early = number <= FIRST_LAUNCHES, has_time = precaution_ns < PRECAUTION_ADVANCE_NS + (began - started_ns) / PRECAUTION_SHARE;
  int precaution = !due && tally->wanted && !chosen_launch && may_wait(tally) && (is_early || has_time);
  Recording *r = due || precaution ? describe(queue, handle, kernel, number, due, dimensions, offset, global, local) : NULL;
  Chain chain = {waits, wait_for, NULL};
  int whole = r && read_all(queue, r, 0, &chain);
  if (whole) flush_queues_of(waits, wait_for);
  int saved = whole && save_inputs(queue, r, chain.own);

  cl_event ran = NULL;
  Pending *pending = note_launch(tally, size_class, number);
  cl_int code = next->clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local, chain.count, chain.events, &ran);
  follow_launch(pending, code == CL_SUCCESS ? ran : NULL);
  if (code != CL_SUCCESS) {
    tally->launches--;
    tally->classes[size_class].launches--;
  } else if (whole) {
    next->clRetainEvent(ran);
    extend(&chain, ran);
    r->order = order, r->size_class = size_class, r->launched = due && read_all(queue, r, 1, &chain);
  }
  int is_reading = r && r->launched;
  if (r && finish(queue, r, chain.own, saved)) is_reading = 0;
  if (precaution && !is_early) precaution_ns += now_ns() - began;
  // What the program lets follow the launch, on another queue, must not change the outputs before they have been read.
  if (code == CL_SUCCESS && event) next->clRetainEvent(*event = is_reading ? chain.own : ran);
  if (code == CL_SUCCESS) next->clReleaseEvent(ran);
  if (chain.own) next->clReleaseEvent(chain.own);
  return code;
}

static cl_int launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint waits, const cl_event *wait_for, cl_event *event) {
  const size_t one = 1;
  return launch(queue, kernel, 1, NULL, &one, &one, waits, wait_for, event);
}

void hook_launches(Api *table) {
  const char *number = getenv("SUITE_CAPTURE_LAUNCH");
  chosen_launch = number ? strtoull(number, NULL, 10) : 0;
  started_ns = now_ns();
  queues_all = open_queue();
  process = getpid();
  atexit(at_exit);
  table->clEnqueueNDRangeKernel = launch;
  table->clEnqueueTask = launch_task;
}
