// A road map has hundreds of levels with few nodes in each, and a launch for each would be most of
// the time. So while the frontier has at most NARROW nodes, a single work-group takes level after
// level, with only barriers between them. A wider frontier gets a launch of the whole device.
// No work-group ever waits for another.
//
// Both kernels wait on memory, so a work-item follows BATCH edges at once.

#include "search.cl"

#define NO_NODE UINT_MAX

// Loads the targets of a node's edges from the one numbered `done` on, and NO_NODE past its last.
void load_batch(uint *batch, global const uint *targets, uint2 node, uint done)
{
#pragma unroll
    for (int k = 0; k < BATCH; k++)
        batch[k] = done + k < node.y ? targets[node.x + done + k] : NO_NODE;
}

// Most edges lead to a node that was met a moment ago. A hash table of RECENT nodes, in which a
// newcomer evicts the old entry, spares those edges a trip to global memory.
bool met_recently(local uint *recent, uint node)
{
    const uint golden_ratio = 0x9e3779b9;
    return atomic_xchg(&recent[mul_hi(node * golden_ratio, (uint)RECENT)], node) == node;
}

// Leaves the first frontier that is empty or too wide where it found the first one.
kernel __attribute__((reqd_work_group_size(NARROW_WGS, 1, 1)))
void search_narrow(global const uint2 *restrict nodes, global const uint *restrict targets, global int *restrict distances,
                   global uint *restrict queue, global uint *restrict counters)
{
    // The local frontiers hold nodes and not their numbers. A node is fetched while it is being
    // claimed, so that a level waits for memory twice and not three times.
    local uint2 frontiers[2][NARROW];
    local uint lengths[COUNTERS], recent[RECENT];
    const uint id = get_local_id(0);
    uint length = counters[0];
    if (length == 0 || length > NARROW)
        return;

    int distance = distances[queue[0]];
    for (uint i = id; i < length; i += NARROW_WGS)
        frontiers[0][i] = nodes[queue[i]];
    for (uint i = id; i < RECENT; i += NARROW_WGS)
        recent[i] = NO_NODE;
    if (id == 0)
        lengths[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    for (uint turn = 0; length > 0 && length <= NARROW; turn++) {
        distance++;
        if (id == 0)
            lengths[(turn + 1) % COUNTERS] = 0;
        for (uint i = id; i < length; i += NARROW_WGS) {
            const uint2 node = frontiers[turn % 2][i];
            for (uint done = 0; done < node.y; done += BATCH) {
                uint batch[BATCH];
                uint2 fetched[BATCH];
                int old[BATCH];
                load_batch(batch, targets, node, done);
#pragma unroll
                for (int k = 0; k < BATCH; k++) {
                    old[k] = 0;
                    if (batch[k] != NO_NODE && !met_recently(recent, batch[k])) {
                        old[k] = atomic_min(&distances[batch[k]], distance);
                        fetched[k] = nodes[batch[k]];
                    }
                }
#pragma unroll
                for (int k = 0; k < BATCH; k++) {
                    if (old[k] == UNREACHED) {
                        const uint place = atomic_inc(&lengths[turn % COUNTERS]);
                        queue[place] = batch[k];
                        if (place < NARROW)
                            frontiers[(turn + 1) % 2][place] = fetched[k];
                    }
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        length = lengths[turn % COUNTERS];
    }
    if (id == 0)
        counters[0] = length;
}

// A work-group gathers its finds in local memory, to reserve their places with one atomic.
// There is room for 8 from each node. Any more take an atomic each.
#define GATHERED (8 * WGS)

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void expand(global const uint2 *restrict nodes, global const uint *restrict targets, global int *distances,
            global const uint *restrict frontier, global uint *restrict next, global uint *counters, uint turn)
{
    local uint found[GATHERED], count, reserved;
    const uint id = get_local_id(0), length = begin_level(counters, turn);

    for (uint first = get_group_id(0) * WGS; first < length; first += get_global_size(0)) {
        if (id == 0)
            count = 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        const int distance = distances[frontier[0]] + 1;
        const uint2 node = first + id < length ? nodes[frontier[first + id]] : (uint2)0;
        for (uint done = 0; done < node.y; done += BATCH) {
            uint batch[BATCH];
            int old[BATCH];
            load_batch(batch, targets, node, done);
            // A stale read costs only an atomic that fails.
#pragma unroll
            for (int k = 0; k < BATCH; k++)
                old[k] = batch[k] == NO_NODE ? 0 : distances[batch[k]];
#pragma unroll
            for (int k = 0; k < BATCH; k++)
                if (old[k] == UNREACHED)
                    old[k] = atomic_min(&distances[batch[k]], distance);
#pragma unroll
            for (int k = 0; k < BATCH; k++) {
                if (old[k] == UNREACHED) {
                    const uint place = atomic_inc(&count);
                    if (place < GATHERED)
                        found[place] = batch[k];
                    else
                        next[reserve(counters, turn, 1)] = batch[k];
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint gathered = min(count, (uint)GATHERED);
        if (id == 0)
            reserved = reserve(counters, turn, gathered);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = id; i < gathered; i += WGS)
            next[reserved + i] = found[i];
    }
}
