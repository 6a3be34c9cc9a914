// Follows launches to their ends. It times them, and marks the oldest that has not finished: after a crash, every
// kernel may have launches in the queue, and that one is the likeliest cause.
#include "layer.h"

#include <pthread.h>
#include <search.h>

struct Pending {
  Pending *newer, *older;  // insque and remque need these first.
  Tally *tally;
  SizeClass *size_class;
  uint64_t number;
};

atomic_int awaited;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
// The head of a ring, which stands for no launch.
static Pending unfinished = {.newer = &unfinished, .older = &unfinished};

// It is called before the runtime gets the launch, which may crash at once.
Pending *note_launch(Tally *tally, int size_class, uint64_t number) {
  Pending *launch = malloc(sizeof *launch);
  if (!launch) return NULL;
  *launch = (Pending){.tally = tally, .size_class = &tally->classes[size_class], .number = number};
  pthread_mutex_lock(&lock);
  if (unfinished.newer == &unfinished) tally->oldest = number;
  insque(launch, unfinished.older);
  pthread_mutex_unlock(&lock);
  return launch;
}

static void forget_launch(Pending *launch) {
  pthread_mutex_lock(&lock);
  if (launch == unfinished.newer) {
    Pending *heir = launch->newer;
    launch->tally->oldest = 0;
    if (heir != &unfinished) heir->tally->oldest = heir->number;
  }
  remque(launch);
  pthread_mutex_unlock(&lock);
  free(launch);
}

// A launch that failed stays among the unfinished ones.
static void CL_CALLBACK on_run(cl_event event, cl_int status, void *data) {
  if (status == CL_COMPLETE) {
    SizeClass *size_class = ((Pending *)data)->size_class;
    cl_ulong start = 0, end = 0;
    size_class->finished++;
    forget_launch(data);
    if (GET(start, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START) == CL_SUCCESS &&
        GET(end, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END) == CL_SUCCESS && end > start)
      size_class->ns += end - start;
  }
  awaited--;
}

// The call must end with awaited--.
int when_done(cl_event event, void(CL_CALLBACK *call)(cl_event, cl_int, void *), void *data) {
  awaited++;
  if (next->clSetEventCallback(event, CL_COMPLETE, call, data) == CL_SUCCESS) return 1;
  awaited--;
  return 0;
}

// The event is NULL if the runtime refused the launch.
void follow_launch(Pending *launch, cl_event ran) {
  if (launch && !(ran && when_done(ran, on_run, launch))) forget_launch(launch);
}
