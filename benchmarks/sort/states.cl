// How a tile learns, within one launch, where its pairs with each digit belong.
//
// A pass has a row of states for each tile, with a state for each digit. A tile publishes its own
// counts early. Later it adds up the rows before its own, back to the nearest that holds a place,
// and publishes the place at which the next tile goes on. A first row holds where each digit starts.
//
// Nobody waits for long: after PATIENCE looks at empty states, the reader counts for itself and sets
// fell_back. So a pass ends under any schedule. Volatile accesses are assumed to move 32 bits whole.

#ifndef SORT_STATES_CL
#define SORT_STATES_CL

#include "blocks/index.cl"
#include "pairs.cl"

#define DIGITS 256
#define TILE (WGS * ITEMS)

// A state is EMPTY, or OWN_COUNT plus a count of at most TILE, or PLACE plus a place.
#define EMPTY 0u
#define OWN_COUNT 1u
#define PLACE (OWN_COUNT + TILE + 1)

uint digit_of(uint key, uint pass)
{
#ifdef NVIDIA_SM
    // One instruction picks a byte. Selector 4 fills the other three with the second operand.
    uint digit;
    asm("prmt.b32 %0, %1, 0, %2;" : "=r"(digit) : "r"(key), "r"(0x4440 + pass));
    return digit;
#else
    return (key >> 8 * pass) % DIGITS;
#endif
}

// Returns the index of the state of digit 0. Tile -1 is the first row.
size_t state_row(uint n, uint pass, int tile) { return ((size_t)pass * ((n - 1) / TILE + 2) + 1 + tile) * DIGITS; }

uint count_in_tile(Pairs from, int tile, uint pass, uint digit)
{
    uint count = 0;
#pragma unroll 1
    for (uint i = 0; i < TILE; i++)
        count += digit_of(load_key(from, (size_t)tile * TILE + i), pass) == digit;
    return count;
}

// Returns the place of the tile's first pair with the digit. column is that digit's state in tile 0.
uint look_back(volatile global uint *column, int tile, Pairs from, uint pass, uint digit, global uint *fell_back)
{
    uint skipped = 0, looks = 0;
    for (Offset earlier = tile - 1;;) {
        uint state = column[earlier * DIGITS];
        if (state >= PLACE)
            return state - PLACE + skipped;
        // This may replace a place that has just come, which only makes others look further back.
        if (state == EMPTY && ++looks > PATIENCE) {
            column[earlier * DIGITS] = state = OWN_COUNT + count_in_tile(from, earlier, pass, digit);
            *fell_back = true;
        }
        if (state != EMPTY) {
            skipped += state - OWN_COUNT;
            earlier--;
        }
    }
}

#endif
