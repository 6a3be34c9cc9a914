// For frontiers with many edges: one level with the whole device. A work-group takes a stretch of
// WGS nodes at a time. With fewer stretches than groups, several groups share the hubs of each.

// A work-group gathers its finds in local memory, to reserve their places with one atomic.
// There is room for 8 from each node. Any more take an atomic each.
#define GATHERED (8 * WGS)

typedef struct {
    local uint *found, *count;
    global uint *next, *counters;
    uint turn;
} Finds;

INLINE void follow_widely(global const uint *targets, global int *distances, uint2 node, uint first, uint stride, int distance,
                          Finds finds)
{
    uint batch[BATCH];
    int old[BATCH];
    load_batch(batch, BATCH, targets, node, first, stride);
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
            const uint place = atomic_inc(finds.count);
            if (place < GATHERED)
                finds.found[place] = batch[k];
            else
                finds.next[reserve(finds.counters, finds.turn, 1)] = batch[k];
        }
    }
}

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void expand(global const uint2 *restrict nodes, global const uint *restrict targets, global int *distances,
            global const uint *restrict frontier, global uint *restrict next, global uint *counters, uint turn)
{
    local uint2 hubs[WGS];
    local uint found[GATHERED], count, hub_count, reserved;
    const Finds finds = {found, &count, next, counters, turn};
    const uint id = get_local_id(0), length = begin_level(counters, turn), groups = get_num_groups(0);
    const uint stretches = (length + WGS - 1) / WGS, sharers = max(groups / max(stretches, 1u), 1u);

    for (uint job = get_group_id(0); job < stretches * sharers; job += groups) {
        if (id == 0)
            count = hub_count = 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint sharer = job / stretches, mine = (job - sharer * stretches) * WGS + id;
        const int distance = distances[frontier[0]] + 1;
        const uint2 node = mine < length ? nodes[frontier[mine]] : (uint2)0;
        if (node.y > HEAVY)
            hubs[atomic_inc(&hub_count)] = node;
        for (uint first = 0; first < node.y && node.y <= HEAVY && sharer == 0; first += BATCH)
            follow_widely(targets, distances, node, first, 1, distance, finds);
        barrier(CLK_LOCAL_MEM_FENCE);

        for (uint i = 0; i < hub_count; i++) {
            const uint2 hub = hubs[i];
            FOR_BATCHES_OF_HUB(first, BATCH, hub, sharer * WGS + id, sharers * WGS, TEAM(WGS))
                follow_widely(targets, distances, hub, first, TEAM(WGS), distance, finds);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint gathered = min(count, (uint)GATHERED);
        if (id == 0 && gathered > 0)
            reserved = reserve(counters, turn, gathered);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = id; i < gathered; i += WGS)
            next[reserved + i] = found[i];
    }
}
