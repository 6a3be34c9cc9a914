// Describes the runtime and the device that a process uses, so that a replay can use the same.
#include "layer.h"

#include <dlfcn.h>
#include <errno.h>

static Blob setting;

// The environment is taken at the first call, by when the program has set what steers its runtime. Later would be
// too late, since the CUDA toolkit's loader cuts OCL_ICD_FILENAMES off at its first colon.
void note_runtime(void) {
  FILE *to = open_memstream(&setting.bytes, &setting.size);
  if (!to) return;
  char path[PATH_MAX];
  Dl_info library;
  put_text(to, "process", program_invocation_short_name);
  if (dladdr((void *)next->clEnqueueNDRangeKernel, &library) && realpath(library.dli_fname, path)) put_text(to, "library", path);
  if (getcwd(path, sizeof path)) put_text(to, "working-folder", path);
  if (realpath("/proc/self/exe", path)) put_text(to, "executable", path);
  for (char **pair = environ; pair && *pair; pair++) put_text(to, "variable", *pair);
  fclose(to);
}

void put_process(FILE *to) { fwrite(setting.bytes, 1, setting.size, to); }

// Returns more than put_runtime writes.
uint64_t runtime_bytes(void) { return setting.size + (1 << 14); }

// Returns the place of a device, or of the one that it is a part of, among its platform's.
static cl_uint place_of(cl_device_id device, cl_platform_id platform) {
  enum { MOST_DEVICES = 256 };
  cl_device_id all[MOST_DEVICES], parent = NULL;
  cl_uint count = 0;
  next->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, all, &count);
  for (cl_uint i = 0; i < count && i < MOST_DEVICES; i++)
    if (all[i] == device) return i;
  GET(parent, clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE);
  return parent && parent != device ? place_of(parent, platform) : 0;
}

void put_runtime(FILE *to, cl_device_id device) {
  cl_platform_id platform = NULL;
  GET(platform, clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  put_process(to);
  PUT_ANSWER(to, "platform", clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  PUT_ANSWER(to, "device", clGetDeviceInfo, device, CL_DEVICE_NAME);
  PUT_ANSWER(to, "driver", clGetDeviceInfo, device, CL_DRIVER_VERSION);
  PUT_ANSWER(to, "extensions", clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  PUT_NUMBERS(to, "device-place", place_of(device, platform));
}
