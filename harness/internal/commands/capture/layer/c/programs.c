// Records a program's code, options and included files when it is built, since they may be gone by its end.
// While the compiler runs, the spool holds the program, which so survives a crash. It stays if the build fails.
#include "layer.h"

#include <inttypes.h>

// Writes a program's source as the field name, and reports whether it has one.
static int put_source(FILE *to, cl_program program, const char *name) {
  Blob source;
  ASK(source, clGetProgramInfo, program, CL_PROGRAM_SOURCE);
  int present = source.size && source.bytes[0];
  if (present) put_text(to, name, source.bytes);
  free(source.bytes);
  return present;
}

// Returns the program if the runtime will compile source or SPIR-V.
static const Object *note_program(cl_program handle, const char *options, cl_uint headers, const cl_program *texts, const char **names) {
  const Object *before = find(handle);
  if (before && before->kind == PROGRAM && before->binary) return NULL;
  int specialised = before && before->specialised;
  Object *program = renew(handle, PROGRAM);
  FILE *to = program ? open_memstream(&program->fields.bytes, &program->fields.size) : NULL;
  if (!to) return NULL;
  put_text(to, "options", options ? options : "");
  char folder[PATH_MAX];
  if (getcwd(folder, sizeof folder)) put_text(to, "folder", folder);
  for (cl_uint i = 0; texts && names && i < headers && names[i]; i++) {
    put_text(to, "file", names[i]);
    put_source(to, texts[i], "text");
  }
  if (put_source(to, handle, "source")) {
    fflush(to);
    Blob included = ask_for_headers(program->fields);
    if (included.size) fwrite(included.bytes, 1, included.size, to);
    free(included.bytes);
  } else {
    Blob module;
    ASK(module, clGetProgramInfo, handle, CL_PROGRAM_IL);
    put(to, "spirv", module.bytes, module.size);
    program->refusal = !module.size ? "binary" : specialised ? "specialised" : NULL;
    free(module.bytes);
  }
  fclose(to);
  return program->refusal ? NULL : program;
}

// ---- Builds that fail

// A call of the compiler or the linker. The call itself holds it, and so does the program's callback.
typedef struct {
  Blob code;
  cl_device_id device;
  cl_program failed;
  char file[FILE_NAME_SIZE];
  Notify notify;
  void *data;
  atomic_int holders, concluded;
} Build;

static void write_build(FILE *to, void *data) {
  const Build *build = data;
  fwrite(build->code.bytes, 1, build->code.size, to);
  put_runtime(to, build->device);
  if (build->failed) PUT_ANSWER(to, "log", clGetProgramBuildInfo, build->failed, build->device, CL_PROGRAM_BUILD_LOG);
}

// Returns NULL if the build cannot be recorded. code is copied.
static Build *begin_build(Blob code, cl_device_id device, Notify notify, void *data) {
  Build *build = device ? calloc(1, sizeof *build + code.size) : NULL;
  if (!build) return NULL;
  *build = (Build){{code.size, memcpy(build + 1, code.bytes, code.size)}, device, .notify = notify, .data = data, .holders = notify ? 2 : 1};
  name_uniquely(build->file, hash(HASH_START, code), "building");
  store_as(NULL, build->file, code.size + runtime_bytes(), write_build, build);
  return build;
}

