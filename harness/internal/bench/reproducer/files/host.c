// Builds the program, and runs case.c's launches several times. Each execution starts from poisoned outputs and
// is checked. Usage: host [DEVICE [EXECUTIONS]]
#include "host.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_DEVICES = 64, MOST_QUEUES = 256, MOST_KERNELS = 1024, MOST_SAMPLERS = 32, WRONG_SHOWN = 5, GUARD_BYTE = 0xFD };
enum { COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES = 0x12AA };

// Kernels see body. In a buffer it lies between two guard zones of whole.
struct memory {
    cl_mem whole, body;
};

struct state {
    struct memory own, present;
    unsigned char *input, *expected, *got;
    double *tolerance, *ranges;
    size_t ranges_size;
    // The pageable or shared virtual memory that stands in for whole during an execution.
    unsigned char *placed;
};

static cl_device_id device;
static cl_context context;
static cl_program program;
static cl_command_queue queues[MOST_QUEUES];
// Each queue's first and latest command of an execution.
static cl_event first_events[MOST_QUEUES], last_events[MOST_QUEUES];
static struct state *states;
static int buffer_count;
static size_t guard;
static cl_int status;

void fail(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    puts("\nFAIL");
    exit(1);
}

static void check(cl_int code, const char *call, int line)
{
    if (code != CL_SUCCESS)
        fail("host.c:%d: %.*s gave the error %d", line, (int)strcspn(call, "("), call, code);
}

#define CHECK(call) check(call, #call, __LINE__)
#define MAKE(object, call) (object = call, check(status, #call, __LINE__))

static void *allocate(size_t size)
{
    void *memory = calloc(size + 1, 1);
    if (!memory)
        fail("the host is out of memory");
    return memory;
}

// If *size is not 0, the file must have that many bytes.
static void *load(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END))
        fail("cannot read %s", path);
    const size_t length = ftell(file);
    if (*size && length != *size)
        fail("%s has %zu bytes, and should have %zu", path, length, *size);
    void *data = allocate(*size = length);
    rewind(file);
    if (fread(data, 1, length, file) != length)
        fail("cannot read %s", path);
    fclose(file);
    return data;
}

// ---- The device and the program

// Takes the device that is wanted, else one like that of the export, else a GPU, else the first.
static void open_device(const char *wanted)
{
    cl_platform_id platforms[MOST_DEVICES];
    cl_device_id devices[MOST_DEVICES];
    cl_uint platform_count = 0, count = 0;
    clGetPlatformIDs(MOST_DEVICES, platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count && p < MOST_DEVICES && count < MOST_DEVICES; p++) {
        cl_uint more = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES - count, devices + count, &more);
        count = count + more < MOST_DEVICES ? count + more : MOST_DEVICES;
    }
    char name[1024], version[1024], *end;
    const unsigned long index = strtoul(wanted, &end, 10);
    int best = 0;
    for (cl_uint d = 0; d < count; d++) {
        cl_device_type type;
        CHECK(clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL));
        CHECK(clGetDeviceInfo(devices[d], CL_DEVICE_TYPE, sizeof type, &type, NULL));
        int score = strstr(name, device_name) ? 3 : type & CL_DEVICE_TYPE_GPU ? 2 : 1;
        if (*wanted)
            score = *end || index >= MOST_DEVICES ? strstr(name, wanted) != NULL : index == d;
        if (score > best)
            best = score, device = devices[d];
    }
    if (!device)
        fail("of the %u OpenCL devices, none matches \"%s\"", count, wanted);
    cl_uint alignment;
    CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    CHECK(clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version, version, NULL));
    CHECK(clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof alignment, &alignment, NULL));
    // Oclgrind checks bounds itself, and would take the contents of a sub-buffer for uninitialised.
    if (!strstr(version, "Oclgrind"))
        guard = alignment / 8 > 4096 ? alignment / 8 : 4096;
    printf("%s on %s, driver %s\n", title, name, version);
    MAKE(context, clCreateContext(NULL, 1, &device, NULL, NULL, &status));
}

