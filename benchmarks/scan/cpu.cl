// One pass over memory, with a work-item for each core. A work-item draws tiles that fit its cache.
// While it scans one from the cache, it sums the next from memory, so reads and writes overlap.
// The tiles' states give it the sum of all before.

#include "blocks/index.cl"
#include "blocks/stream.cl"
#include "blocks/vector.cl"

#define WIDTH 16
#define TILE (LINES * WIDTH)

#include "states.cl"

#if LINES % STREAMS
#error "LINES must be a multiple of STREAMS"
#endif

uint sum_of_lanes(uint16 v)
{
    const uint4 quarters = v.lo.lo + v.lo.hi + v.hi.lo + v.hi.hi;
    return quarters.x + quarters.y + quarters.z + quarters.w;
}

uint look_back(volatile global State *states, Offset tile, global const uint *values)
{
    uint sum = 0;
    State state;
    do {
        state = await_state(states, --tile, values);
        sum += sum_of(state);
    } while (kind_of(state) != PREFIX);
    return sum;
}

// Scans the tile at from, and returns the sum of the tile at next. It reads that in STREAMS parts at
// once, for which a core's prefetcher fetches more than for one.
//
// Four doublings give each lane the sum of the 16 values that end at it. That is what the running
// sum has gained since the same lane of the line before.
uint scan_and_sum(global const uint16 *from, uint carry, global uint16 *to, global const uint16 *next)
{
    uint16 running = carry, next_sums = 0, last_1 = 0, last_2 = 0, last_4 = 0, last_8 = 0;
    for (uint i = 0; i < LINES; i++) {
        next_sums += next[i % STREAMS * (LINES / STREAMS) + i / STREAMS];
        const uint16 of_1 = from[i];
        const uint16 of_2 = of_1 + (uint16)(last_1.sf, of_1.lo, of_1.s89ab, of_1.scde);
        const uint16 of_4 = of_2 + (uint16)(last_2.sef, of_2.lo, of_2.s89ab, of_2.scd);
        const uint16 of_8 = of_4 + (uint16)(last_4.scdef, of_4.lo, of_4.s89ab);
        running += of_8 + (uint16)(last_8.hi, of_8.lo);
        STREAM_STORE(running - of_1, to + i);
        last_1 = of_1;
        last_2 = of_2;
        last_4 = of_4;
        last_8 = of_8;
    }
    return sum_of_lanes(next_sums);
}

// The word after the last tile's state counts the tiles that have been drawn.
kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void scan_tiles(global const uint *restrict values, Index n, volatile global State *states, global uint *restrict sums)
{
    const Index whole_tiles = n / TILE;
    volatile global uint *drawn = (volatile global uint *)(states + whole_tiles);
    global const uint16 *lines = (global const uint16 *)values;

    Index tile = atomic_inc(drawn);
    uint16 first_sums = 0;
    for (uint i = 0; i < LINES && tile < whole_tiles; i++)
        first_sums += lines[tile * LINES + i];
    uint total = sum_of_lanes(first_sums);

    while (tile < whole_tiles) {
        states[tile] = make_state(OWN_SUM, total);
        const uint carry = look_back(states, tile, values);
        states[tile] = make_state(PREFIX, carry + total);

        const Index next = atomic_inc(drawn);
        total = scan_and_sum(lines + tile * LINES, carry, (global uint16 *)sums + tile * LINES,
                             lines + (next < whole_tiles ? next : tile) * LINES);
        tile = next;
    }
    STREAM_FENCE();

    if (tile == whole_tiles) {
        uint sum = look_back(states, tile, values);
        for (Index i = tile * TILE; i < n; i++) {
            sums[i] = sum;
            sum += values[i];
        }
    }
}
