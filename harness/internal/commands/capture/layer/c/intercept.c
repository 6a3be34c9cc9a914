// Puts the hooks between the program and its OpenCL library, be that any vendor's loader or a runtime with no ICD.
// The layer is preloaded. A program that is linked to OpenCL so binds to the wrappers that are exported here, and
// one that opens OpenCL at run time gets wrappers from dlsym. OPENCL_LAYERS would need the loader's help.
#include "layer.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#define EXPORTED __attribute__((visibility("default")))

enum { MOST_LIBRARIES = 4 };

const Api *_Atomic next;

static Api hooks, libraries[MOST_LIBRARIES];

// ---- The program's libraries

typedef void *Lookup(void *handle, const char *name);

// A sanitizer calls dlsym before the C library is ready, so this calls nothing but dlvsym.
static Lookup *real_dlsym(void) {
  static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.27", "GLIBC_2.0"};
  static Lookup *_Atomic found;
  for (size_t i = 0; !found && i < sizeof versions / sizeof *versions; i++) found = (Lookup *)dlvsym(RTLD_NEXT, "dlsym", versions[i]);
  return found;
}

static int is_ours(void *address) {
  Dl_info its, ours;
  return dladdr(address, &its) && dladdr(&hooks, &ours) && its.dli_fbase == ours.dli_fbase;
}

static void *look_up(void *handle, const char *name) {
  void *address = real_dlsym()(handle, name);
  return address && !is_ours(address) ? address : NULL;
}

#define LOOK_UP(name) api.name = (__typeof__(api.name))look_up(handle, #name);
#define LOOK_UP_WRAPPED(with, result, name, parameters, arguments) LOOK_UP(name)

// Returns the functions that a handle of dlopen leads to, or NULL if those are not OpenCL 1.1 or later.
static const Api *library_of(void *handle) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  Api api;
  Dl_info file;
  WRAPPED(LOOK_UP_WRAPPED, )
  ONLY_CALLED(LOOK_UP)
  if (!api.clSetEventCallback || !dladdr((void *)api.clEnqueueNDRangeKernel, &file)) return NULL;
  // The addresses must outlast the program's dlclose.
  dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  pthread_mutex_lock(&lock);
  Api *slot = libraries;
  while (slot < libraries + MOST_LIBRARIES && slot->clEnqueueNDRangeKernel && slot->clEnqueueNDRangeKernel != api.clEnqueueNDRangeKernel) slot++;
  if (slot == libraries + MOST_LIBRARIES) slot = NULL;
  else if (!slot->clEnqueueNDRangeKernel) *slot = api;
  pthread_mutex_unlock(&lock);
  return slot;
}

static int list_file(struct dl_phdr_info *info, size_t size, void *to) {
  (void)size;
  if (info->dlpi_name[0]) fwrite(info->dlpi_name, 1, strlen(info->dlpi_name) + 1, to);
  return 0;
}

// Returns the OpenCL library of the first module that has one. Python's modules and other plug-ins keep their
// libraries out of the global scope.
static const Api *library_of_a_module(void) {
  Blob files = {0};
  FILE *to = open_memstream(&files.bytes, &files.size);
  if (!to) return NULL;
  dl_iterate_phdr(list_file, to);
  fclose(to);
  const Api *library = NULL;
  for (const char *file = files.bytes; !library && file < files.bytes + files.size; file += strlen(file) + 1) {
    void *module = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    if (module && look_up(module, "clEnqueueNDRangeKernel")) library = library_of(module);
    if (module) dlclose(module);
  }
  free(files.bytes);
  return library;
}

// Returns the library to which the dynamic linker would have bound the exported functions.
static const Api *linked_library(void) {
  static const Api *_Atomic linked;
  if (!linked) {
    const Api *global = library_of(RTLD_NEXT);
    linked = global ? global : library_of_a_module();
    dlerror();
  }
  return linked;
}

// ---- Wrappers

static int recording;

static void start(void) {
  if (!(recording = open_spool())) return;
  note_runtime();
  // This one is wrapped only so that the layer starts before the loader does.
  hooks.clGetPlatformIDs = next->clGetPlatformIDs;
  hook_objects(&hooks);
  hook_binaries(&hooks);
  hook_command_buffers(&hooks);
  hook_programs(&hooks);
  hook_launches(&hooks);
}

// Only the library that is called first is recorded. Another may be the one to which the first forwards its calls,
// and need not understand the first's handles.
static const Api *route(const Api *library) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  const Api *first = NULL;
  if (!next) atomic_compare_exchange_strong(&next, &first, library);
  pthread_once(&once, start);
  return recording && library == next ? &hooks : library;
}

#define EXPORT(with, result, name, parameters, arguments) \
  EXPORTED result name parameters { return route(linked_library())->name arguments; }
WRAPPED(EXPORT, )

#define WRAP(slot, result, name, parameters, arguments) \
  static result name##_##slot parameters { return route(&libraries[slot])->name arguments; }
WRAPPED(WRAP, 0)
WRAPPED(WRAP, 1)
WRAPPED(WRAP, 2)
WRAPPED(WRAP, 3)

typedef struct {
  const char *name;
  size_t offset;
  void *of_library[MOST_LIBRARIES];
} Wrappers;

#define ROW(with, result, name, parameters, arguments) {#name, offsetof(Api, name), {name##_0, name##_1, name##_2, name##_3}},
static const Wrappers wrappers[] = {WRAPPED(ROW, )};

static const Wrappers *wrappers_of(const char *name) {
  if (name[0] != 'c' || name[1] != 'l') return NULL;
  for (size_t i = 0; i < sizeof wrappers / sizeof *wrappers; i++)
    if (!strcmp(wrappers[i].name, name)) return &wrappers[i];
  return NULL;
}

// A program that probes for a function must not find the export where its library has none.
__attribute__((noinline)) static void *wrapper(void *handle, const Wrappers *function) {
  void *address = real_dlsym()(handle, function->name);
  if (!address) return NULL;
  int exported = is_ours(address);
  const Api *library = exported ? linked_library() : library_of(handle);
  dlerror();
  if (library && *(void *const *)((const char *)library + function->offset)) return function->of_library[library - libraries];
  return exported ? look_up(RTLD_NEXT, function->name) : address;
}

// The real dlsym takes the scope of RTLD_NEXT and RTLD_DEFAULT from its return address, so the last line must
// compile to a jump. The package layer passes the flags for that.
EXPORTED void *dlsym(void *restrict handle, const char *restrict name) {
  const Wrappers *function = handle == RTLD_NEXT ? NULL : wrappers_of(name);
  if (function) return wrapper(handle, function);
  return real_dlsym()(handle, name);
}