static void compile(const char *options)
{
    const cl_int code = clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (code != CL_SUCCESS) {
        size_t size = 0;
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
        char *log = allocate(size);
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        fail("%s\nclBuildProgram gave the error %d", log, code);
    }
}

// NVIDIA's binary is PTX for sm_90. Instructions of sm_90a stand there in comments, whose marks are now blanked out.
static void retarget(void)
{
    size_t size;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    char *ptx = allocate(size + 1);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof ptx, &ptx, NULL));
    char *target = strstr(ptx, ".target sm_90");
    if (!target)
        fail("the kernels need NVIDIA's runtime and a device of sm_90");
    target += strlen(".target sm_90");
    if (*target != 'a') {
        memmove(target + 1, target, ptx + size++ - target);
        *target = 'a';
    }
    const char *marks[] = {"/*sm_90a ", " sm_90a*/"};
    for (int i = 0; i < 2; i++)
        for (char *mark = ptx; (mark = strstr(mark, marks[i]));)
            memset(mark, ' ', strlen(marks[i]));
    MAKE(program, clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&ptx, NULL, &status));
}

static void build(void)
{
    size_t size = 0, options_size = 0;
    const char *text = load(program_file, &size);
    char *options = load("options.txt", &options_size);
    options[strcspn(options, "\r\n")] = 0;
    if (!strstr(program_file, ".spv"))
        MAKE(program, clCreateProgramWithSource(context, 1, &text, &size, &status));
#ifdef CL_VERSION_2_1
    else
        MAKE(program, clCreateProgramWithIL(context, text, size, &status));
#endif
    compile(options);
    if (needs_sm_90a) {
        retarget();
        compile(options);
    }
}

static cl_command_queue queue_of(int number)
{
    if (number >= MOST_QUEUES)
        fail("there are more than %d queues", MOST_QUEUES);
    if (queues[number])
        return queues[number];
    cl_command_queue_properties properties = submission == OUT_OF_ORDER && number ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
    if (submission == COMMAND_BUFFER)
        CHECK(clGetDeviceInfo(device, COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    if (submission == PROFILED)
        queues[number] = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
    if (!queues[number])
        MAKE(queues[number], clCreateCommandQueue(context, device, properties, &status));
    return queues[number];
}

// Queue 0 fills and checks the buffers. Commands without profiling get other queues, so only the wait orders them.
static cl_command_queue step_queue(int number) { return queue_of(number + (submission != PROFILED)); }

static void finish(void)
{
    for (int q = 0; q < MOST_QUEUES; q++)
        if (queues[q])
            CHECK(clFinish(queues[q]));
}

static cl_kernel kernel_of(const char *name)
{
    static const char *names[MOST_KERNELS];
    static cl_kernel kernels[MOST_KERNELS];
    int k = 0;
    while (k < MOST_KERNELS - 1 && names[k] && strcmp(names[k], name))
        k++;
    if (!names[k] || strcmp(names[k], name)) {
        names[k] = name;
        if (!(kernels[k] = clCreateKernel(program, name, &status)))
            fail("clCreateKernel gave the error %d for %s", status, name);
    }
    return kernels[k];
}

static cl_sampler *sampler_of(const cl_uint *modes)
{
    // The addressing modes have consecutive codes, and so have the filters.
    static cl_sampler samplers[MOST_SAMPLERS];
    cl_sampler *sampler = &samplers[(modes[1] - CL_ADDRESS_NONE) * 4 + (modes[2] - CL_FILTER_NEAREST) * 2 + modes[0]];
    if (!*sampler)
        MAKE(*sampler, clCreateSampler(context, modes[0], modes[1], modes[2], &status));
    return sampler;
}

// ---- Memory

static size_t size_of(int b) { return buffers[b].count * buffers[b].element_size; }

static void copy_bytes(int b, void *host, int to_device)
{
    const size_t origin[3] = {0}, *region = buffers[b].image;
    const cl_mem body = states[b].present.body;
    if (region[0] && to_device)
        CHECK(clEnqueueWriteImage(queue_of(0), body, CL_TRUE, origin, region, 0, 0, host, 0, NULL, NULL));
    else if (region[0])
        CHECK(clEnqueueReadImage(queue_of(0), body, CL_TRUE, origin, region, 0, 0, host, 0, NULL, NULL));
    else if (to_device)
        CHECK(clEnqueueWriteBuffer(queue_of(0), body, CL_TRUE, 0, size_of(b), host, 0, NULL, NULL));
    else
        CHECK(clEnqueueReadBuffer(queue_of(0), body, CL_TRUE, 0, size_of(b), host, 0, NULL, NULL));
}

static void load_data(int b)
{
    const struct buffer *buffer = &buffers[b];
    struct state *s = &states[b];
    free(s->input), free(s->expected), free(s->tolerance), free(s->ranges);
    size_t size = size_of(b), components = 0;
    while (buffer->components[components].kind)
        components++;
    size_t tolerance_size = sizeof(double) * buffer->count * components;
    s->ranges_size = 0;
    s->input = buffer->input ? load(buffer->input, &size) : NULL;
    s->expected = buffer->expected ? load(buffer->expected, &size) : NULL;
    s->tolerance = buffer->tolerance ? load(buffer->tolerance, &tolerance_size) : NULL;
    s->ranges = buffer->ranges ? load(buffer->ranges, &s->ranges_size) : NULL;
}

static void create_buffer(int b)
{
    const struct buffer *buffer = &buffers[b];
    struct state *s = &states[b];
    const size_t size = size_of(b);
    s->got = allocate(size + 2 * guard);
    if (buffer->image[0]) {
        cl_image_desc shape = {.image_type = buffer->image_type,
                               .image_width = buffer->image[0], .image_height = buffer->image[1], .image_depth = buffer->image[2]};
        if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
            MAKE(shape.buffer, clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &status));
        MAKE(s->own.body, clCreateImage(context, buffer->written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY, &buffer->format, &shape, NULL, &status));
    } else {
        const cl_mem_flags flags = CL_MEM_COPY_HOST_PTR | (buffer->place == PAGE_LOCKED ? CL_MEM_ALLOC_HOST_PTR : 0);
        MAKE(s->own.whole, clCreateBuffer(context, flags, size + 2 * guard, memset(s->got, GUARD_BYTE, size + 2 * guard), &status));
        s->own.body = s->own.whole;
        if (guard)
            MAKE(s->own.body, clCreateSubBuffer(s->own.whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){guard, size}, &status));
    }
}

