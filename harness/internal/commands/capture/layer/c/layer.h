// A preloaded library that counts and times every OpenCL launch, and records some of them in the folder
// SUITE_CAPTURE_SPOOL. The package spool describes the files and reads them.
//
// Whatever fails here costs a recording, and never the program's own call.
#define _GNU_SOURCE
#include "api.h"

#include <limits.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  size_t size;
  char *bytes;
} Blob;

enum { SIZE_CLASSES = 64, FILE_NAME_SIZE = 64 };

// The launches of 2^i up to 2^(i+1) work-items, and how many buffers the recorded one changed.
typedef struct {
  _Atomic uint64_t launches, finished, ns, changed;
} SizeClass;

// A kernel's counters, in a file that all processes map, so that a crash loses none.
typedef struct {
  _Atomic uint64_t launches, order, wanted, refused_bytes, in_command_buffers, binary;
  // The number of its launch that is the oldest unfinished one of a process, and whether a wait for it has timed out.
  _Atomic uint64_t oldest, outwaited;
  SizeClass classes[SIZE_CLASSES];
  char refusal[16], name[1024];
} Tally;

typedef struct {
  enum { UNSET, SET, SVM } state;
  Blob value;  // Its bytes are NULL for local memory.
} Argument;

typedef enum { GONE, MEMORY, GRAPHICS, PIPE, SAMPLER, PROGRAM, KERNEL, COMMANDS } Kind;

// What is known of a handle. It is cleared when the runtime gives that address out again.
typedef struct {
  const void *handle;
  Kind kind;
  const char *refusal;  // Why a program or a kernel cannot be recorded.
  int specialised;
  uint64_t binary;  // The hash of the binary that a program was made from.
  Blob fields;      // A program's code and options, or the tallies of a command buffer's launches.
  cl_platform_id platform;
  cl_uint argument_count;
  Argument *arguments;
  uint64_t key;
  Tally *_Atomic tally;
} Object;

// The OpenCL library whose calls are recorded.
extern const Api *_Atomic next;
extern atomic_int unset_user_events;

// objects.c
void hook_objects(Api *table);
Object *find(const void *handle);
Object *renew(const void *handle, Kind kind);

// programs.c
void hook_programs(Api *table);

// binaries.c
void hook_binaries(Api *table);

// commandbuffers.c
void hook_command_buffers(Api *table);

// runtime.c
void note_runtime(void);
void put_process(FILE *to);
uint64_t runtime_bytes(void);
void put_runtime(FILE *to, cl_device_id device);

// launches.c
void hook_launches(Api *table);

// progress.c
typedef struct Pending Pending;
extern atomic_int awaited;  // Counts the callbacks that have yet to come.
Pending *note_launch(Tally *tally, int size_class, uint64_t number);
void follow_launch(Pending *launch, cl_event ran);
int when_done(cl_event event, void(CL_CALLBACK *call)(cl_event, cl_int, void *), void *data);

// spool.c
#define HASH_START 0xcbf29ce484222325
typedef void Writer(FILE *to, void *data);
int open_spool(void);
void *map_file(const char *name, size_t size);
uint64_t hash(uint64_t sum, Blob blob);
Tally *tally_of(cl_kernel handle, Object *kernel);
void refuse(Tally *tally, const char *cause);
const char *lacks_room(Tally *tally, uint64_t bytes);
const char *store(Tally *tally, uint64_t key, int size_class, uint64_t bytes, Writer *write, void *data);
const char *store_as(Tally *tally, const char *name, uint64_t bytes, Writer *write, void *data);
void name_uniquely(char name[FILE_NAME_SIZE], uint64_t key, const char *ending);
void discard(const char *name);
int may_write(uint64_t bytes);
int write_whole(const char *path, Writer *write, void *data);
Blob read_to_end(FILE *from);
Blob ask_for_headers(Blob program);
void put(FILE *to, const char *name, const void *bytes, size_t size);
void put_text(FILE *to, const char *name, const char *text);

// queue.c
int open_queue(void);
uint64_t await_queue(void);
const char *put_in_queue(uint64_t order, uint64_t key, uint64_t bytes, Writer *write, void *data);

#define PUT_NUMBERS(to, name, ...) put(to, name, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

// Fills a Blob from a clGet…Info call, and leaves it empty if that fails. A NUL follows its bytes.
#define ASK(blob, call, ...)                                                                                          \
  do {                                                                                                                \
    size_t needed = 0;                                                                                                \
    (blob).bytes = next->call(__VA_ARGS__, 0, NULL, &needed) == CL_SUCCESS && needed ? calloc(needed + 1, 1) : NULL;  \
    (blob).size = (blob).bytes && next->call(__VA_ARGS__, needed, (blob).bytes, NULL) == CL_SUCCESS ? needed : 0;     \
  } while (0)

#define PUT_ANSWER(to, name, call, ...)                    \
  do {                                                     \
    Blob answer;                                           \
    ASK(answer, call, __VA_ARGS__);                        \
    if (answer.size) put_text(to, name, answer.bytes);     \
    free(answer.bytes);                                    \
  } while (0)

#define GET(variable, call, ...) next->call(__VA_ARGS__, sizeof(variable), &(variable), NULL)
