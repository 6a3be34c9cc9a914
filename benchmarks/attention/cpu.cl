// A core takes a share of all caches' splits, and keeps a running softmax over blocks of BLOCK keys. A block stays in
// the core's cache for its passes, each for HEADS queries. Both products keep their sums in registers. While it scores
// a block's keys a core prefetches the values, and while it weighs those it prefetches the next keys.

#define MERGE_BATCH 1

#include "attention/parts.cl"
#include "blocks/inline.cl"
#include "blocks/loops.cl"
#include "blocks/prefetch.cl"
#include "blocks/share.cl"
#include "attention/cpu_lanes.cl"

#define PASSES CEIL_DIV(GROUPED, HEADS)
// A vector of scores has SLOTS lanes for each of KEYS keys. The first HEADS of them are in use.
#define KEYS (LANES / SLOTS)
// The values are weighed in STRIPS of WIDTH pieces, whose sums take up to three quarters of the registers.
#define REGISTERS (2 * LANES)
#define STRIPS CEIL_DIV(PIECES, 3 * REGISTERS / 4 / HEADS)
#define WIDTH CEIL_DIV(PIECES, STRIPS)

typedef union {
    Floats all;
    float of[KEYS][SLOTS];
} Scores;

// The running softmax of a pass's queries.
typedef struct {
    Floats queries[PIECES][HEADS], sums[HEADS][PIECES];
    // Each lane of a slot has the query's largest score, the factor by which the earlier blocks' weights shrink, and
    // a part of the total weight.
    Scores largest, shrink, totals;
    Scores block[CEIL_DIV(BLOCK, KEYS)];
} Pass;

// Prefetches for a step that reads this many halves. The passes share that work, so that memory is never idle.
INLINE global const ushort *prefetch_step(global const ushort *ahead, uint halves)
{
    const uint line = 32, own = CEIL_DIV(halves, PASSES);
    for (uint i = 0; i < own; i += line)
        PREFETCH(ahead + i);
    return ahead + own;
}

// Repeats the last key in place of those past it.
void score(global Pass *pass, global const ushort *k, global const ushort *ahead, uint keys)
{
    for (uint first = 0; first < keys; first += KEYS) {
        Floats sums[LANES] = {0};
#pragma unroll 2
        for (uint piece = 0; piece < PIECES; piece++) {
            ahead = prefetch_step(ahead, KEYS * LANES);
            UNROLL for (uint i = 0; i < KEYS; i++) {
                const Floats key = piece_of(k, min(first + i, keys - 1), piece);
                UNROLL for (uint h = 0; h < HEADS; h++)
                    sums[i * SLOTS + h] += pass->queries[piece][h] * key;
            }
        }
        pass->block[first / KEYS].all = sums_of_lanes(sums);
    }
}

// Turns the block's scores into weights.
void soften(global Pass *pass, uint keys)
{
    const uint vectors = CEIL_DIV(keys, KEYS);
    for (uint key = keys; key < vectors * KEYS; key++)
        for (uint h = 0; h < SLOTS; h++)
            pass->block[key / KEYS].of[key % KEYS][h] = NO_SCORE;
    Floats largest = pass->largest.all, total = 0;
    for (uint i = 0; i < vectors; i++)
        largest = larger(largest, pass->block[i].all);
    UNROLL for (uint apart = SLOTS; apart < LANES; apart *= 2)
        largest = larger(largest, exchanged(largest, apart));
    for (uint i = 0; i < vectors; i++) {
        pass->block[i].all = power_of_two(pass->block[i].all - largest);
        total += pass->block[i].all;
    }
    pass->shrink.all = power_of_two(pass->largest.all - largest);
    pass->largest.all = largest, pass->totals.all = pass->totals.all * pass->shrink.all + total;
}

void weigh(global Pass *pass, global const ushort *v, global const ushort *ahead, uint keys)
{
    for (uint first = 0; first < PIECES; first += WIDTH) {
        global const float *weights = (global const float *)pass->block;
        Floats sums[HEADS][WIDTH] = {0};
        for (uint key = 0; key < keys; key++, weights += SLOTS) {
            ahead = prefetch_step(ahead, CEIL_DIV(HEAD_SIZE, STRIPS));
            UNROLL for (uint i = 0; i < WIDTH; i++) {
                const Floats value = piece_of(v, key, min(first + i, PIECES - 1u));
                UNROLL for (uint h = 0; h < HEADS; h++)
                    sums[h][i] += weights[h] * value;
            }
        }
        UNROLL for (uint h = 0; h < HEADS; h++)
            UNROLL for (uint i = 0; i < WIDTH; i++)
                if (first + i < PIECES)
                    pass->sums[h][first + i] = pass->sums[h][first + i] * pass->shrink.of[0][h] + sums[h][i];
    }
}

kernel void attend(global const ushort *restrict q, global const ushort *restrict k, global const ushort *restrict v,
                   global float *o, global float4 *parts, uint context, uint split_keys, uint splits, float scale,
                   uint caches, global float *restrict scratch, Index scratch_each)
{
    global Pass *passes = (global Pass *)(scratch + group_index() * scratch_each);
    const Span share = share_of(0, caches * splits, 1);
    for (uint job = share.begin; job < share.end; job++) {
        const uint cache = job / splits, split = job % splits, end = min((split + 1) * split_keys, context);
        for (uint h = 0; h < PASSES * HEADS; h++) {
            global Pass *pass = passes + h / HEADS;
            for (uint piece = 0; piece < PIECES; piece++) {
                pass->queries[piece][h % HEADS] = scale * piece_of(q, cache * GROUPED + min(h, GROUPED - 1u), piece);
                pass->sums[h % HEADS][piece] = 0;
            }
            pass->totals.all = 0, pass->largest.all = NO_LARGEST;
        }

        for (uint first = split * split_keys; first < end; first += BLOCK) {
            const Index at = ((Index)cache * context + first) * HEAD_SIZE;
            const uint keys = min(end - first, (uint)BLOCK);
            const uint each = BLOCK * HEAD_SIZE / PASSES;
            for (uint pass = 0; pass < PASSES; pass++) {
                score(passes + pass, k + at, v + at + pass * each, keys);
                soften(passes + pass, keys);
            }
            for (uint pass = 0; pass < PASSES; pass++)
                weigh(passes + pass, v + at, k + at + BLOCK * HEAD_SIZE + pass * each, keys);
        }

        for (uint h = 0; h < GROUPED; h++) {
            global const Pass *pass = passes + h / HEADS;
            Columns own = {(float4)0, pass->largest.of[0][h % HEADS], 0};
            for (uint i = 0; i < KEYS; i++)
                own.total += pass->totals.of[i][h % HEADS];
            for (uint four = 0; four < FOURS; four++) {
                own.sums = ((global const float4 *)pass->sums[h % HEADS])[four];
                store_split(o, parts, cache * GROUPED + h, four, split, splits, own);
            }
        }
    }
}
