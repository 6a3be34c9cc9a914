// Two launches, with nothing to clear and no global atomics. Each bin has an owner: a work-group
// that counts its SHARE of the bins in local memory. `deal` groups each tile of the image by owner,
// and `count` has each owner collect its segment of every tile.
//
// Bins are owned in runs of RUN. One run for each owner makes a lap, and each lap starts at another
// owner, so that a crowded region spreads over all of them whatever its shape.
// The host repeats both kernels for each range of OWNERS * SHARE bins.
//
// A work-item loads the image in LOADS vectors of 4 values. A counter has 4 bytes.

#include "blocks/index.cl"

#if (OWNERS & (OWNERS - 1)) || RUN % 4 || SHARE % RUN || SHARE > 8192 || WGS % TEAM
#error "OWNERS must be a power of two, 4 must divide RUN, RUN must divide SHARE, TEAM must divide WGS, and SHARE is at most 8192"
#endif

#define ITEMS (4 * LOADS)
#define TILE (WGS * ITEMS)
#define NO_BIN UINT_MAX

// An entry is the offset in bytes of a bin's counter, in 16 bits. Segments are padded to whole
// vectors of 8 entries with the offset of a spare counter, so that `count` tests nothing.
// 8192 is the largest power of two for which that offset fits.
#define SPARE (4u * SHARE)
#define TILE_VECTORS (TILE / 8 + OWNERS)

// Odd steps near 0.618 of a lap, the golden ratio, spread any few laps evenly around the owners.
#define LAP_STEP (OWNERS * 618 / 1000 | 1)

// These kernels last microseconds, and their loops a few turns, so the set-up of a loop counts.
// This one shares 0 to n - 1 among the work-items in a number of turns that the compiler knows.
// The other loops are not unrolled.
#define FOR_SHARE_OF(i, n) \
    for (uint turn = 0, i = id; turn < (n + WGS - 1) / WGS && (n % WGS == 0 || i < n); turn++, i += WGS)

uint owner_of(uint bin)
{
    return (bin / RUN + bin / (RUN * OWNERS) * LAP_STEP) % OWNERS;
}

uint entry_of(uint bin)
{
    return 4 * (bin / (RUN * OWNERS) * RUN + bin % RUN);
}

uint4 load_four(global const uint *image, Index at, uint n)
{
    if (at + 4 <= n)
        return *(global const uint4 *)(image + at);
    return (uint4)(at < n ? image[at] : NO_BIN, at + 1 < n ? image[at + 1] : NO_BIN,
                   at + 2 < n ? image[at + 2] : NO_BIN, NO_BIN);
}

// Runs a statement for each k whose bin is in range. Mostly all are, and then none is tested.
#define FOR_EACH_IN_RANGE(statement)                                    \
    if (all_in_range) {                                                 \
        _Pragma("unroll") for (int k = 0; k < ITEMS; k++) statement;    \
    } else {                                                            \
        _Pragma("unroll") for (int k = 0; k < ITEMS; k++) if (bin[k] < bins) statement; \
    }

// A segment is its first vector in the tile, in the high half of a word, and the vector past its
// last in the low half.
kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void deal(global const uint *restrict image, uint n, uint first_bin, uint bins,
          global uint4 *restrict entries, global uint *restrict segments)
{
    local uint places[OWNERS], dealt;
    local union { ushort entries[8 * TILE_VECTORS]; uint4 vectors[TILE_VECTORS]; } grouped;
    const uint id = get_local_id(0);
    const size_t tile = get_group_id(0);

    uint bin[ITEMS], rank[ITEMS];
    uint4 loaded[LOADS], highest = 0;
#pragma unroll
    for (int k = 0; k < LOADS; k++)
        loaded[k] = (tile + 1) * TILE <= n ? ((global const uint4 *)image)[tile * (TILE / 4) + k * WGS + id]
                                           : load_four(image, tile * TILE + 4 * (k * WGS + id), n);
    FOR_SHARE_OF(owner, OWNERS)
        places[owner] = 0;
    if (id == 0)
        dealt = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        const uint4 four = loaded[k] - first_bin;
        bin[4 * k] = four.x, bin[4 * k + 1] = four.y, bin[4 * k + 2] = four.z, bin[4 * k + 3] = four.w;
        highest = max(highest, four);
    }
    const bool all_in_range = max(max(highest.x, highest.y), max(highest.z, highest.w)) < bins;
    FOR_EACH_IN_RANGE(rank[k] = atomic_inc(&places[owner_of(bin[k])]))
    barrier(CLK_LOCAL_MEM_FENCE);

    // The segments may lie in any order, so no prefix sum is needed.
    FOR_SHARE_OF(owner, OWNERS) {
        const uint length = (places[owner] + 7) / 8, start = atomic_add(&dealt, length);
        places[owner] = 8 * start;
        if (length > 0)
            grouped.vectors[start + length - 1] = SPARE << 16 | SPARE;
        segments[tile * OWNERS + owner] = start << 16 | (start + length);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_IN_RANGE(grouped.entries[places[owner_of(bin[k])] + rank[k]] = entry_of(bin[k]))
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
    for (uint vector = id; vector < dealt; vector += WGS)
        entries[tile * TILE_VECTORS + vector] = grouped.vectors[vector];
}

void count_pair(local uint *counts, uint pair)
{
    atomic_inc((local uint *)((local char *)counts + (pair & 0xffff)));
    atomic_inc((local uint *)((local char *)counts + (pair >> 16)));
}

// TEAM work-items share a segment.
kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void count(global const uint4 *restrict entries, global const uint *restrict segments, uint tiles,
           uint first_bin, uint bins, global uchar *restrict histogram)
{
    local union { uint each[SHARE + 1]; uint4 fours[SHARE / 4]; } counts;
    const uint id = get_local_id(0), owner = get_group_id(0);
    segments += owner;

    uint next = id / TEAM < tiles ? segments[id / TEAM * OWNERS] : 0;
    FOR_SHARE_OF(four, SHARE / 4)
        counts.fours[four] = 0;
    if (id == 0)
        counts.each[SHARE] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
    for (uint tile = id / TEAM; tile < tiles; tile += WGS / TEAM) {
        const uint start = next >> 16, end = next & 0xffff;
        if (tile + WGS / TEAM < tiles)
            next = segments[(size_t)(tile + WGS / TEAM) * OWNERS];
#pragma unroll 1
        for (uint vector = start + id % TEAM; vector < end; vector += TEAM) {
            const uint4 eight = entries[(size_t)tile * TILE_VECTORS + vector];
            count_pair(counts.each, eight.x);
            count_pair(counts.each, eight.y);
            count_pair(counts.each, eight.z);
            count_pair(counts.each, eight.w);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    histogram += first_bin;
    FOR_SHARE_OF(four, SHARE / 4) {
        const uint lap = 4 * four / RUN;
        const uint bin = (lap * OWNERS + (owner - lap * LAP_STEP) % OWNERS) * RUN + 4 * four % RUN;
        if (bin + 4 <= bins)
            *(global uchar4 *)(histogram + bin) = convert_uchar4(min(counts.fours[four], (uint4)UCHAR_MAX));
        else
            for (uint k = 0; bin + k < bins; k++)
                histogram[bin + k] = min(counts.each[4 * four + k], (uint)UCHAR_MAX);
    }
}
