// For a C of at most a few thousand elements to a compute unit. A tile that is small enough for every unit to get one
// has too few work-items to hide latency. So the work-group has TILE_SLICES sets of them, which take turns at the steps
// of the sum, and whose sums meet in local memory. A long sum is also cut into SPLITS parts along the launch's third
// dimension, and the last of a tile's work-groups adds those up. So no second launch is needed.
//
// The loops are short, because in a launch of a few microseconds fetching instructions takes much of the time.

#include "blocks/async_copy.cl"
#include "blocks/index.cl"
#include "blocks/inline.cl"
#include "blocks/last_group.cl"
#include "blocks/loops.cl"

#define RUN 4
#define TILE_ROWS (ITEMS_DOWN * ITEM_ROWS)
#define TILE_COLUMNS (ITEMS_ACROSS * ITEM_COLUMNS)
#define TILE (TILE_ROWS * TILE_COLUMNS)
#define SLICE_ITEMS (ITEMS_DOWN * ITEMS_ACROSS)

// A line is one step of the sum: a column of A's tile, and then a row of B's. A slab is DEPTH lines.
#define LINE (TILE_ROWS + TILE_COLUMNS)
#define SLAB (DEPTH * LINE)
#define STAGED (RING_SLABS * SLAB > TILE_SLICES * TILE ? RING_SLABS * SLAB : TILE_SLICES * TILE)

// A work-item copies the same float of every PASS_LINES-th line.
#define PASS_LINES (WGS / LINE < DEPTH ? WGS / LINE : DEPTH)

#define PASSES ((DEPTH + PASS_LINES - 1) / PASS_LINES)
// A slice's steps in a slab.
#define STEPS (DEPTH / TILE_SLICES)

// Starts one of several shares of a slab's copy. `from` is this work-item's first float of the slab. Of the lines from
// there on, `lines` exist, and the rest are zeros.
INLINE void start_share(local float *slab, global const float *from, uint stride, int lines, int share, int shares)
{
    const uint id = get_local_id(0), line = id / LINE;
    UNROLL for (int pass = 0; pass < PASSES; pass++) {
        const int first = pass * PASS_LINES;
        if (pass * shares / PASSES != share || line >= (DEPTH - first < PASS_LINES ? DEPTH - first : PASS_LINES))
            continue;
        start_word_copy_or_zero_at(slab, sizeof(float) * (id + first * LINE), from + (Index)first * stride, first < lines);
    }
}

typedef float4 Sums[ITEM_COLUMNS][ITEM_ROWS / RUN];

typedef struct {
    float4 a[ITEM_ROWS / RUN], b[ITEM_COLUMNS / RUN];
} Factors;

INLINE void read_factors(Factors *factors, local const float *line, uint row, uint column)
{
    UNROLL for (int i = 0; i < ITEM_ROWS / RUN; i++)
        factors->a[i] = *(local const float4 *)(line + row + i * RUN * ITEMS_DOWN);
    UNROLL for (int j = 0; j < ITEM_COLUMNS / RUN; j++)
        factors->b[j] = *(local const float4 *)(line + TILE_ROWS + column + j * RUN * ITEMS_ACROSS);
}

INLINE void add_outer_product(Sums sums, const Factors *factors)
{
    UNROLL for (int j = 0; j < ITEM_COLUMNS; j += RUN)
        UNROLL for (int i = 0; i < ITEM_ROWS / RUN; i++) {
            const float4 run = factors->a[i], b = factors->b[j / RUN];
            sums[j][i] += run * b.s0;
            sums[j + 1][i] += run * b.s1;
            sums[j + 2][i] += run * b.s2;
            sums[j + 3][i] += run * b.s3;
        }
}

#define TILE_RUNS (TILE / RUN)
#define OWN_RUNS ((TILE_RUNS + WGS - 1) / WGS)
// The last work-group keeps about a dozen loads of each work-item in flight.
#define PARTS_AT_ONCE (OWN_RUNS > 4 ? 2 : OWN_RUNS > 2 ? 3 : OWN_RUNS > 1 ? 6 : 8)