static cl_mem *sub_buffer_of(int b, const cl_buffer_region *part)
{
    static struct made { struct made *next; struct memory memory; cl_buffer_region region; } *all;
    const cl_mem whole = states[b].present.whole;
    const cl_buffer_region region = {guard + part->origin, part->size};
    for (struct made *m = all; m; m = m->next)
        if (m->memory.whole == whole && m->region.origin == region.origin && m->region.size == region.size)
            return &m->memory.body;
    struct made *m = allocate(sizeof *m);
    *m = (struct made){all, {whole, NULL}, region};
    MAKE(m->memory.body, clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
    all = m;
    return &m->memory.body;
}

static void reset(int execution)
{
    static const unsigned char poisons[] = {0xFF, 0x7F, 0x00, 0xFE, 0x80, 0x01};
    for (int b = 0; b < buffer_count; b++) {
        struct state *s = &states[b];
        s->present = s->own;
        if (buffers[b].written || execution == 0)
            copy_bytes(b, s->input ? s->input : memset(s->got, poisons[execution % sizeof poisons], size_of(b)), 1);
    }
    finish();
}

// ---- Pageable and shared virtual memory

#ifndef CL_VERSION_2_0
#define clSVMAlloc(...) NULL
#define clEnqueueSVMMap(...) CL_INVALID_OPERATION
#define clEnqueueSVMUnmap(...) CL_INVALID_OPERATION
#define clSetKernelArgSVMPointer(...) CL_INVALID_OPERATION
#endif

static void *allocate_svm(size_t size, int fine_grained)
{
    enum { SVM_CAPABILITIES = 0x1053, MEM_SVM_FINE_GRAIN_BUFFER = 1 << 10 };
    cl_bitfield capabilities = 0;
    clGetDeviceInfo(device, SVM_CAPABILITIES, sizeof capabilities, &capabilities, NULL);
    if (!(capabilities >> fine_grained & 1))
        fail("the device lacks this kind of shared virtual memory");
    void *memory = clSVMAlloc(context, CL_MEM_READ_WRITE | (fine_grained ? MEM_SVM_FINE_GRAIN_BUFFER : 0), size, 0);
    if (!memory)
        fail("clSVMAlloc failed");
    return memory;
}

// The host copies to or from a part of b's placed memory.
static void copy_placed(cl_command_queue q, int b, size_t offset, size_t bytes, void *host, int to_host)
{
    void *part = states[b].placed + offset;
    if (buffers[b].place == COARSE_SVM)
        CHECK(clEnqueueSVMMap(q, CL_TRUE, to_host ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION, part, bytes, 0, NULL, NULL));
    memcpy(to_host ? host : part, to_host ? part : host, bytes);
    if (buffers[b].place == COARSE_SVM)
        CHECK(clEnqueueSVMUnmap(q, part, 0, NULL, NULL));
}

// Moves the buffers to their places, or back.
static void move_buffers(int back)
{
    for (int b = 0; b < buffer_count; b++) {
        struct state *s = &states[b];
        const size_t size = size_of(b) + 2 * guard;
        if (buffers[b].place < PAGEABLE)
            continue;
        if (!s->placed)
            s->placed = buffers[b].place == PAGEABLE ? allocate(size) : allocate_svm(size, buffers[b].place == FINE_SVM);
        if (!back)
            CHECK(clEnqueueReadBuffer(queue_of(0), s->own.whole, CL_TRUE, 0, size, s->got, 0, NULL, NULL));
        copy_placed(queue_of(0), b, 0, size, s->got, back);
        if (back)
            CHECK(clEnqueueWriteBuffer(queue_of(0), s->own.whole, CL_TRUE, 0, size, s->got, 0, NULL, NULL));
    }
    finish();
}

// ---- The command buffer

// cl_khr_command_buffer is declared here, since some headers hide it. These calls are the same in all its revisions.
static void *(CL_API_CALL *clCreateCommandBufferKHR_)(cl_uint, const cl_command_queue *, const void *, cl_int *);
static cl_int (CL_API_CALL *clCommandNDRangeKernelKHR_)(void *, cl_command_queue, const void *, cl_kernel, cl_uint, const size_t *,
                                                        const size_t *, const size_t *, cl_uint, const cl_uint *, cl_uint *, void *);
static cl_int (CL_API_CALL *clFinalizeCommandBufferKHR_)(void *);
static cl_int (CL_API_CALL *clEnqueueCommandBufferKHR_)(cl_uint, cl_command_queue *, void *, cl_uint, const cl_event *, cl_event *);
static void *recording;

static void *extension_function(const char *name)
{
    cl_platform_id platform;
    CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    void *function = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!function)
        fail("the platform lacks %s", name);
    return function;
}

