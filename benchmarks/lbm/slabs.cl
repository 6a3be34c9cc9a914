// How cores take all the steps in one launch. A launch for each step would wake every core again,
// and hand it other cells than its cache holds.
//
// The cells are cut into slabs. A slab may take a step once those within its reach have taken the
// step before. A core keeps to its own slabs, but after PATIENCE looks in vain it takes any that is
// ready. So it only ever waits for a core that has started, and the launch ends under any schedule.
//
// That needs a fence which reaches the other cores. A device without one gets LAUNCH_EACH_STEP: a launch then
// takes only the step whose number is its global offset, so no core reads what another wrote in the same launch.

#include "blocks/fence.cl"
#include "blocks/share.cl"

// A slab's progress counts half steps, so it is odd while a core has the slab.
typedef struct {
    uint half_steps, rest_of_line[PROGRESS_WORDS - 1];
} Progress;

typedef struct {
    volatile global Progress *progress;
    uint count, reach, steps;
} Slabs;

typedef struct {
    uint slab, step;
} Task;

kernel void clear_progress(global Progress *progress, uint slabs)
{
    for (uint slab = 0; slab < slabs; slab++)
        progress[slab].half_steps = 0;
}

bool claim(Slabs slabs, uint slab, Task *task)
{
    const uint seen = slabs.progress[slab].half_steps;
    if (seen % 2 || seen == 2 * slabs.steps)
        return false;
    for (uint other = sub_sat(slab, slabs.reach); other < min(slab + slabs.reach + 1, slabs.count); other++)
        if (slabs.progress[other].half_steps < seen)
            return false;
    if (atomic_cmpxchg(&slabs.progress[slab].half_steps, seen, seen + 1) != seen)
        return false;
    group_fence();
    *task = (Task){slab, seen / 2};
    return true;
}

void release(Slabs slabs, Task task)
{
    group_fence();
    atomic_inc(&slabs.progress[task.slab].half_steps);
}

// Lets the core's other thread have its units.
void yield_core(void)
{
#if defined(__x86_64__) && defined(__clang__)
    __builtin_ia32_pause();
#endif
}

bool any_is_taken(Slabs slabs)
{
    uint odd = 0;
    for (uint slab = 0; slab < slabs.count; slab++)
        odd |= slabs.progress[slab].half_steps % 2;
    return odd;
}

// Claims a task, or returns false once none of the core's own slabs has one left.
// `alone` is kept between calls. It is set while no other core seems to run, and spares the looks.
bool next_task(Slabs slabs, Task *task, bool *alone)
{
    const Span own = share_of(0, slabs.count, 1);
    for (uint looks = *alone ? PATIENCE : 0;; looks = min(looks + 1, (uint)PATIENCE)) {
        // Other cores may take these slabs meanwhile, so each is read once.
        uint last = 0, least = UINT_MAX;
        for (uint slab = own.begin; slab < own.end; slab++) {
            const uint seen = slabs.progress[slab].half_steps;
            if (seen < least)
                last = slab, least = seen;
        }
        if (least >= 2 * slabs.steps - 1)
            return false;
        if (looks == PATIENCE)
            *alone = !any_is_taken(slabs);
        if (claim(slabs, last, task))
            return true;
        for (uint i = 0; i < (looks < PATIENCE ? own.end - own.begin : slabs.count); i++)
            if (claim(slabs, (own.begin + i) % slabs.count, task))
                return true;
        yield_core();
    }
}
