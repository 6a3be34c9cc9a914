// C = A·B in tiles, as a pipeline: slabs of both factors are copied into a ring in local memory well before their turn.
//
// With PERSISTENT there are only as many work-groups as the device runs at once, and each takes many tiles. The copies
// then run on into the next tile, and a finished tile is stored while the next one is multiplied.

#include "layout.cl"

#if PRODUCT == WGMMA
#include "multiply_wgmma.cl"
// One slab is still being multiplied when the next is started.
#define SLABS_AHEAD (STAGES - 2)
#else
#if PRODUCT == MMA
#include "multiply_mma.cl"
#else
#include "multiply_plain.cl"
#endif
#define SLABS_AHEAD (STAGES - 1)
INLINE void declare_sums(void) {}
INLINE void await_older_products(void) {}
INLINE void show_to_async_units(void) {}
INLINE void finish_sums(Sums sums) {}
#endif

#if COPY >= TENSOR
#include "copy_tensor.cl"
#else
#include "copy_items.cl"
#endif
#include "store.cl"
#if SPLITS > 1
#include "add_parts.cl"
#endif

// The next slab to copy, and the stage that it goes to.
typedef struct {
    uint tile, step;
    Place place;
    Corner corner;
} Feed;

// The steps of the sum that this work-group takes.
typedef struct {
    uint first, end;
} Steps;

INLINE Steps own_steps(uint k)
{
    const uint slabs = CEIL_DIV(k, DEPTH), part = get_group_id(1), parts = get_num_groups(1);
    if (SPLITS == 1)
        return (Steps){0, k};
    return (Steps){slabs * part / parts * DEPTH, slabs * (part + 1) / parts * DEPTH};
}

INLINE void feed_slab(Feed *feed, Copier copier, local Piece *ring, Shape shape, Steps steps)
{
    if (feed->step < steps.end)
        start_slab(copier, ring, feed->place, shape, feed->corner, feed->step);
    close_slab();
    feed->place = next_place(feed->place);
    feed->step += DEPTH;
    if (PERSISTENT && feed->step >= steps.end && feed->tile + (uint)get_num_groups(0) < tile_count(shape)) {
        feed->tile += get_num_groups(0);
        feed->corner = corner_of(feed->tile, shape);
        feed->step = steps.first;
    }
}

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void multiply_tiles(global const ushort *restrict a, global const ushort *restrict bt, uint m, uint n, uint k,
                    uint a_pitch, uint b_pitch, global ushort *restrict c
#if COPY >= TENSOR
                    , global uint *maps
#endif
#if SPLITS > 1
                    , global float4 *parts
#endif
#if LAST_GROUP_ADDS
                    , uint fan, global uint *tickets
#endif
                    )
{
    local Piece ring[RING_PIECES] __attribute__((aligned(RING_ALIGNMENT)));
    local Piece staging[WARPS * STAGED_PIECES] __attribute__((aligned(TENSOR_STORES ? RING_ALIGNMENT : sizeof(Piece))));
    declare_sums();
    const Shape shape = {m, n, k, a_pitch, b_pitch};
    const Steps steps = own_steps(k);
    uint tile = get_group_id(0);
    Corner corner = corner_of(tile, shape);
    COPIER(copier);

    Feed feed = {tile, steps.first, {0, 0}, corner};
#pragma unroll 1
    for (uint ahead = 0; ahead < SLABS_AHEAD; ahead++)
        feed_slab(&feed, copier, ring, shape, steps);

    // The finished tile, of which the chunks from `chunk` on are still to be stored.
    Halves halves = {{0}};
    uint chunk = CHUNKS;
    Place place = {0, 0};
    do {
        Sums sums;
        FOR_FRAGMENTS(i, j)
            sums[i][j] = 0;
        uint step = steps.first;
#pragma unroll 1
        do {
            await_older_products();
            free_stage(copier, feed.place);
            feed_slab(&feed, copier, ring, shape, steps);
            await_slab(copier, place);
            multiply_slab(sums, ring + place.stage * SLAB_PIECES, step == steps.first, (local uint *)staging);
            place = next_place(place);
            step += DEPTH;
#if PERSISTENT
#pragma unroll 1
            while (chunk < CHUNKS) {
                store_chunk(c, copier, shape, corner, halves, chunk++, staging);
                if (step < steps.end)
                    break;
            }
#endif
        } while (step < steps.end);
        finish_sums(sums);
#if LAST_GROUP_ADDS
        if (!hand_in(sums, rows_from(corner.top, shape), parts, fan, tickets, (local uint *)staging))
            corner.top = m;
        barrier(CLK_LOCAL_MEM_FENCE);
#elif SPLITS > 1
        store_part(parts + own_parts(get_num_groups(1)), get_group_id(1), sums, rows_from(corner.top, shape));
        return;
#endif
        round_sums(halves, sums);
        if (PERSISTENT)
            corner = corner_of(tile, shape);
        chunk = 0;
        tile += get_num_groups(0);
    } while (PERSISTENT && tile < tile_count(shape));

#pragma unroll 1
    for (chunk = 0; chunk < CHUNKS; chunk++)
        store_chunk(c, copier, shape, corner, halves, chunk, staging);
#if TENSOR_STORES
    await_store();
#endif
}
