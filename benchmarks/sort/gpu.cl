// One launch for each byte of the keys, after Adinets and Merrill's Onesweep. A work-group counts
// the digits in its tile, orders the tile in local memory, learns from the states of the tiles
// before it where each digit goes on, and writes each digit's pairs there as one run.
//
// Each sub-group owns ITEMS consecutive rows of 32 pairs. Ranks are handed out by sub-group, then
// by row, then by lane, which keeps the sort stable.

#include "blocks/subgroup.cl"
#include "histogram.cl"
#include "pairs.cl"
#include "states.cl"

#define SUBGROUPS (WGS / SUBGROUP_SIZE)
// The first DIGITS / DIGITS_EACH work-items each look after this many digits.
#define DIGITS_EACH ((DIGITS + WGS - 1) / WGS)

#if WGS % SUBGROUP_SIZE || DIGITS % DIGITS_EACH
#error "WGS must be 32, 64, 128, or a multiple of 32 from 256 up"
#endif

// What fills up the last tile. It sorts behind every real pair.
#define PADDING ((uint2)UINT_MAX)

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void move_pairs(global uint *keys, global uint *values, global uint2 *joined_from, global uint2 *joined_to,
                uint n, uint pass, uint passes, global uint *states)
{
    local uint2 ordered[TILE];
    // First how often each sub-group has each digit, and then the next rank that it hands out.
    local uint ranks[SUBGROUPS * DIGITS];
    local uint offsets[DIGITS], subgroup_totals[SUBGROUPS], scratch[SUBGROUP_SCRATCH(WGS)];

    const Pairs from = {pass == 0, keys, values, joined_from}, to = {pass == passes - 1, keys, values, joined_to};
    const uint id = get_local_id(0), lane = subgroup_lane(), subgroup = subgroup_index(), tile = get_group_id(0);
    const uint count = min(n - tile * TILE, (uint)TILE), mine = subgroup * ITEMS * SUBGROUP_SIZE + lane;
    const size_t first = (size_t)tile * TILE + mine;
    volatile global uint *tile_0 = states + state_row(n, pass, 0), *own_states = tile_0 + (size_t)tile * DIGITS;
    local uint *own_ranks = ranks + subgroup * DIGITS;

    uint2 pairs[ITEMS];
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
#if AHEAD
    if (id == 0 && (ulong)(tile + AHEAD + 1) * TILE <= n) {
        const size_t ahead = (size_t)(tile + AHEAD) * TILE;
        if (from.apart) {
            asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(keys + ahead), "r"(TILE * 4));
            asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(values + ahead), "r"(TILE * 4));
        } else
            asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(joined_from + ahead), "r"(TILE * 8));
    }
#endif

#pragma unroll
    for (uint k = 0; k < DIGITS; k += SUBGROUP_SIZE)
        own_ranks[k + lane] = 0;
    subgroup_barrier();
#pragma unroll
    for (int r = 0; r < ITEMS; r++)
        atomic_inc(&own_ranks[digit_of(pairs[r].x, pass)]);
    barrier(CLK_LOCAL_MEM_FENCE);

    const bool has_digits = id < DIGITS / DIGITS_EACH;
    uint totals[DIGITS_EACH], own_total = 0;
    if (has_digits) {
#pragma unroll
        for (uint k = 0; k < DIGITS_EACH; k++) {
            totals[k] = 0;
#pragma unroll
            for (uint s = 0; s < SUBGROUPS; s++)
                totals[k] += ranks[s * DIGITS + id * DIGITS_EACH + k];
            own_states[id * DIGITS_EACH + k] = OWN_COUNT + totals[k];
            own_total += totals[k];
        }
    }
    uint own_start = subgroup_running_sum(own_total, scratch);
    if (lane == SUBGROUP_SIZE - 1)
        subgroup_totals[subgroup] = own_start;
    barrier(CLK_LOCAL_MEM_FENCE);
    own_start += subgroup_sum(lane < subgroup ? subgroup_totals[lane] : 0, scratch) - own_total;
    if (has_digits) {
        uint rank = own_start;
#pragma unroll
        for (uint k = 0; k < DIGITS_EACH; k++) {
#pragma unroll
            for (uint s = 0; s < SUBGROUPS; s++) {
                local uint *entry = &ranks[s * DIGITS + id * DIGITS_EACH + k];
                const uint counted = *entry;
                *entry = rank;
                rank += counted;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

#if EARLY
    if (has_digits) {
#pragma unroll
        for (uint k = 0; k < DIGITS_EACH; k++) {
            const uint digit = id * DIGITS_EACH + k, place = look_back(tile_0 + digit, tile, from, pass, digit);
            own_states[digit] = PLACE + place + totals[k];
            offsets[digit] = place - own_start;
            own_start += totals[k];
        }
    }
#endif
    SUBGROUP_UNROLL
    for (int r = 0; r < ITEMS; r++) {
#if CSE
        const uint digit = digit_of(pairs[r].x, pass);
#else
        const uint digit = pairs[r].x << (24 - 8 * pass) >> 24;
#endif
#if RANK == 1
        const uint rank = atomic_inc(&own_ranks[digit]);
#else
        const uint same = subgroup_match(digit, scratch);
        const uint rank = own_ranks[digit] + popcount(same & ((1u << lane) - 1));
        subgroup_barrier();
        if (same >> lane == 1)
            own_ranks[digit] = rank + 1;
        subgroup_barrier();
#endif
        ordered[rank] = pairs[r];
    }

#if !EARLY
    if (has_digits) {
#pragma unroll
        for (uint k = 0; k < DIGITS_EACH; k++) {
            const uint digit = id * DIGITS_EACH + k, place = look_back(tile_0 + digit, tile, from, pass, digit);
            own_states[digit] = PLACE + place + totals[k];
            offsets[digit] = place - own_start;
            own_start += totals[k];
        }
    }
#endif
    barrier(CLK_LOCAL_MEM_FENCE);

    if (count < TILE) {
        for (uint i = id; i < count; i += WGS)
            store_pair(ordered[i], to, offsets[digit_of(ordered[i].x, pass)] + i);
    } else if (to.apart) {
#pragma unroll
        for (uint k = 0; k < ITEMS; k++) {
            const uint i = k * WGS + id;
            store_pair(ordered[i], to, offsets[digit_of(ordered[i].x, pass)] + i);
        }
    } else {
#pragma unroll
        for (uint k = 0; k < ITEMS; k++) {
            const uint i = k * WGS + id;
            store_pair(ordered[i], to, offsets[digit_of(ordered[i].x, pass)] + i);
        }
    }
}
