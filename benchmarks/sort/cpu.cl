// Each work-item owns one stretch of the pairs. In each pass it counts the digits in its stretch,
// and then, knowing everybody's counts, moves its pairs to their places in turn.

#include "blocks/index.cl"
#include "pairs.cl"

#define DIGITS (1u << DIGIT_BITS)

uint digit_of(uint key, uint pass) { return (key >> pass * DIGIT_BITS) % DIGITS; }
size_t stretch_start(uint n, uint stretch) { return part_start(n, stretch, get_global_size(0)); }

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void count_digits(global uint *keys, global uint2 *joined, uint n, uint pass, global uint *counts)
{
    const Pairs from = {pass == 0, keys, 0, joined};
    const uint me = get_global_id(0);
    const size_t end = stretch_start(n, me + 1);

    uint tally[DIGITS] = {0};
    for (size_t i = stretch_start(n, me); i < end; i++)
        tally[digit_of(load_key(from, i), pass)]++;
    for (uint digit = 0; digit < DIGITS; digit++)
        counts[me * DIGITS + digit] = tally[digit];
}

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void move_pairs(global uint *keys, global uint *values, global uint2 *joined_from, global uint2 *joined_to,
                uint n, uint pass, uint passes, global const uint *counts)
{
    const Pairs from = {pass == 0, keys, values, joined_from}, to = {pass == passes - 1, keys, values, joined_to};
    const uint me = get_global_id(0);
    const size_t end = stretch_start(n, me + 1);

    uint places[DIGITS], place = 0;
    for (uint digit = 0; digit < DIGITS; digit++) {
        for (uint stretch = 0; stretch < get_global_size(0); stretch++) {
            if (stretch == me)
                places[digit] = place;
            place += counts[stretch * DIGITS + digit];
        }
    }
    for (size_t i = stretch_start(n, me); i < end; i++) {
        const uint2 pair = load_pair(from, i);
        store_pair(pair, to, places[digit_of(pair.x, pass)]++);
    }
}
