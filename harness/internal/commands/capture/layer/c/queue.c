// With a reference, every launch goes into the spool's folder "queue", which suite empties while the program runs.
// A launch waits while too much lies there. spool/queue.go is the other end.
#include "layer.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <time.h>

// More room would not be faster. A file counts for at least LEAST_CHARGE, which bounds their number too.
enum { MOST_QUEUED_BYTES = 256 << 20, LEAST_CHARGE = 1 << 20 };

static struct {
  _Atomic uint64_t launches, charged;
} *queue;
static _Atomic uint64_t *freed;
static char *folder;
static int64_t room;
static atomic_int abandoned;

// Reports whether suite asks for every launch.
int open_queue(void) {
  char path[PATH_MAX];
  folder = strdup(getenv("SUITE_CAPTURE_SPOOL"));
  snprintf(path, sizeof path, "%s/queue", folder ? folder : "");
  if (!folder || access(path, F_OK) != 0) return 0;
  uint64_t limit = strtoull(getenv("SUITE_CAPTURE_BYTES"), NULL, 10);
  room = limit < MOST_QUEUED_BYTES ? limit : MOST_QUEUED_BYTES;
  abandoned = !(queue = map_file("queued", sizeof *queue)) || !(freed = map_file("freed", sizeof *freed));
  return 1;
}

// The lock ends with suite, however that ends.
static int has_reader(void) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/freed", folder);
  int file = open(path, O_RDONLY | O_CLOEXEC), locked = file >= 0 && flock(file, LOCK_SH | LOCK_NB) != 0;
  if (file >= 0) close(file);
  return locked;
}

// Waits for room, and returns the next launch's place among all. It returns 0 once nobody empties the queue.
// Room is not reserved, since a launch that waits for a user event, or a process that dies, would keep it.
uint64_t await_queue(void) {
  enum { PAUSES_PER_LOOK = 100 };
  for (int pauses = 0; !abandoned && (int64_t)(queue->charged - *freed) >= room; pauses++) {
    if (pauses % PAUSES_PER_LOOK == 0 && !has_reader()) abandoned = 1;
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
  }
  return abandoned ? 0 : ++queue->launches;
}

// Returns the cause if the launch could not be written.
const char *put_in_queue(uint64_t order, uint64_t key, uint64_t bytes, Writer *write, void *data) {
  char path[PATH_MAX];
  uint64_t charge = bytes > LEAST_CHARGE ? bytes : LEAST_CHARGE;
  snprintf(path, sizeof path, "%s/queue/%016" PRIx64 ".%016" PRIx64 ".%" PRIx64, folder, order, key, charge);
  if (!may_write(bytes) || !write_whole(path, write, data)) return "unwritable";
  queue->charged += charge;
  return NULL;
}
