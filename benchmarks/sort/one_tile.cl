// For pairs that fit in one tile, where launches would be most of the time. A single work-group
// orders them by one byte after another in local memory, and stores them once.

#if ONE_TILE

#include "tile.cl"

SUBGROUP_KERNEL __attribute__((reqd_work_group_size(WGS, 1, 1)))
void sort_tile(global uint *keys, global uint *values, uint n, uint passes)
{
    local uint2 ordered[TILE];
    local uint ranks[SUBGROUPS * DIGITS], subgroup_totals[SUBGROUPS], scratch[SUBGROUP_SCRATCH(WGS)];
    local uint *own_ranks = ranks + subgroup_index() * DIGITS;
    const Pairs in_place = {true, keys, values, 0};
    const uint mine = subgroup_index() * ITEMS * SUBGROUP_SIZE + subgroup_lane(), first_digit = subgroup_item() * DIGITS_EACH;

    uint2 pairs[ITEMS];
    load_rows(pairs, in_place, 0, n);
#pragma unroll 1
    for (uint pass = 0; pass < passes; pass++) {
        count_rows(pairs, pass, own_ranks);
        barrier(CLK_LOCAL_MEM_FENCE);

        uint own_total = 0;
        for (uint k = 0; k < DIGITS_EACH && first_digit < DIGITS; k++)
            own_total += total_of(ranks, first_digit + k);
        uint rank = sum_before(own_total, subgroup_totals, scratch);
        for (uint k = 0; k < DIGITS_EACH && first_digit < DIGITS; k++)
            rank = counts_to_ranks(ranks, first_digit + k, rank);
        barrier(CLK_LOCAL_MEM_FENCE);

        order_rows(pairs, pass, own_ranks, ordered, scratch);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#pragma unroll
        for (int r = 0; r < ITEMS; r++)
            pairs[r] = ordered[mine + r * SUBGROUP_SIZE];
    }
#pragma unroll
    for (int r = 0; r < ITEMS; r++)
        if (mine + r * SUBGROUP_SIZE < n)
            store_pair(pairs[r], in_place, mine + r * SUBGROUP_SIZE);
}

#endif