// The first call records case.c's launches.
static void replay(void)
{
    if (!recording) {
        clCreateCommandBufferKHR_ = extension_function("clCreateCommandBufferKHR");
        clCommandNDRangeKernelKHR_ = extension_function("clCommandNDRangeKernelKHR");
        clFinalizeCommandBufferKHR_ = extension_function("clFinalizeCommandBufferKHR");
        clEnqueueCommandBufferKHR_ = extension_function("clEnqueueCommandBufferKHR");
        MAKE(recording, clCreateCommandBufferKHR_(1, &(cl_command_queue){step_queue(0)}, NULL, &status));
        execute();
        CHECK(clFinalizeCommandBufferKHR_(recording));
    }
    CHECK(clEnqueueCommandBufferKHR_(0, NULL, recording, 0, NULL, NULL));
}

// ---- What case.c calls

static cl_event *next_event(int queue)
{
    if (submission != PROFILED)
        return NULL;
    if (!first_events[queue])
        return &first_events[queue];
    if (last_events[queue])
        clReleaseEvent(last_events[queue]);
    return &last_events[queue];
}

static cl_uint position_of(cl_kernel kernel, const char *kernel_name, const char *parameter)
{
    char name[1024];
    for (cl_uint i = 0; clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, sizeof name, name, NULL) == CL_SUCCESS; i++)
        if (!strcmp(name, parameter))
            return i;
    fail("the runtime tells of no parameter %s of %s", parameter, kernel_name);
}

