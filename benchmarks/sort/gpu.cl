// For more pairs than a tile holds.
// One launch for each byte of the keys, after Adinets and Merrill's Onesweep. A work-group counts
// the digits in its tile, orders the tile in local memory, learns from the states of the tiles
// before it where each digit goes on, and writes each digit's pairs there as one run. Tiles are
// as large as can be, because the two ends of a run share their sectors with other tiles.

#if !ONE_TILE

#include "blocks/subgroup.cl"
#include "histogram.cl"
#include "states.cl"
#include "tile.cl"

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
    const uint subgroup = subgroup_index(), tile = get_group_id(0);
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
    uint first_rank = sum_before(own_total, subgroup_totals, scratch);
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

#endif
