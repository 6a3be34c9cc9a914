// One pass of a radix sort, on a digit of four bits. sort_count tells how often each tile holds
// each digit. A scan of those counts, ordered by digit and then by tile, gives the place where a
// tile's pairs with a digit begin. sort_scatter orders its tile in local memory, so that neighbours
// write to neighbouring places.

#ifndef SORT_PORTABLE_CL
#define SORT_PORTABLE_CL

#include "blocks/group.cl"
#include "scan/portable.cl"

#define SORT_DIGITS 16
#define SORT_TILE (SORT_WGS * SORT_ITEMS)

uint sort_digit(uint key, uint shift) { return (key >> shift) % SORT_DIGITS; }

kernel __attribute__((reqd_work_group_size(SORT_WGS, 1, 1)))
void sort_count(global const uint *keys, uint n, uint shift, global uint *counts)
{
    local uint tally[SORT_DIGITS];
    const uint id = get_local_id(0), first = get_group_id(0) * SORT_TILE, count = min(n - first, (uint)SORT_TILE);

    for (uint digit = id; digit < SORT_DIGITS; digit += SORT_WGS)
        tally[digit] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = id; i < count; i += SORT_WGS)
        atomic_inc(&tally[sort_digit(keys[first + i], shift)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint digit = id; digit < SORT_DIGITS; digit += SORT_WGS)
        counts[digit * get_num_groups(0) + get_group_id(0)] = tally[digit];
}

kernel __attribute__((reqd_work_group_size(SORT_WGS, 1, 1)))
void sort_scatter(global const uint *keys, global const uint *values, uint n, uint shift, global const uint *starts,
                  global uint *sorted_keys, global uint *sorted_values)
{
    local uint tile[SORT_TILE], offsets[SORT_DIGITS], scratch[SORT_WGS];
    // ranks has an entry for each digit and, within it, each work-item. origins is the tile's order.
    local ushort ranks[SORT_DIGITS * SORT_WGS], origins[SORT_TILE];
    const uint id = get_local_id(0), first = get_group_id(0) * SORT_TILE, count = min(n - first, (uint)SORT_TILE);

    for (uint i = id; i < count; i += SORT_WGS)
        tile[i] = keys[first + i];
    for (uint digit = 0; digit < SORT_DIGITS; digit++)
        ranks[digit * SORT_WGS + id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // A work-item counts a run of keys and later places them in turn, which keeps the sort stable.
    const uint run_start = id * SORT_ITEMS, run_end = min(run_start + SORT_ITEMS, count);
    for (uint i = run_start; i < run_end; i++)
        ranks[sort_digit(tile[i], shift) * SORT_WGS + id]++;
    barrier(CLK_LOCAL_MEM_FENCE);

    local ushort *share = ranks + id * SORT_DIGITS;
    uint share_sum = 0, total;
    for (uint k = 0; k < SORT_DIGITS; k++)
        share_sum += share[k];
    uint rank = group_scan(share_sum, &total, scratch);
    for (uint k = 0; k < SORT_DIGITS; k++) {
        const uint counted = share[k];
        share[k] = rank;
        rank += counted;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint digit = id; digit < SORT_DIGITS; digit += SORT_WGS)
        offsets[digit] = starts[digit * get_num_groups(0) + get_group_id(0)] - ranks[digit * SORT_WGS];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = run_start; i < run_end; i++)
        origins[ranks[sort_digit(tile[i], shift) * SORT_WGS + id]++] = i;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = id; i < count; i += SORT_WGS) {
        const uint origin = origins[i], key = tile[origin], place = offsets[sort_digit(key, shift)] + i;
        sorted_keys[place] = key;
        sorted_values[place] = values[first + origin];
    }
}

#endif
