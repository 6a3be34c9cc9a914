// A work-group takes one split of a cache's keys, for HEADS of the GROUPED queries that share the cache. Teams of its
// work-items take turns at the keys, and each team keeps a running softmax of its own.
// The teams' parts are merged in local memory.
//
// With LAUNCHES=1 the last of the splits' work-groups merges their parts, and otherwise the kernel `merge` does.

#define MERGE_BATCH (PRODUCT == 2 ? 16 : 8)

#include "attention/parts.cl"
#include "blocks/last_group.cl"
#include "blocks/subgroup.cl"

#define TEAMS (WGS / TEAM)
#define SLICES ((GROUPED + HEADS - 1) / HEADS)

// A work-group's job. The pointers are to its first query and its first key, and the counts are at least 1.
typedef struct {
    global const ushort *q, *k, *v;
    uint heads, keys;
    float scale;
} Job;

// These files have attend_in_teams, which leaves a part for each team and head in its array. Until then it may use
// STAGED elements of that array.
#if PRODUCT == 2
#include "attention/gpu_mma.cl"
#else
#include "attention/gpu_fma.cl"
#endif

SUBGROUP_KERNEL __attribute__((reqd_work_group_size(WGS, 1, 1)))
void attend(global const ushort *restrict q, global const ushort *restrict k, global const ushort *restrict v,
            global float *o, global float4 *parts, uint context, uint split_keys, uint splits, float scale,
            volatile global uint *tickets)
{
    local float4 of_teams[TEAMS * HEADS * PART > STAGED ? TEAMS * HEADS * PART : STAGED] __attribute__((aligned(128)));
    local Scratch scratch __attribute__((aligned(16)));
    local uint ticket;
    const uint slice = get_group_id(0) % SLICES, rest = get_group_id(0) / SLICES;
    const uint split = rest % splits, cache = rest / splits, query = cache * GROUPED + slice * HEADS;
    const Index first = ((Index)cache * context + split * split_keys) * HEAD_SIZE;
    const Job job = {q + query * HEAD_SIZE, k + first, v + first, min(GROUPED - slice * HEADS, (uint)HEADS),
                     min(context - split * split_keys, split_keys), scale};
    attend_in_teams(job, of_teams, &scratch);

    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < job.heads * FOURS; i += WGS) {
        local const float4 *part = of_teams + i / FOURS * PART;
        Columns all = no_columns();
#pragma unroll
        for (uint team = 0; team < TEAMS; team++)
            all.largest = fmax(all.largest, part[team * HEADS * PART + FOURS].s0);
#pragma unroll
        for (uint team = 0; team < TEAMS; team++)
            add_columns(&all, columns_of(part[team * HEADS * PART + i % FOURS], part[team * HEADS * PART + FOURS]));
        store_split(o, parts, query + i / FOURS, i % FOURS, split, splits, all);
    }

#if LAUNCHES == 1
#ifndef DEVICE_FENCE
#error "LAUNCHES=1 needs a fence that reaches the whole device"
#endif
    if (splits == 1 || !finishes_last(splits, tickets + cache * SLICES + slice, &ticket))
        return;
    for (uint i = get_local_id(0); i < job.heads * FOURS; i += WGS) {
        global const float4 *of_query = parts + (Index)(query + i / FOURS) * splits * PART;
        store_output(o, query + i / FOURS, i % FOURS, joined_splits(of_query, i % FOURS, 0, 1, splits));
    }
#endif
}
