// What comes before the passes: one reading of the keys counts the digits of all their bytes, and
// empties the states on the way. A scan of the counts then gives each pass its first row.

#include "blocks/group.cl"
#include "states.cl"

#define KEY_BYTES 4
#define BINS (KEY_BYTES * DIGITS)
// How many vectors of keys a work-item has in flight.
#define LOADS 4

kernel void clear_histogram(global uint *histogram) { histogram[get_global_id(0)] = 0; }

void tally_key(uint key, local uint *copy)
{
#pragma unroll
    for (uint pass = 0; pass < KEY_BYTES; pass++)
        atomic_inc(&copy[(pass * DIGITS + digit_of(key, pass)) * COPIES]);
}

kernel __attribute__((reqd_work_group_size(COUNT_WGS, 1, 1)))
void count_digits(global const uint *restrict keys, uint n, uint passes, global uint *restrict histogram, global uint *restrict states)
{
    // Neighbours use different copies of a bin, which lie in different banks of local memory.
    local uint tally[BINS * COPIES];
    const uint id = get_local_id(0);
    local uint *copy = tally + id % COPIES;

    for (uint i = id; i < BINS * COPIES; i += COUNT_WGS)
        tally[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint blocks = n / (4 * LOADS * COUNT_WGS);
    for (uint block = get_group_id(0); block < blocks; block += get_num_groups(0)) {
        global const uint4 *mine = (global const uint4 *)keys + block * LOADS * COUNT_WGS + id;
        uint4 loaded[LOADS];
#pragma unroll
        for (int k = 0; k < LOADS; k++)
            loaded[k] = mine[k * COUNT_WGS];
#pragma unroll
        for (int k = 0; k < LOADS; k++) {
            tally_key(loaded[k].x, copy);
            tally_key(loaded[k].y, copy);
            tally_key(loaded[k].z, copy);
            tally_key(loaded[k].w, copy);
        }
    }
    for (size_t i = blocks * 4 * LOADS * COUNT_WGS + get_global_id(0); i < n; i += get_global_size(0))
        tally_key(keys[i], copy);
    for (size_t i = get_global_id(0); i < state_row(n, passes, -1) / 4; i += get_global_size(0))
        ((global uint4 *)states)[i] = EMPTY;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint bin = id; bin < BINS; bin += COUNT_WGS) {
        uint count = 0;
        for (uint k = 0; k < COPIES; k++)
            count += tally[bin * COPIES + (bin + k) % COPIES];
        atomic_add(&histogram[bin], count);
    }
}

// One work-group for each pass. A work-item takes a vector of 4 digits at a time.
kernel __attribute__((reqd_work_group_size(START_WGS, 1, 1)))
void start_digits(global const uint4 *histogram, uint n, global uint *states)
{
    local uint scratch[START_WGS];
    global uint4 *first_row = (global uint4 *)(states + state_row(n, get_group_id(0), -1));
    for (uint first = 0, place = PLACE; first < DIGITS / 4; first += START_WGS) {
        const uint4 v = histogram[get_group_id(0) * (DIGITS / 4) + first + get_local_id(0)];
        uint total;
        const uint before = group_scan(v.x + v.y + v.z + v.w, &total, scratch);
        first_row[first + get_local_id(0)] = place + before + (uint4)(0, v.x, v.x + v.y, v.x + v.y + v.z);
        place += total;
    }
}
