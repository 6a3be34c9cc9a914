// The spool's files. Processes share them without locks: counters are atomic, and a recording
// arrives by renaming.
#include "layer.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

enum { MOST_KERNELS = 4096 };

static char *spool, *patterns;
static uint64_t limit;
static _Atomic uint64_t *used, *arrivals;

void put(FILE *to, const char *name, const void *bytes, size_t size) {
  fprintf(to, "%s %zu\n", name, size);
  if (size) fwrite(bytes, 1, size, to);
}

void put_text(FILE *to, const char *name, const char *text) { put(to, name, text, strlen(text)); }

// Its blocks are allocated first, since a write to a mapped hole on a full disk ends the process.
void *map_file(const char *name, size_t size) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", spool, name);
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) return NULL;
  void *memory = posix_fallocate(file, 0, size) ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return memory == MAP_FAILED ? NULL : memory;
}

int open_spool(void) {
  const char *folder = getenv("SUITE_CAPTURE_SPOOL"), *bytes = getenv("SUITE_CAPTURE_BYTES"), *kernels = getenv("SUITE_CAPTURE_KERNELS");
  if (!folder || !bytes || !kernels) return 0;
  spool = strdup(folder), patterns = strdup(kernels), limit = strtoull(bytes, NULL, 10);
  return spool && patterns && (used = map_file("used", sizeof *used)) && (arrivals = map_file("arrivals", sizeof *arrivals));
}

static int is_wanted(const char *name) {
  for (const char *at = patterns; *at; at += strspn(at, "\n")) {
    char pattern[1024];
    size_t length = strcspn(at, "\n");
    snprintf(pattern, sizeof pattern, "%.*s", (int)length, at);
    if (fnmatch(pattern, name, 0) == 0) return 1;
    at += length;
  }
  return 0;
}

// FNV-1a.
uint64_t hash(uint64_t sum, Blob blob) {
  for (size_t i = 0; i < blob.size; i++) sum = (sum ^ (unsigned char)blob.bytes[i]) * 0x100000001b3;
  return sum;
}

// A program may create the same kernel for every launch, so each file is mapped only once.
static Tally *map_tally(uint64_t key, const char *name) {
  static struct {
    uint64_t key;
    Tally *tally;
  } mapped[MOST_KERNELS];
  static int count;
  for (int i = 0; i < count; i++)
    if (mapped[i].key == key) return mapped[i].tally;
  char file[32];
  snprintf(file, sizeof file, "%016" PRIx64 ".tally", key);
  Tally *tally = count < MOST_KERNELS ? map_file(file, sizeof *tally) : NULL;
  if (!tally) return NULL;
  memcpy(tally->name, name, strnlen(name, sizeof tally->name - 1));
  tally->wanted = is_wanted(name);
  if (!tally->order) tally->order = ++*arrivals;
  mapped[count].key = key, mapped[count++].tally = tally;
  return tally;
}

// Kernels are the same if they have the same name, code and options.
Tally *tally_of(cl_kernel handle, Object *kernel) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  if (kernel->tally) return kernel->tally;
  cl_program owner = NULL;
  GET(owner, clGetKernelInfo, handle, CL_KERNEL_PROGRAM);
  const Object *program = find(owner);
  Blob name;
  ASK(name, clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME);
  uint64_t key = hash(hash(HASH_START, name), program ? program->fields : (Blob){0});
  uint64_t binary = program && program->refusal ? program->binary : 0;
  key ^= binary;
  pthread_mutex_lock(&lock);
  kernel->key = key;
  if (name.size) kernel->tally = map_tally(key, name.bytes);
  if (kernel->tally) kernel->tally->binary = binary;
  pthread_mutex_unlock(&lock);
  free(name.bytes);
  return kernel->tally;
}

void refuse(Tally *tally, const char *cause) {
  if (cause) snprintf(tally->refusal, sizeof tally->refusal, "%s", cause);
}