static cl_device_id first_device(cl_program program, cl_uint count, const cl_device_id *devices) {
  if (count && devices) return devices[0];
  Blob all;
  ASK(all, clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  cl_device_id device = all.size ? *(cl_device_id *)all.bytes : NULL;
  free(all.bytes);
  return device;
}

static cl_device_id device_that_failed(cl_program program) {
  Blob all = {0};
  if (program) ASK(all, clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  cl_device_id failed = NULL, *devices = (cl_device_id *)all.bytes;
  for (size_t i = 0; !failed && i < all.size / sizeof *devices; i++) {
    cl_build_status status = CL_BUILD_NONE;
    GET(status, clGetProgramBuildInfo, program, devices[i], CL_PROGRAM_BUILD_STATUS);
    if (status == CL_BUILD_ERROR) failed = devices[i];
  }
  free(all.bytes);
  return failed;
}

static int is_failure(cl_int code) {
  return code == CL_BUILD_PROGRAM_FAILURE || code == CL_COMPILE_PROGRAM_FAILURE || code == CL_LINK_PROGRAM_FAILURE ||
         code == CL_INVALID_BUILD_OPTIONS || code == CL_INVALID_COMPILER_OPTIONS;
}

static void conclude(Build *build, cl_program program, cl_int code) {
  enum { LOG_BYTES = 1 << 16 };
  if (atomic_exchange(&build->concluded, 1)) return;
  discard(build->file);
  cl_device_id device = device_that_failed(program);
  if (!device && !is_failure(code)) return;
  build->failed = program, build->device = device ? device : build->device;
  snprintf(build->file, sizeof build->file, "%016" PRIx64 ".failed", hash(HASH_START, build->code));
  store_as(NULL, build->file, build->code.size + runtime_bytes() + LOG_BYTES, write_build, build);
}

static void CL_CALLBACK on_built(cl_program program, void *data) {
  Build *build = data;
  conclude(build, program, CL_SUCCESS);
  build->notify(program, build->data);
  if (--build->holders == 0) free(build);
}

static void end_build(Build *build, cl_program program, cl_int code) {
  if (!build->notify || code != CL_SUCCESS) conclude(build, program, code);
  if (--build->holders == 0) free(build);
}

// The last two arguments of a call that builds.
#define THROUGH(build) (build)->notify ? on_built : NULL, (build)->notify ? (build) : (build)->data

// ---- Hooks

// Without this option a runtime need not tell the names and types of a kernel's parameters.
static char *with_argument_info(const char *options) {
  char *longer;
  return asprintf(&longer, "%s -cl-kernel-arg-info", options ? options : "") < 0 ? NULL : longer;
}

static cl_int build_program(cl_program handle, cl_uint count, const cl_device_id *devices, const char *options, Notify notify, void *data) {
  const Object *program = note_program(handle, options, 0, NULL, NULL);
  Build *build = program ? begin_build(program->fields, first_device(handle, count, devices), notify, data) : NULL;
  if (!build) return next->clBuildProgram(handle, count, devices, options, notify, data);
  char *longer = with_argument_info(options);
  cl_int code = next->clBuildProgram(handle, count, devices, longer ? longer : options, THROUGH(build));
  // The program must hear of its build only once.
  if (code == CL_INVALID_BUILD_OPTIONS && !notify) code = next->clBuildProgram(handle, count, devices, options, NULL, data);
  free(longer);
  end_build(build, handle, code);
  return code;
}

static cl_int compile_program(cl_program handle, cl_uint count, const cl_device_id *devices, const char *options, cl_uint headers,
                              const cl_program *texts, const char **names, Notify notify, void *data) {
  const Object *program = note_program(handle, options, headers, texts, names);
  Build *build = program ? begin_build(program->fields, first_device(handle, count, devices), notify, data) : NULL;
  if (!build) return next->clCompileProgram(handle, count, devices, options, headers, texts, names, notify, data);
  char *longer = with_argument_info(options);
  cl_int code = next->clCompileProgram(handle, count, devices, longer ? longer : options, headers, texts, names, THROUGH(build));
  free(longer);
  end_build(build, handle, code);
  return code;
}

static cl_program link_programs(cl_context context, cl_uint count, const cl_device_id *devices, const char *options, cl_uint parts,
                                const cl_program *inputs, Notify notify, void *data, cl_int *error) {
  Blob code = {0};
  FILE *to = open_memstream(&code.bytes, &code.size);
  int known = to && inputs && parts;
  for (cl_uint i = 0; known && i < parts; i++) {
    const Object *part = find(inputs[i]);
    if ((known = part && part->kind == PROGRAM && !part->refusal)) fwrite(part->fields.bytes, 1, part->fields.size, to);
  }
  if (to) fclose(to);
  Build *build = known ? begin_build(code, first_device(inputs[0], count, devices), notify, data) : NULL;
  cl_int own = CL_SUCCESS, *outcome = error ? error : &own;
  cl_program handle = build ? next->clLinkProgram(context, count, devices, options, parts, inputs, THROUGH(build), outcome)
                            : next->clLinkProgram(context, count, devices, options, parts, inputs, notify, data, outcome);
  if (build) end_build(build, handle, *outcome);
  Object *program = renew(handle, PROGRAM);
  if (program) program->fields = code, program->refusal = known ? NULL : "binary";
  else free(code.bytes);
  return handle;
}

static cl_int specialise(cl_program handle, cl_uint id, size_t size, const void *value) {
  Object *program = renew(handle, PROGRAM);
  if (program) program->specialised = 1, program->refusal = "specialised";
  return next->clSetProgramSpecializationConstant(handle, id, size, value);
}

// A new program may have the address of one that was released.
static cl_program create_with_source(cl_context context, cl_uint count, const char **texts, const size_t *lengths, cl_int *error) {
  cl_program handle = next->clCreateProgramWithSource(context, count, texts, lengths, error);
  renew(handle, GONE);
  return handle;
}

static cl_program create_with_module(cl_context context, const void *module, size_t size, cl_int *error) {
  cl_program handle = next->clCreateProgramWithIL(context, module, size, error);
  renew(handle, GONE);
  return handle;
}

void hook_programs(Api *table) {
  table->clCreateProgramWithSource = create_with_source;
  table->clCreateProgramWithIL = create_with_module;
  table->clBuildProgram = build_program;
  table->clCompileProgram = compile_program;
  table->clLinkProgram = link_programs;
  table->clSetProgramSpecializationConstant = specialise;
}