void launch(int queue, const char *name, cl_uint dimensions, const size_t *global, const size_t *local, const size_t *offset, const struct arg *args)
{
    for (cl_uint axis = 0; axis < dimensions; axis++)
        if (!global[axis])
            return;
    const cl_kernel kernel = kernel_of(name);
    for (cl_uint i = 0; args->kind != IS_END; i++, args++) {
        if (args->kind == IS_NAME)
            i = position_of(kernel, name, (args++)->value);
        if (args->kind == IS_BUFFER && states[args->size].placed)
            status = clSetKernelArgSVMPointer(kernel, i, states[args->size].placed + guard);
        else if (args->kind == IS_BUFFER)
            status = clSetKernelArg(kernel, i, sizeof(cl_mem), &states[args->size].present.body);
        else if (args->kind == IS_SUB_BUFFER)
            status = clSetKernelArg(kernel, i, sizeof(cl_mem), sub_buffer_of(args->size, args->value));
        else if (args->kind == IS_SAMPLER)
            status = clSetKernelArg(kernel, i, sizeof(cl_sampler), sampler_of(args->value));
        else
            status = clSetKernelArg(kernel, i, args->size, args->value);
        if (status != CL_SUCCESS)
            fail("clSetKernelArg gave the error %d for argument %u of %s", status, i + 1, name);
    }
    const cl_command_queue q = step_queue(queue);
    if (recording)
        CHECK(clCommandNDRangeKernelKHR_(recording, NULL, NULL, kernel, dimensions, offset, global, local, 0, NULL, NULL, NULL));
    else if ((status = clEnqueueNDRangeKernel(q, kernel, dimensions, offset, global, local, 0, NULL, next_event(queue))) != CL_SUCCESS)
        fail("clEnqueueNDRangeKernel gave the error %d for %s", status, name);
}

static int on_host(int b) { return buffers[b].place == PAGE_LOCKED || buffers[b].place == PAGEABLE; }

void transfer(int queue, int to, int from, size_t offset, size_t bytes)
{
    const int down = on_host(to);
    const cl_command_queue q = step_queue(queue);
    const struct state *host = &states[down ? to : from], *other = &states[down ? from : to];
    void *part;
    if (host->placed)
        part = host->placed + guard + offset;
    else
        MAKE(part, clEnqueueMapBuffer(q, host->present.body, CL_TRUE, down ? CL_MAP_WRITE : CL_MAP_READ, offset, bytes, 0, NULL, NULL, &status));
    if (down)
        CHECK(clEnqueueReadBuffer(q, other->present.body, CL_TRUE, offset, bytes, part, 0, NULL, next_event(queue)));
    else
        CHECK(clEnqueueWriteBuffer(q, other->present.body, CL_TRUE, offset, bytes, part, 0, NULL, next_event(queue)));
    if (!host->placed)
        CHECK(clEnqueueUnmapMemObject(q, host->present.body, part, 0, NULL, NULL));
}

void transfer_mapped(int queue, int to, int from, size_t offset, size_t bytes)
{
    const int down = on_host(to), other = down ? from : to;
    const cl_command_queue q = step_queue(queue);
    const cl_mem body = states[other].present.body;
    void *host = states[down ? to : from].placed + guard + offset, *mapped;
    if (states[other].placed) {
        copy_placed(q, other, guard + offset, bytes, host, down);
        return;
    }
    MAKE(mapped, clEnqueueMapBuffer(q, body, CL_TRUE, down ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION, offset, bytes, 0, NULL, NULL, &status));
    memcpy(down ? host : mapped, down ? mapped : host, bytes);
    CHECK(clEnqueueUnmapMemObject(q, body, mapped, 0, NULL, NULL));
}

void flush_queue(int queue) { CHECK(clFlush(step_queue(queue))); }

void finish_queue(int queue) { CHECK(clFinish(step_queue(queue))); }

void clear(int queue, int b)
{
    CHECK(clEnqueueFillBuffer(step_queue(queue), states[b].present.body, "", 1, 0, size_of(b), 0, NULL, NULL));
}

