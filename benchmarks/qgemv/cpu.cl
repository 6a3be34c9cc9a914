// A core takes a share of the tiles of ROWS rows, with a row in each lane of a vector, and reads it as STREAMS
// streams. Their sums hide the latency of each other's multiply-adds, and they share each load of x.
// A block of a tile is BITS vectors of words, each word with neighbouring codes of one row, and then the scales.
//
// A code costs a mask, a conversion and a multiply-add. It is not shifted down, since x is scaled down once to match.
// Nor is its bias taken off, since a block's sum starts at minus the bias times the sum of x. The last code of a word
// has no bias, and uses the word's sign.

#include "blocks/prefetch.cl"
#include "blocks/share.cl"
#include "blocks/vector.cl"

typedef VECTOR(float, ROWS) Floats;
typedef VECTOR(int, ROWS) Words;

#define WORD_CODES (32 / BITS)
#define BLOCK_WORDS (ROWS * BITS + ROWS / 2)
#define AHEAD_WORDS (AHEAD_BYTES / 4 / STREAMS)

// The sums stay in registers only if every loop over them is unrolled.
#define FOR_STREAM(s) _Pragma("unroll") for (uint s = 0; s < STREAMS; s++)
#define FOR_VECTOR(v) _Pragma("unroll") for (uint v = 0; v < VECTORS; v++)

#if BITS == 4
#define SHIFTS (float8)(1, 0x1p-4f, 0x1p-8f, 0x1p-12f, 0x1p-16f, 0x1p-20f, 0x1p-24f, 0x1p-28f)
#define BIASES (float8)(8, 8, 8, 8, 8, 8, 8, 0)
#else
#define SHIFTS (float8)(1, 0x1p-8f, 0x1p-16f, 0x1p-24f, 1, 0x1p-8f, 0x1p-16f, 0x1p-24f)
#define BIASES (float8)(128, 128, 128, 0, 128, 128, 128, 0)
#endif

// What a block needs of one vector.
typedef struct {
    float scaled[32], start;
} Columns;

void prepare(global Columns *to, global const half *x)
{
    float8 sums = 0;
    for (uint i = 0; i < 4; i++) {
        const float8 values = vload_half8(i, x);
        UNALIGNED(float8, to->scaled + 8 * i) = values * SHIFTS;
        sums -= values * BIASES;
    }
    to->start = dot(sums.lo + sums.hi, (float4)1);
}

kernel void multiply_share(global const int *restrict tiles, global const half *restrict x, global float *restrict y,
                           uint m, uint blocks, global float *restrict scratch, Index scratch_each)
{
    global Columns *all_columns = (global Columns *)(scratch + group_index() * scratch_each);
    for (uint i = 0; i < blocks * VECTORS; i++)
        prepare(all_columns + i, x + (i % VECTORS * blocks + i / VECTORS) * 32);

    const Span share = share_of(0, (m + ROWS - 1) / ROWS, 1);
    const uint run = (share.end - share.begin + STREAMS - 1) / STREAMS;
    for (uint first = share.begin; first < share.begin + run; first++) {
        // A stream that has run out repeats the last tile.
        uint tile[STREAMS];
        FOR_STREAM(s) tile[s] = min(first + s * run, share.end - 1);
        Floats sums[STREAMS][VECTORS] = {0};
        for (uint block = 0; block < blocks; block++) {
            global const Columns *columns = all_columns + block * VECTORS;
            global const int *from[STREAMS];
            Floats unscaled[STREAMS][VECTORS];
            FOR_STREAM(s) {
                from[s] = tiles + ((Index)tile[s] * blocks + block) * BLOCK_WORDS;
                FOR_VECTOR(v) unscaled[s][v] = columns[v].start;
                PREFETCH(from[s] + AHEAD_WORDS + BITS * ROWS);
            }
#pragma unroll 1
            for (uint word = 0; word < BITS; word++) {
                FOR_STREAM(s) PREFETCH(from[s] + AHEAD_WORDS + word * ROWS);
#pragma unroll
                for (uint i = 0; i < WORD_CODES; i++) {
                    const int mask = ((1u << BITS) - 1) << (i * BITS);
                    Floats codes[STREAMS];
                    FOR_STREAM(s) codes[s] = VECTOR(convert_float, ROWS)(UNALIGNED(Words, from[s] + word * ROWS) & mask);
                    FOR_VECTOR(v) FOR_STREAM(s) unscaled[s][v] += codes[s] * columns[v].scaled[word * WORD_CODES + i];
                }
            }
            FOR_STREAM(s) {
                const Floats scales = VECTOR(vload_half, ROWS)(0, (global const half *)(from[s] + ROWS * BITS));
                FOR_VECTOR(v) sums[s][v] += scales * unscaled[s][v];
            }
        }
        FOR_STREAM(s) FOR_VECTOR(v) {
            const uint row = tile[s] * ROWS;
            float lanes[ROWS];
            VECTOR(vstore, ROWS)(sums[s][v], 0, lanes);
            for (uint lane = 0; lane < min(m - row, (uint)ROWS); lane++)
                y[v * m + row + lane] = lanes[lane];
        }
    }
}
