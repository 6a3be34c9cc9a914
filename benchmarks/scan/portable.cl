// Each work-group owns one stretch of the values. The first kernel sums the stretches. The second
// starts from the total of the stretches before its own, and scans that tile by tile. So the
// values are read twice, and no work-group waits for another. sums may be the same buffer as values.

#ifndef SCAN_PORTABLE_CL
#define SCAN_PORTABLE_CL

#include "blocks/group.cl"
#include "blocks/index.cl"

#define SCAN_TILE (SCAN_WGS * SCAN_ITEMS)

kernel __attribute__((reqd_work_group_size(SCAN_WGS, 1, 1)))
void scan_totals(global const uint *values, Index n, Index stretch, global uint *totals)
{
    local uint scratch[SCAN_WGS];
    const Index start = get_group_id(0) * stretch, end = min(start + stretch, n);

    uint sum = 0;
    for (Index first = start; first < end; first += SCAN_TILE) {
        for (uint k = 0; k < SCAN_ITEMS; k++) {
            const Index i = first + k * SCAN_WGS + get_local_id(0);
            sum += i < end ? values[i] : 0;
        }
    }
    sum = group_sum(sum, scratch);
    if (get_local_id(0) == 0)
        totals[get_group_id(0)] = sum;
}

kernel __attribute__((reqd_work_group_size(SCAN_WGS, 1, 1)))
void scan_stretches(global const uint *values, Index n, Index stretch, global const uint *totals, global uint *sums)
{
    // The tile lets neighbours touch neighbouring addresses, while each scans a run of its own.
    local uint tile[SCAN_TILE], scratch[SCAN_WGS];
    const uint id = get_local_id(0);
    const Index start = get_group_id(0) * stretch, end = min(start + stretch, n);

    uint carry = 0;
    for (uint group = id; group < get_group_id(0); group += SCAN_WGS)
        carry += totals[group];
    carry = group_sum(carry, scratch);

    for (Index first = start; first < end; first += SCAN_TILE) {
        for (uint k = 0; k < SCAN_ITEMS; k++) {
            const uint i = k * SCAN_WGS + id;
            tile[i] = first + i < end ? values[first + i] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        local uint *run = tile + id * SCAN_ITEMS;
        uint run_sum = 0, tile_sum;
        for (uint k = 0; k < SCAN_ITEMS; k++)
            run_sum += run[k];
        uint sum = carry + group_scan(run_sum, &tile_sum, scratch);
        carry += tile_sum;
        for (uint k = 0; k < SCAN_ITEMS; k++) {
            const uint value = run[k];
            run[k] = sum;
            sum += value;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (uint k = 0; k < SCAN_ITEMS; k++) {
            const uint i = k * SCAN_WGS + id;
            if (first + i < end)
                sums[first + i] = tile[i];
        }
    }
}

#endif
