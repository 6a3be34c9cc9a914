// One pass over memory, with a work-item for each core. A work-item draws tiles that fit its cache.
// While it scans one from the cache, it sums the next from memory, so reads and writes overlap.
// The tiles' states give it the sum of all before.

#include "blocks/stream.cl"
#include "blocks/vector.cl"

#define WIDTH 16
#define TILE (LINES * WIDTH)

#include "states.cl"

// Each lane becomes the sum of the lanes up to it.
uint16 running_sums(uint16 v)
{
    v += (uint16)(0, v.s01234567, v.s89ab, v.scde);
    v += (uint16)((uint2)0, v.s01234567, v.s89ab, v.scd);
    v += (uint16)((uint4)0, v.s01234567, v.s89ab);
    return v + (uint16)((uint8)0, v.s01234567);
}

uint look_back(volatile global State *states, long tile, global const uint *values)
{
    uint sum = 0;
    State state;
    do {
        state = await_state(states, --tile, values);
        sum += sum_of(state);
    } while (kind_of(state) != PREFIX);
    return sum;
}

// Scans the tile at from, and returns the sum of the tile at next.
uint scan_and_sum(global const uint16 *from, uint16 carry, global uint16 *to, global const uint16 *next)
{
    uint16 next_sums = 0;
    for (uint i = 0; i < LINES; i++) {
        next_sums += next[i];
        const uint16 line = from[i], running = running_sums(line);
        STREAM_STORE(carry + running - line, to + i);
        carry += running.sf;
    }
    return running_sums(next_sums).sf;
}

// The word after the last tile's state counts the tiles that have been drawn.
kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void scan_tiles(global const uint *restrict values, ulong n, volatile global State *states, global uint *restrict sums)
{
    const ulong whole_tiles = n / TILE;
    volatile global uint *drawn = (volatile global uint *)(states + whole_tiles);
    global const uint16 *lines = (global const uint16 *)values;

    ulong tile = atomic_inc(drawn);
    uint16 first_sums = 0;
    for (uint i = 0; i < LINES && tile < whole_tiles; i++)
        first_sums += lines[tile * LINES + i];
    uint total = running_sums(first_sums).sf;

    while (tile < whole_tiles) {
        states[tile] = make_state(OWN_SUM, total);
        const uint carry = look_back(states, tile, values);
        states[tile] = make_state(PREFIX, carry + total);

        const ulong next = atomic_inc(drawn);
        total = scan_and_sum(lines + tile * LINES, carry, (global uint16 *)sums + tile * LINES,
                             lines + (next < whole_tiles ? next : tile) * LINES);
        tile = next;
    }
    STREAM_FENCE();

    if (tile == whole_tiles) {
        uint sum = look_back(states, tile, values);
        for (ulong i = tile * TILE; i < n; i++) {
            sums[i] = sum;
            sum += values[i];
        }
    }
}
