// A frontier of up to NARROW nodes is less work than a launch, so one work-item takes level after
// level alone, with no atomics. A wider one is cut into a run for each work-item.

#include "blocks/index.cl"
#include "blocks/prefetch.cl"
#include "search.cl"

// How many nodes a work-item gathers for each atomic on the shared counter.
#define BATCH 256
// A node is prefetched 2 * AHEAD places before its turn in the queue, and its edges AHEAD places before.
#define AHEAD 8

// Leaves the first frontier that is empty or too wide where it found the first one.
kernel void search_narrow(global const uint2 *restrict nodes, global const uint *restrict targets, global int *restrict distances,
                          global uint *restrict queue, global uint *restrict counters)
{
    uint head = 0, tail = counters[0];
    if (tail > NARROW)
        return;
    // A node is queued only once, so the levels fit one after another.
    while (head < tail && tail - head <= NARROW) {
        const int distance = distances[queue[head]] + 1;
        for (const uint level_end = tail; head < level_end; head++) {
            PREFETCH(nodes + queue[min(head + 2 * AHEAD, tail - 1)]);
            PREFETCH(targets + nodes[queue[min(head + AHEAD, tail - 1)]].x);
            const uint2 node = nodes[queue[head]];
            for (uint edge = node.x; edge < node.x + node.y; edge++) {
                // A branch here could not be predicted. The queue has one place to spare.
                const uint target = targets[edge];
                const int old = distances[target];
                distances[target] = min(old, distance);
                queue[tail] = target;
                tail += old == UNREACHED;
            }
        }
    }
    for (uint i = head; i < tail; i++)
        queue[i - head] = queue[i];
    counters[0] = tail - head;
}

void append(global uint *next, global uint *counters, uint turn, const uint *found, uint count)
{
    next += reserve(counters, turn, count);
    for (uint i = 0; i < count; i++)
        next[i] = found[i];
}

kernel void expand(global const uint2 *restrict nodes, global const uint *restrict targets, global int *distances,
                   global const uint *restrict frontier, global uint *restrict next, global uint *counters, uint turn)
{
    const uint length = begin_level(counters, turn);
    const uint first = part_start(length, get_global_id(0), get_global_size(0));
    const uint end = part_start(length, get_global_id(0) + 1, get_global_size(0));
    if (first == end)
        return;
    const int distance = distances[frontier[first]] + 1;
    uint found[BATCH], count = 0;
    for (uint i = first; i < end; i++) {
        const uint2 node = nodes[frontier[i]];
        for (uint edge = node.x; edge < node.x + node.y; edge++) {
            const uint target = targets[edge];
            // A stale read costs only an atomic that fails.
            if (distances[target] == UNREACHED && claim(distances, target, distance))
                found[count++] = target;
            if (count == BATCH) {
                append(next, counters, turn, found, count);
                count = 0;
            }
        }
    }
    append(next, counters, turn, found, count);
}
