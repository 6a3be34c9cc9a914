// Records a program's code, options and included files when it is built. They may be gone by its end.
#include "layer.h"

#include <ctype.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FILES = 1000, LARGEST_FILE = 4 << 20 };

typedef struct {
  FILE *to;
  const char *options;
  int count;
  char *paths[MOST_FILES];
} Search;

// Returns the real path of a regular file in the folder that the first bytes of folder name, or NULL.
static char *locate(const char *folder, size_t length, const char *name) {
  char path[2 * PATH_MAX];
  struct stat info;
  snprintf(path, sizeof path, "%.*s/%s", name[0] == '/' ? 0 : (int)length, folder, name);
  return stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size <= LARGEST_FILE ? realpath(path, NULL) : NULL;
}

// Looks beside the including file, then in the folders after -I, then in the working folder.
static char *resolve(const Search *search, const char *from, const char *name) {
  char *path = from[0] == '/' ? locate(from, strrchr(from, '/') - from, name) : NULL;
  for (const char *at = search->options; !path && (at = strstr(at, "-I"));) {
    int starts_word = at == search->options || isspace((unsigned char)at[-1]);
    at += 2 + strspn(at + 2, " \t");
    int quoted = *at == '"' || *at == '\'';
    if (starts_word) path = locate(at + quoted, strcspn(at + quoted, quoted ? (char[]){*at, 0} : " \t\n"), name);
  }
  return path ? path : locate(".", 1, name);
}

static void put_includes(Search *search, const char *from, const char *text);

static void put_file(Search *search, const char *path) {
  for (int i = 0; i < search->count; i++)
    if (!strcmp(search->paths[i], path)) return;
  FILE *file = search->count < MOST_FILES ? fopen(path, "re") : NULL;
  if (!file) return;
  char *text = NULL;
  size_t room = 0;
  int has_text = getdelim(&text, &room, '\0', file) > 0;
  fclose(file);
  if ((search->paths[search->count] = strdup(path))) search->count++;
  put_text(search->to, "file", path);
  put_text(search->to, "text", has_text ? text : "");
  if (has_text) put_includes(search, path, text);
  free(text);
}

static void put_includes(Search *search, const char *from, const char *text) {
  for (const char *at = text; (at = strchr(at, '#'));) {
    at += 1 + strspn(at + 1, " \t");
    char name[1024];
    if (strncmp(at, "include", strlen("include")) || sscanf(at, "include %*1[\"<]%1023[^\">\n]", name) != 1) continue;
    char *path = resolve(search, from, name);
    if (!path) continue;
    put_text(search->to, "include", name);
    put_text(search->to, "from", from);
    put_text(search->to, "leads-to", path);
    put_file(search, path);
    free(path);
  }
}

// Writes a program's source as the field name, and reports whether it has one.
static int put_source(Search *search, cl_program program, const char *name, const char *path) {
  Blob source;
  ASK(source, clGetProgramInfo, program, CL_PROGRAM_SOURCE);
  int present = source.size && source.bytes[0];
  if (present) {
    put_text(search->to, name, source.bytes);
    put_includes(search, path, source.bytes);
  }
  free(source.bytes);
  return present;
}

// Reports whether the runtime will compile source or SPIR-V.
static int note_program(cl_program handle, const char *options, cl_uint headers, const cl_program *texts, const char **names) {
  const Object *before = find(handle);
  int specialised = before && before->specialised;
  Object *program = renew(handle, PROGRAM);
  Search search = {.options = options ? options : ""};
  if (!program || !(search.to = open_memstream(&program->fields.bytes, &program->fields.size))) return 0;
  put_text(search.to, "options", search.options);
  char folder[PATH_MAX];
  if (getcwd(folder, sizeof folder)) put_text(search.to, "folder", folder);
  for (cl_uint i = 0; texts && names && i < headers && names[i]; i++) {
    put_text(search.to, "file", names[i]);
    put_source(&search, texts[i], "text", names[i]);
  }
  if (!put_source(&search, handle, "source", "")) {
    Blob module;
    ASK(module, clGetProgramInfo, handle, CL_PROGRAM_IL);
    put(search.to, "spirv", module.bytes, module.size);
    program->refusal = !module.size ? "binary" : specialised ? "specialised" : NULL;
    free(module.bytes);
  }
  fclose(search.to);
  while (search.count) free(search.paths[--search.count]);
  return !program->refusal;
}

// Without this option a runtime need not tell the names and types of a kernel's parameters.
static char *with_argument_info(const char *options) {
  char *longer;
  return asprintf(&longer, "%s -cl-kernel-arg-info", options ? options : "") < 0 ? NULL : longer;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options, Notify notify, void *data) {
  char *longer = note_program(program, options, 0, NULL, NULL) ? with_argument_info(options) : NULL;
  cl_int code = longer ? next->clBuildProgram(program, count, devices, longer, notify, data) : CL_INVALID_BUILD_OPTIONS;
  // The program must hear of its build only once.
  if (code == CL_INVALID_BUILD_OPTIONS && !(longer && notify)) code = next->clBuildProgram(program, count, devices, options, notify, data);
  free(longer);
  return code;
}

static cl_int compile(cl_program program, cl_uint count, const cl_device_id *devices, const char *options, cl_uint headers,
                      const cl_program *texts, const char **names, Notify notify, void *data) {
  char *longer = note_program(program, options, headers, texts, names) ? with_argument_info(options) : NULL;
  cl_int code = next->clCompileProgram(program, count, devices, longer ? longer : options, headers, texts, names, notify, data);
  free(longer);
  return code;
}

static cl_program link_programs(cl_context context, cl_uint count, const cl_device_id *devices, const char *options, cl_uint parts,
                                const cl_program *inputs, Notify notify, void *data, cl_int *error) {
  cl_program handle = next->clLinkProgram(context, count, devices, options, parts, inputs, notify, data, error);
  Object *program = renew(handle, PROGRAM);
  FILE *to = program ? open_memstream(&program->fields.bytes, &program->fields.size) : NULL;
  if (!to) return handle;
  for (cl_uint i = 0; i < parts; i++) {
    const Object *part = find(inputs[i]);
    if (!part || part->kind != PROGRAM || part->refusal) program->refusal = "binary";
    else fwrite(part->fields.bytes, 1, part->fields.size, to);
  }
  fclose(to);
  return handle;
}

static cl_int specialise(cl_program handle, cl_uint id, size_t size, const void *value) {
  Object *program = renew(handle, PROGRAM);
  if (program) program->specialised = 1, program->refusal = "specialised";
  return next->clSetProgramSpecializationConstant(handle, id, size, value);
}

void hook_programs(Api *table) {
  table->clBuildProgram = build;
  table->clCompileProgram = compile;
  table->clLinkProgram = link_programs;
  table->clSetProgramSpecializationConstant = specialise;
}
