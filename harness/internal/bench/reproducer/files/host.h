// What case.c is written against.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

// One scalar of an element. Its kind is i, u or f, and 0 ends a list.
struct component {
    char kind;
    size_t size, offset;
    const char *path;
};

struct buffer {
    const char *name;
    size_t count, element_size;
    const struct component *components;
    int written;
    // Where the buffer lies during an execution. At other times it is an OpenCL buffer.
    enum { ON_DEVICE, PAGE_LOCKED, PAGEABLE, COARSE_SVM, FINE_SVM } place;
    // An image has its width, height and depth, which are 1 in the dimensions that it lacks.
    size_t image[3];
    cl_mem_object_type image_type;
    cl_image_format format;
    // The files of the initial and the right bytes, and of a double for each component: how far it may be off.
    const char *input, *expected, *tolerance;
    // In place of a tolerance, a file of doubles: for each component, a number of ranges and then the two ends of each.
    const char *ranges;
};

struct arg {
    enum { IS_END, IS_BUFFER, IS_SUB_BUFFER, IS_LOCAL, IS_VALUE, IS_SAMPLER, IS_NAME } kind;
    size_t size;
    const void *value;
};

#define SIZES(...) (const size_t[]){__VA_ARGS__}
#define ARGS(...) (const struct arg[]){__VA_ARGS__}
#define BUFFER(index) {IS_BUFFER, index, NULL}
#define SUB_BUFFER(index, offset, bytes) {IS_SUB_BUFFER, index, &(cl_buffer_region){offset, bytes}}
#define LOCAL(bytes) {IS_LOCAL, bytes, NULL}
#define VALUE(type, value) {IS_VALUE, sizeof(type), &(type){value}}
#define BYTES(...) {IS_VALUE, sizeof(cl_uchar[]){__VA_ARGS__}, (cl_uchar[]){__VA_ARGS__}}
#define SAMPLER(normalized, addressing, filter) {IS_SAMPLER, 0, (cl_uint[]){normalized, addressing, filter}}
// The argument after a NAME goes to the parameter of that name.
#define NAME(name) {IS_NAME, 0, name}
#define END {IS_END, 0, NULL}

extern const char title[], device_name[], program_file[];
extern const bool needs_sm_90a;
// How the commands reach the device. Only PROFILED gives them events.
extern const enum submission { PROFILED, IN_ORDER, OUT_OF_ORDER, COMMAND_BUFFER } submission;
extern struct buffer buffers[];
// The same buffers with other files, if the case failed on its second input. Otherwise the list is empty.
extern const struct buffer second_input[];
void execute(void);

// A launch whose global size has a 0 is left out.
void launch(int queue, const char *kernel, cl_uint dimensions, const size_t *global, const size_t *local, const size_t *offset, const struct arg *args);
// These copy a part between the host and the device: by a read or a write, or by the host itself under a map.
void transfer(int queue, int to, int from, size_t offset, size_t bytes);
void transfer_mapped(int queue, int to, int from, size_t offset, size_t bytes);
void flush_queue(int queue);
void finish_queue(int queue);
void clear(int queue, int buffer);
// The two names exchange their memory, until the execution ends.
void swap(int a, int b);
// Waits for all queues, and reads an element back.
double element(int buffer, double index);
_Noreturn void fail(const char *format, ...);