// Hands the total of this work-group's slices over. Returns true in the last work-group of the tile, whose first slice
// then has the total of all parts.
INLINE bool add_splits(local float4 *slices, volatile global float4 *parts, global uint *tickets, local uint *ticket)
{
    const uint id = get_local_id(0), tile = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    const uint splits = get_num_groups(2);
    parts += (Index)tile * splits * TILE_RUNS;
    UNROLL for (uint first = 0; first < TILE_RUNS; first += WGS) {
        if (first + id >= TILE_RUNS)
            continue;
        float4 sum = slices[first + id];
        UNROLL for (int other = 1; other < TILE_SLICES; other++)
            sum += slices[other * TILE_RUNS + first + id];
        ((global float4 *)parts)[get_group_id(2) * TILE_RUNS + first + id] = sum;
    }
    const bool last = finishes_last(splits, tickets + tile, ticket);

    float4 sums[OWN_RUNS] = {0};
#pragma unroll 1
    for (uint first = 0; last && first < splits; first += PARTS_AT_ONCE) {
        float4 loaded[PARTS_AT_ONCE][OWN_RUNS] = {{0}};
        UNROLL for (uint part = 0; part < PARTS_AT_ONCE; part++)
            UNROLL for (uint i = 0; i < OWN_RUNS; i++)
                if (first + part < splits && i * WGS + id < TILE_RUNS)
                    loaded[part][i] = parts[(first + part) * TILE_RUNS + i * WGS + id];
        UNROLL for (uint part = 0; part < PARTS_AT_ONCE; part++)
            UNROLL for (uint i = 0; i < OWN_RUNS; i++)
                sums[i] += loaded[part][i];
    }
    UNROLL for (uint i = 0; i < OWN_RUNS; i++)
        if (i * WGS + id < TILE_RUNS)
            slices[i * WGS + id] = sums[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    return last;
}

// All parts but the last have part_depth steps.
kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void multiply_sliced(global const float *restrict a, global const float *restrict bt, uint m, uint n, uint k,
                     global float *restrict c, uint part_depth, global float4 *parts, global uint *tickets)
{
    local float staging[STAGED] __attribute__((aligned(128)));
    const uint id = get_local_id(0), top = get_group_id(0) * TILE_ROWS, left = get_group_id(1) * TILE_COLUMNS;
    const uint begin = SPLITS > 1 ? get_group_id(2) * part_depth : 0;
    if (SPLITS > 1)
        k = min(k - begin, part_depth);

    const uint own_line = id / LINE, place = id % LINE, stride = place < TILE_ROWS ? m : n;
    const uint element = place < TILE_ROWS ? top + place : left + place - TILE_ROWS;
    global const float *from = (place < TILE_ROWS ? a : bt) + (Index)(begin + own_line) * stride + element;
    // Past an edge of C, a work-item has no lines to read. Copies of one word by several lanes would be slow.
    const bool inside = element < stride;
    // The first slab is the short one, so that the main loop need not look at each line.
    uint copied = 0, lines = (k - 1) % DEPTH + 1;
#pragma unroll 1
    for (; copied < min(k, (uint)(RING_SLABS - 1) * DEPTH); copied += DEPTH, from += (Index)lines * stride, lines = DEPTH) {
        start_share(staging + copied * LINE, from, stride, inside ? lines - own_line : 0, 0, 1);
        close_batch();
    }
    // A sum that fits the ring is awaited whole, since waits count batches back from the newest.
    const bool whole = copied >= k;
    if (whole)
        AWAIT_BATCHES_BUT(0);

    // As in blocks/product.cl, neighbours share their rows in pairs.
    const uint slice = id / SLICE_ITEMS, row = id / 2 % ITEMS_DOWN * RUN;
    const uint column = (id % SLICE_ITEMS / (2 * ITEMS_DOWN) * 2 + id % 2) * RUN;
    Sums sums = {{0}};
    uint stage = 0, spare = (RING_SLABS - 1) * SLAB;
#pragma unroll 1
    for (uint done = 0; done < k; done += DEPTH) {
        AWAIT_BATCHES_BUT(RING_SLABS - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        local const float *line = staging + stage + slice * LINE;
        Factors factors[2];
#if SPREADS_COPIES
        read_factors(factors, line, row, column);
        UNROLL for (int step = 0; step < STEPS; step++) {
            if (step + 1 < STEPS)
                read_factors(factors + (step + 1) % 2, line + (step + 1) * TILE_SLICES * LINE, row, column);
            // In one burst, the copies would hold up the reads of factors.
            start_share(staging + spare, from, stride, inside && copied < k ? DEPTH : 0, step, STEPS);
            add_outer_product(sums, factors + step % 2);
        }
#else
        if (copied < k)
            start_share(staging + spare, from, stride, inside ? DEPTH : 0, 0, 1);
        UNROLL for (int step = 0; step < STEPS; step++) {
            read_factors(factors, line + step * TILE_SLICES * LINE, row, column);
            add_outer_product(sums, factors);
        }
#endif
        close_batch();
        copied += DEPTH;
        from += (Index)DEPTH * stride;
        spare = stage;
        stage = stage == (RING_SLABS - 1) * SLAB ? 0 : stage + SLAB;
    }

    AWAIT_BATCHES_BUT(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    local float *own = staging + slice * TILE + column * TILE_ROWS + row;
    // See store_run in blocks/product.cl for the added zero.
    UNROLL for (int j = 0; j < ITEM_COLUMNS; j++)
        UNROLL for (int i = 0; i < ITEM_ROWS / RUN; i++)
            *(local float4 *)(own + (j / RUN * RUN * ITEMS_ACROSS + j % RUN) * TILE_ROWS + i * RUN * ITEMS_DOWN) =
                sums[j][i] + 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    bool stores = true;
#if SPLITS > 1
    local uint ticket;
    stores = add_splits((local float4 *)staging, parts, tickets, &ticket);
#endif
    // A work-item keeps to one row, so that neighbours store neighbouring elements.
    const uint own_row = id % TILE_ROWS, columns = min(n - left, (uint)TILE_COLUMNS), pass = WGS / TILE_ROWS;
    if (!stores || id >= pass * TILE_ROWS || top + own_row >= m)
        return;
    c += (Index)(left + id / TILE_ROWS) * m + top + own_row;
    UNROLL for (uint first = 0; first < TILE_COLUMNS; first += pass) {
        if (first + id / TILE_ROWS >= columns)
            continue;
        float sum = staging[first * TILE_ROWS + id];
        UNROLL for (int other = 1; other < (SPLITS > 1 ? 1 : TILE_SLICES); other++)
            sum += staging[other * TILE + first * TILE_ROWS + id];
        c[(Index)first * m] = sum;
    }
}
