// Traces a binary to its source. When a program asks for a binary, its code goes into the folder
// SUITE_CAPTURE_SOURCES under the binary's hash, where any later process or capture finds it.
#include "layer.h"

#include <inttypes.h>
#include <sys/stat.h>

static char *sources;

// NVIDIA's binaries are text, which a program may keep with or without the final NUL.
static Blob trimmed(const unsigned char *bytes, size_t size) {
  while (size && !bytes[size - 1]) size--;
  return (Blob){size, (char *)bytes};
}

// The name has the 64 digits of any other entry in the cache.
static void path_of(char path[PATH_MAX], Blob binary) {
  snprintf(path, PATH_MAX, "%s/%016" PRIx64 "%048zx", sources, hash(HASH_START, binary), binary.size);
}

static void write_blob(FILE *to, void *data) {
  const Blob *blob = data;
  fwrite(blob->bytes, 1, blob->size, to);
}

static cl_int get_program_info(cl_program handle, cl_program_info key, size_t room, void *value, size_t *size) {
  cl_int code = next->clGetProgramInfo(handle, key, room, value, size);
  Object *program = code == CL_SUCCESS && key == CL_PROGRAM_BINARIES && value ? find(handle) : NULL;
  if (!program || program->kind != PROGRAM || program->refusal || !may_write(program->fields.size)) return code;
  Blob sizes;
  ASK(sizes, clGetProgramInfo, handle, CL_PROGRAM_BINARY_SIZES);
  unsigned char **binaries = value;
  for (size_t i = 0; i < sizes.size / sizeof(size_t) && i < room / sizeof *binaries; i++) {
    Blob binary = trimmed(binaries[i], binaries[i] ? ((size_t *)sizes.bytes)[i] : 0);
    char path[PATH_MAX];
    path_of(path, binary);
    if (binary.size) write_whole(path, write_blob, &program->fields);
  }
  free(sizes.bytes);
  return code;
}

static Blob code_of(Blob binary) {
  char path[PATH_MAX];
  path_of(path, binary);
  FILE *file = fopen(path, "re");
  if (!file) return (Blob){0};
  Blob code = read_to_end(file);
  // The files that were used least recently are removed first.
  futimens(fileno(file), NULL);
  fclose(file);
  return code;
}

static void write_unknown(FILE *to, void *data) {
  const Blob *binary = data;
  put_process(to);
  put(to, "binary", binary->bytes, binary->size);
}

static cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices, const size_t *sizes,
                                     const unsigned char **binaries, cl_int *statuses, cl_int *error) {
  cl_program handle = next->clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, error);
  Object *program = renew(handle, PROGRAM);
  if (!program) return handle;
  Blob binary = trimmed(binaries[0], sizes[0]);
  program->binary = hash(HASH_START, binary);
  program->fields = code_of(binary);
  if (program->fields.size) return handle;
  program->refusal = "binary";
  // With this copy, the file that the binary came from can be found.
  char name[FILE_NAME_SIZE];
  snprintf(name, sizeof name, "%016" PRIx64 ".binary", program->binary);
  store_as(NULL, name, binary.size + runtime_bytes(), write_unknown, &binary);
  return handle;
}

void hook_binaries(Api *table) {
  const char *folder = getenv("SUITE_CAPTURE_SOURCES");
  sources = strdup(folder ? folder : "/nonexistent");
  table->clGetProgramInfo = get_program_info;
  table->clCreateProgramWithBinary = create_with_binary;
}
