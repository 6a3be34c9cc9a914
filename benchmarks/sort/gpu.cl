// One launch for each byte of the keys, after Adinets and Merrill's Onesweep. A work-group counts
// the digits in its tile, orders the tile in local memory, learns from the states of the tiles
// before it where each digit goes on, and writes each digit's pairs there as one run. Tiles are
// as large as can be, because the two ends of a run share their sectors with other tiles.

#include "blocks/subgroup.cl"
#include "histogram.cl"
#include "states.cl"
#include "tile.cl"

// The first DIGITS / DIGITS_EACH work-items each look after this many digits.
#define DIGITS_EACH ((DIGITS + WGS - 1) / WGS)

#if WGS % SUBGROUP_SIZE || DIGITS % DIGITS_EACH
#error "WGS must be a multiple of SUBGROUP_SIZE, and a power of two if it is below 128"
#endif

SUBGROUP_KERNEL __attribute__((reqd_work_group_size(WGS, 1, 1)))
void move_pairs(global uint *keys, global uint *values, global uint2 *joined_from, global uint2 *joined_to,
                uint n, uint pass, uint passes, global uint *states, global uint *fell_back)
{
    local uint2 ordered[TILE];
    // First how often each sub-group has each digit, and then the next rank that it hands out.
    local uint ranks[SUBGROUPS * DIGITS];
    // A pair's place is its rank in the tile plus its digit's offset.
    local uint offsets[DIGITS];
    local uint subgroup_totals[SUBGROUPS], scratch[SUBGROUP_SCRATCH(WGS)];

    const Pairs from = {pass == 0, keys, values, joined_from}, to = {pass == passes - 1, keys, values, joined_to};
    const uint lane = subgroup_lane(), subgroup = subgroup_index(), tile = get_group_id(0);
    const uint count = min(n - tile * TILE, (uint)TILE), first_digit = subgroup_item() * DIGITS_EACH;
    volatile global uint *tile_0 = states + state_row(n, pass, 0), *own_states = tile_0 + (size_t)tile * DIGITS;

    uint2 pairs[ITEMS];
    load_rows(pairs, from, tile, count);
    prefetch_ahead(from, tile, n);
    count_rows(pairs, pass, ranks + subgroup * DIGITS);
    barrier(CLK_LOCAL_MEM_FENCE);

    uint totals[DIGITS_EACH], own_total = 0;
    for (uint k = 0; k < DIGITS_EACH && first_digit < DIGITS; k++) {
        totals[k] = total_of(ranks, first_digit + k);
        own_states[first_digit + k] = OWN_COUNT + totals[k];
        own_total += totals[k];
    }
    uint first_rank = subgroup_running_sum(own_total, scratch);
    if (lane == SUBGROUP_SIZE - 1)
        subgroup_totals[subgroup] = first_rank;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint earlier_part = 0;
    for (uint first = 0, s = lane; first < SUBGROUPS; first += SUBGROUP_SIZE, s += SUBGROUP_SIZE)
        earlier_part += s < subgroup ? subgroup_totals[s] : 0;
    first_rank += subgroup_sum(earlier_part, scratch) - own_total;
    for (uint k = 0, rank = first_rank; k < DIGITS_EACH && first_digit < DIGITS; k++)
        rank = counts_to_ranks(ranks, first_digit + k, rank);
    barrier(CLK_LOCAL_MEM_FENCE);

    order_rows(pairs, pass, ranks + subgroup * DIGITS, ordered, scratch);

    for (uint k = 0; k < DIGITS_EACH && first_digit < DIGITS; k++) {
        const uint digit = first_digit + k, place = look_back(tile_0 + digit, tile, from, pass, digit, fell_back);
        own_states[digit] = PLACE + place + totals[k];
        offsets[digit] = place - first_rank;
        first_rank += totals[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (to.apart)
        store_runs(ordered, count, offsets, pass, to, PER_SECTOR(uint));
    else
        store_runs(ordered, count, offsets, pass, to, PER_SECTOR(uint2));
}
