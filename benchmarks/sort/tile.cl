// What a work-group does with its tile: load, count, order and store.
//
// Each sub-group owns ITEMS consecutive rows, with a pair for each lane. Ranks are handed out by
// sub-group, then by row, then by lane, which keeps the sort stable.

#ifndef SORT_TILE_CL
#define SORT_TILE_CL

#include "blocks/inline.cl"
#include "blocks/prefetch.cl"
#include "blocks/subgroup.cl"
#include "pairs.cl"
#include "states.cl"

#define SUBGROUPS (WGS / SUBGROUP_SIZE)
// What fills up the last tile. It sorts behind every real pair.
#define PADDING ((uint2)UINT_MAX)
// The unit in which a GPU's cache is written. Narrow sub-groups ignore it: their windows would be mostly overlap.
#define SECTOR_BYTES 32
#define PER_SECTOR(type) (SUBGROUP_SIZE >= 32 ? SECTOR_BYTES / sizeof(type) : 1)

// The first DIGITS / DIGITS_EACH work-items each look after this many digits.
#define DIGITS_EACH ((DIGITS + WGS - 1) / WGS)

#if WGS % SUBGROUP_SIZE || DIGITS % DIGITS_EACH
#error "WGS must be a multiple of SUBGROUP_SIZE, and a power of two if it is below 128"
#endif

// Loads this work-item's pair of each row. The branches that look alike let the compiler settle
// the layout once, and not for each pair.
INLINE void load_rows(uint2 *pairs, Pairs from, uint tile, uint count)
{
    const uint mine = subgroup_index() * ITEMS * SUBGROUP_SIZE + subgroup_lane();
    const size_t first = (size_t)tile * TILE + mine;
    if (count < TILE) {
#pragma unroll
        for (int r = 0; r < ITEMS; r++)
            pairs[r] = mine + r * SUBGROUP_SIZE < count ? load_pair(from, first + r * SUBGROUP_SIZE) : PADDING;
    } else if (from.apart) {
#pragma unroll
        for (int r = 0; r < ITEMS; r++)
            pairs[r] = load_pair(from, first + r * SUBGROUP_SIZE);
    } else {
#pragma unroll
        for (int r = 0; r < ITEMS; r++)
            pairs[r] = load_pair(from, first + r * SUBGROUP_SIZE);
    }
}

// Asks the cache for the tile that lies AHEAD_KIB further on, so that its loads will be short.
INLINE void prefetch_ahead(Pairs from, uint tile, uint n)
{
    const Index first = (Index)tile * TILE + AHEAD_KIB * 1024 / sizeof(uint2);
    if (get_local_id(0) > 0 || first + TILE > n)
        return;
    if (from.apart) {
        prefetch_block(from.keys + first, TILE);
        prefetch_block(from.values + first, TILE);
    } else {
        prefetch_block((global const uint *)(from.joined + first), 2 * TILE);
    }
}

INLINE void count_rows(const uint2 *pairs, uint pass, local uint *counts)
{
#pragma unroll
    for (uint k = 0; k < DIGITS; k += SUBGROUP_SIZE)
        counts[k + subgroup_lane()] = 0;
    subgroup_barrier();
#pragma unroll
    for (int r = 0; r < ITEMS; r++)
        atomic_inc(&counts[digit_of(pairs[r].x, pass)]);
}

INLINE uint total_of(local const uint *counts, uint digit)
{
    uint total = 0;
#pragma unroll
    for (uint s = 0; s < SUBGROUPS; s++)
        total += counts[s * DIGITS + digit];
    return total;
}

// Returns the sum of the values of the work-items before this one. It holds a barrier.
INLINE uint sum_before(uint value, local uint *subgroup_totals, local uint *scratch)
{
    const uint lane = subgroup_lane(), subgroup = subgroup_index();
    const uint running = subgroup_running_sum(value, scratch);
    if (lane == SUBGROUP_SIZE - 1)
        subgroup_totals[subgroup] = running;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint earlier_part = 0;
    for (uint first = 0, s = lane; first < SUBGROUPS; first += SUBGROUP_SIZE, s += SUBGROUP_SIZE)
        earlier_part += s < subgroup ? subgroup_totals[s] : 0;
    return running + (subgroup_sum(earlier_part, scratch) - value);
}

// Replaces each sub-group's count of the digit by its first rank, and returns the rank after all.
INLINE uint counts_to_ranks(local uint *counts, uint digit, uint rank)
{
#pragma unroll
    for (uint s = 0; s < SUBGROUPS; s++) {
        const uint count = counts[s * DIGITS + digit];
        counts[s * DIGITS + digit] = rank;
        rank += count;
    }
    return rank;
}

INLINE void order_rows(const uint2 *pairs, uint pass, local uint *next_ranks, local uint2 *ordered, local uint *scratch)
{
    const uint lane = subgroup_lane();
    SUBGROUP_UNROLL
    for (int r = 0; r < ITEMS; r++) {
        // Shifts the pass's byte to the top of the key, and from there to the bottom.
        // Given digit_of, the compiler would keep every digit from count_rows in a register.
        const uint digit = pairs[r].x << (24 - 8 * pass) >> 24;
        const Lanes same = subgroup_match(digit, scratch);
        const uint rank = next_ranks[digit] + (uint)popcount(same & lanes_before(lane));
        subgroup_barrier();
        const bool last_with_digit = same >> lane == 1;
        if (last_with_digit)
            next_ranks[digit] = rank + 1;
        subgroup_barrier();
        ordered[rank] = pairs[r];
    }
}

// A sector that is written in two parts costs far more than a whole one. So the sub-groups read
// windows that overlap, and each writes the sectors that begin in the first `step` of its window.
INLINE void store_runs(local const uint2 *ordered, uint count, local const uint *offsets, uint pass, Pairs to, uint sector)
{
    const uint lane = subgroup_lane(), step = SUBGROUP_SIZE + 1 - sector;
    SUBGROUP_UNROLL
    for (uint start = 0; start < TILE; start += SUBGROUPS * step) {
        const uint rank = start + subgroup_index() * step + lane;
        const uint2 pair = ordered[min(rank, TILE - 1u)];
        const uint place = offsets[digit_of(pair.x, pass)] + rank;
        const uint sector_start = lane - min(place % sector, rank);
        if (sector_start < (rank < count ? step : 0))
            store_pair(pair, to, place);
    }
}

#endif