void swap(int a, int b)
{
    const struct memory was = states[a].present;
    states[a].present = states[b].present;
    states[b].present = was;
}

// This assumes a little-endian host, as the data files do.
static cl_ulong bits_of(const struct component *c, const unsigned char *element)
{
    cl_ulong bits = 0;
    memcpy(&bits, element + c->offset, c->size);
    const cl_ulong sign = (cl_ulong)(c->kind == 'i') << (8 * c->size - 1);
    return (bits ^ sign) - sign;
}

static double value_of(const struct component *c, const unsigned char *element)
{
    const union { cl_ulong bits; float single; double wide; } as = {bits_of(c, element)};
    if (c->kind != 'f')
        return c->kind == 'i' ? (double)(cl_long)as.bits : (double)as.bits;
    if (c->size > 2)
        return c->size == 4 ? as.single : as.wide;
    const int exponent = as.bits >> 10 & 31, fraction = as.bits & 1023;
    const double half = exponent == 31 ? (fraction ? NAN : INFINITY) : exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return as.bits >> 15 ? -half : half;
}

double element(int b, double index)
{
    const size_t size = buffers[b].element_size, at = index < 0 ? buffers[b].count + index : index;
    finish();
    CHECK(clEnqueueReadBuffer(queue_of(0), states[b].present.body, CL_TRUE, at * size, size, states[b].got, 0, NULL, NULL));
    return value_of(buffers[b].components, states[b].got);
}

// ---- Checks

static void print_value(const struct component *c, const unsigned char *element)
{
    if (c->kind == 'f')
        printf("%.*g", c->size == 8 ? 17 : 9, value_of(c, element));
    else if (c->kind == 'i')
        printf("%lld", (long long)bits_of(c, element));
    else
        printf("%llu", (unsigned long long)bits_of(c, element));
}

// -0 lies below +0.
static int in_order(double a, double b) { return a < b || (a == b && (signbit(a) || !signbit(b))); }

// A NaN is right where the range is NaN, or has no limits.
static int in_range(double x, double low, double high)
{
    return isnan(x) ? isnan(low) || (low == -INFINITY && high == INFINITY) : in_order(low, x) && in_order(x, high);
}

// Returns the ranges of the next component, which begin with their number. *at is the place in the file.
static const double *next_ranges(int b, size_t *at)
{
    const size_t left = states[b].ranges_size / sizeof(double) - *at;
    const double *ranges = states[b].ranges + *at;
    if (!left || !(ranges[0] >= 1 && 2 * ranges[0] < left))
        fail("%s is cut short or damaged", buffers[b].ranges);
    *at += 1 + 2 * (size_t)ranges[0];
    return ranges;
}

static int in_any_range(double x, const double *ranges)
{
    for (size_t i = 0; i < ranges[0]; i++)
        if (in_range(x, ranges[1 + 2 * i], ranges[2 + 2 * i]))
            return 1;
    return 0;
}

static size_t count_wrong_values(int b)
{
    size_t ranges_read = 0;
    const struct buffer *buffer = &buffers[b];
    const struct state *s = &states[b];
    size_t wrong = 0, n = 0;
    for (size_t i = 0; i < buffer->count; i++) {
        const unsigned char *got = s->got + i * buffer->element_size, *want = s->expected + i * buffer->element_size;
        for (const struct component *c = buffer->components; c->kind; c++, n++) {
            const double g = value_of(c, got), w = value_of(c, want), allowed = s->tolerance ? s->tolerance[n] : 0;
            const int near = (c->kind == 'f' || allowed > 0) && isfinite(g) && fabs(g - w) <= allowed;
            const double *ranges = s->ranges ? next_ranges(b, &ranges_read) : NULL;
            const int same = bits_of(c, got) == bits_of(c, want) || (isnan(g) && isnan(w));
            if ((ranges ? in_any_range(g, ranges) : near || same) || wrong++ >= WRONG_SHOWN)
                continue;
            printf("%s[%zu]%s: got ", buffer->name, i, c->path);
            print_value(c, got);
            printf(", want ");
            print_value(c, want);
            if (allowed > 0)
                printf(" +- %.3g", allowed);
            if (ranges && ranges[1] < ranges[2])
                printf(", or from %.17g to %.17g", ranges[1], ranges[2]);
            puts("");
        }
    }
    if (wrong)
        printf("%s: %zu of %zu wrong\n", buffer->name, wrong, n);
    return wrong;
}