// A write past the limit on a file's size would bring the program a signal.
int may_write(uint64_t bytes) {
  struct rlimit most;
  return getrlimit(RLIMIT_FSIZE, &most) != 0 || bytes <= most.rlim_cur;
}

static const char *past_limit(Tally *tally, uint64_t bytes) {
  if (tally) tally->refused_bytes = bytes;
  return "limit";
}

// The tally, here and below, may be NULL.
const char *lacks_room(Tally *tally, uint64_t bytes) {
  return !may_write(bytes) ? "unwritable" : *used + bytes > limit ? past_limit(tally, bytes) : NULL;
}

int write_whole(const char *path, Writer *write, void *data) {
  char partial[PATH_MAX];
  snprintf(partial, sizeof partial, "%s-XXXXXX", path);
  int descriptor = mkostemp(partial, O_CLOEXEC);
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
  if (!file) return 0;
  write(file, data);
  int whole = !ferror(file);
  if (fclose(file) == 0 && whole && rename(partial, path) == 0) return 1;
  unlink(partial);
  return 0;
}

static uint64_t size_of(const char *path) {
  struct stat info;
  return stat(path, &info) == 0 ? info.st_size : 0;
}

// Replaces a file of the spool by what write gives, which is about bytes long.
const char *store_as(Tally *tally, const char *name, uint64_t bytes, Writer *write, void *data) {
  if (!may_write(bytes)) return "unwritable";
  if (atomic_fetch_add(used, bytes) + bytes > limit) {
    *used -= bytes;
    return past_limit(tally, bytes);
  }
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", spool, name);
  uint64_t earlier = size_of(path);
  int whole = write_whole(path, write, data);
  *used -= whole ? bytes + earlier - size_of(path) : bytes;
  return whole ? NULL : "unwritable";
}

// Replaces a size class's recording.
const char *store(Tally *tally, uint64_t key, int size_class, uint64_t bytes, Writer *write, void *data) {
  char name[FILE_NAME_SIZE];
  snprintf(name, sizeof name, "%016" PRIx64 ".%d", key, size_class);
  return store_as(tally, name, bytes, write, data);
}

// The names of one key sort by their age.
void name_uniquely(char name[FILE_NAME_SIZE], uint64_t key, const char *ending) {
  snprintf(name, FILE_NAME_SIZE, "%016" PRIx64 ".%016" PRIx64 ".%s", key, (uint64_t)++*arrivals, ending);
}

void discard(const char *name) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", spool, name);
  uint64_t bytes = size_of(path);
  if (unlink(path) == 0) *used -= bytes;
}

// Returns nothing after an error.
Blob read_to_end(FILE *from) {
  Blob all = {0};
  FILE *to = open_memstream(&all.bytes, &all.size);
  if (!to) return all;
  char piece[4096];
  while (!feof(from) && !ferror(from)) {
    size_t got = fread(piece, 1, sizeof piece, from);
    fwrite(piece, 1, got, to);
    if (ferror(from) && errno == EINTR) clearerr(from);
  }
  if (fclose(to) != 0 || ferror(from)) all.size = 0;
  return all;
}

// Sends a program's fields to suite, which has the lexer, and returns those of the files that the program includes.
Blob ask_for_headers(Blob program) {
  const struct timeval patience = {.tv_sec = 60};
  Blob answer = {0};
  int folder = open(spool, O_PATH | O_CLOEXEC), line = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  // The spool's own path may be too long for a socket.
  snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/headers", folder);
  setsockopt(line, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(line, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  int heard = TEMP_FAILURE_RETRY(connect(line, (struct sockaddr *)&address, sizeof address)) == 0;
  for (size_t sent = 0; heard && sent < program.size;) {
    ssize_t more = TEMP_FAILURE_RETRY(send(line, program.bytes + sent, program.size - sent, MSG_NOSIGNAL));
    heard = more > 0, sent += more;
  }
  FILE *from = heard && shutdown(line, SHUT_WR) == 0 ? fdopen(line, "r") : NULL;
  if (from) answer = read_to_end(from), fclose(from);
  else close(line);
  close(folder);
  return answer;
}
