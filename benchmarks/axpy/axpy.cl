// Each work-group updates one tile of WGS * WPT * VW elements, with neighbouring work-items on
// neighbouring packs. A GPU wants many work-items with little each; a CPU wants one with a long run.
// x and y do not overlap, nor do the batches of y.

#include "blocks/index.cl"
#include "types.cl"

#define TILE (WGS * WPT * VW)

#if RELAX_WORKGROUP_SIZE
#define KERNEL kernel
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
#endif

// Updates the group's tile in packs. The tile must be whole.
void update_packs(factor alpha, global const STORED *restrict x, global STORED *restrict y)
{
    const Index first = (Index)get_group_id(0) * (WGS * WPT) + get_local_id(0);
    for (int k = 0; k < WPT; k++) {
        const Index i = first + k * WGS;
        const pack from = LOAD_PACK(x, i);
        STORE_PACK(y, i, SCALED(alpha, from, LANES) + LOAD_PACK(y, i));
    }
}

// Updates the group's tile element by element, as far as n.
void update_elements(Index n, factor alpha, global const STORED *restrict x, Index x_offset, Index x_inc,
                     global STORED *restrict y, Index y_offset, Index y_inc)
{
    const Index start = (Index)get_group_id(0) * TILE, end = min(start + TILE, n);
    for (Index i = start + get_local_id(0); i < end; i += WGS) {
        const element from = LOAD_ELEMENT(x, x_offset + i * x_inc);
        const Index at = y_offset + i * y_inc;
        STORE_ELEMENT(y, at, SCALED(alpha, from, PARTS) + LOAD_ELEMENT(y, at));
    }
}

KERNEL void axpy_exact(factor alpha, global const STORED *restrict x, global STORED *restrict y)
{
    update_packs(alpha, x, y);
}

KERNEL void axpy_vector(Index n, factor alpha, global const STORED *restrict x, global STORED *restrict y)
{
    if (get_group_id(0) < n / TILE)
        update_packs(alpha, x, y);
    else
        update_elements(n, alpha, x, 0, 1, y, 0, 1);
}

KERNEL void axpy_strided(Index n, factor alpha, global const STORED *restrict x, Index x_offset, Index x_inc,
                         global STORED *restrict y, Index y_offset, Index y_inc)
{
    update_elements(n, alpha, x, x_offset, x_inc, y, y_offset, y_inc);
}

// The second dimension counts the batches. The offsets have 64 bits on every device, the low half first.
KERNEL void axpy_batched(Index n, global const factor *alphas, global const STORED *restrict x,
                         global const Index *x_offsets, global STORED *restrict y, global const Index *y_offsets)
{
    const size_t batch = get_group_id(1);
    const size_t at = batch * (8 / sizeof(Index));
    update_elements(n, alphas[batch], x, x_offsets[at], 1, y, y_offsets[at], 1);
}