static int is_right(int b)
{
    const struct state *s = &states[b];
    int right = 1;
    for (int after = 0; after < 2 && s->own.whole && guard; after++) {
        CHECK(clEnqueueReadBuffer(queue_of(0), s->own.whole, CL_TRUE, after * (guard + size_of(b)), guard, s->got, 0, NULL, NULL));
        if (s->got[0] != GUARD_BYTE || memcmp(s->got, s->got + 1, guard - 1))
            right = 0, printf("%s: a kernel wrote %s\n", buffers[b].name, after ? "past the end" : "before the start");
    }
    if (!s->expected && buffers[b].written)
        return right;
    copy_bytes(b, s->got, 0);
    if (s->expected)
        return !count_wrong_values(b) && right;
    if (s->input && memcmp(s->got, s->input, size_of(b)))
        right = 0, printf("%s: a kernel changed this read-only input\n", buffers[b].name);
    return right;
}

// ---- Times

static double host_seconds(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

// From the start of the first command to the end of the last, or 0 if the runtime does not tell.
static double device_seconds(void)
{
    cl_ulong earliest = (cl_ulong)-1, latest = 0;
    for (int q = 0; q < MOST_QUEUES; q++) {
        if (!first_events[q])
            continue;
        cl_ulong start = 0, end = 0;
        clGetEventProfilingInfo(first_events[q], CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
        clGetEventProfilingInfo(last_events[q] ? last_events[q] : first_events[q], CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
        earliest = start < earliest ? start : earliest;
        latest = end > latest ? end : latest;
        clReleaseEvent(first_events[q]);
        if (last_events[q])
            clReleaseEvent(last_events[q]);
        first_events[q] = last_events[q] = NULL;
    }
    return latest > earliest ? 1e-9 * (latest - earliest) : 0;
}

static int ascending(const void *a, const void *b) { return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b); }

static double median(double *times, int count)
{
    qsort(times, count, sizeof *times, ascending);
    return times[count / 2];
}

// Uploads the input that the buffers' files hold, and runs, checks and times the executions.
static void run_input(const char *which, int executions)
{
    for (int b = 0; b < buffer_count; b++)
        load_data(b);
    double *on_host = allocate(executions * sizeof(double)), *on_device = allocate(executions * sizeof(double));
    for (int execution = 0; execution < executions; execution++) {
        reset(execution);
        move_buffers(0);
        const double began = host_seconds();
        if (submission == COMMAND_BUFFER)
            replay();
        else
            execute();
        finish();
        on_host[execution] = host_seconds() - began;
        on_device[execution] = device_seconds();
        move_buffers(1);
        int right = 1;
        for (int b = 0; b < buffer_count; b++)
            right &= is_right(b);
        if (!right)
            fail("execution %d of %d%s is wrong, and took %.4g ms", execution + 1, executions, which, 1e3 * on_host[execution]);
    }
    printf("time%s: ", which);
    if (submission == PROFILED)
        printf("%.4g ms by the device's events and ", 1e3 * median(on_device, executions));
    printf("%.4g ms by the host's clock, the medians of %d executions\n", 1e3 * median(on_host, executions), executions);
}

int main(int argc, char **argv)
{
    // What was printed must survive a crash.
    setvbuf(stdout, NULL, _IONBF, 0);
    const int executions = argc > 2 && atoi(argv[2]) > 0 ? atoi(argv[2]) : 7;
    open_device(argc > 1 ? argv[1] : "");
    build();
    while (buffers[buffer_count].name)
        buffer_count++;
    states = allocate(buffer_count * sizeof *states);
    for (int b = 0; b < buffer_count; b++)
        create_buffer(b);
    run_input("", executions);
    if (second_input[0].name) {
        memcpy(buffers, second_input, buffer_count * sizeof *buffers);
        run_input(" on the second input", executions);
    }
    puts("PASS");
    return 0;
}
