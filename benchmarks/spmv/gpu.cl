// The driver cuts the rows into blocks that fill a tile, so that work-groups have equal work however
// uneven the rows are. A group loads its entries in order, all at once, and leaves the products in
// local memory. Then it shares out its work-items among the rows, to sum them.
//
// A block has at most WGS rows. Its entries fit a tile that starts on a cache line, of LINE entries, or
// else it has a single row. Unless PIECE is 0, a block may also be a piece of a long row: see long_rows.cl.

#include "blocks/in_flight.cl"
#include "blocks/prefetch.cl"
#include "long_rows.cl"

#define TILE (WGS * LOADS)

// With STREAM the matrix is the first to leave the caches, which then keep the vectors.
uint load_once(global const uint *from)
{
#if defined(NVIDIA_SM) && STREAM
    uint word;
    asm("ld.global.cs.nc.u32 %0, [%1];" : "=r"(word) : "l"(from));
    return word;
#else
    return *from;
#endif
}

// Where even the vectors outgrow the cache, a group asks for the starts of the rows AHEAD blocks on, and
// for x at their diagonal. Returns the first of those rows and the end, as multiples of 4.
uint2 rows_ahead(global const uint2 *blocks, uint x_count)
{
    const uint later = min((uint)get_group_id(0) + AHEAD, (uint)get_num_groups(0) - 1);
    return (uint2)(blocks[later].x, min(blocks[later + 1].x, x_count)) / 4 * 4;
}

// Returns the sum over as many of a row's lanes as can share it without a barrier: up to WARP.
#if defined(NVIDIA_SM) && NVIDIA_SM >= 70
#define WARP 32u
float sum_in_warp(float sum, uint lanes)
{
    for (uint step = min(lanes, WARP) / 2; step > 0; step /= 2) {
        float other;
        asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;" : "=f"(other) : "f"(sum), "r"(step));
        sum += other;
    }
    return sum;
}
#else
#define WARP 1u
float sum_in_warp(float sum, uint lanes) { return sum; }
#endif

#if WGS & (WGS - 1)
#error "WGS must be a power of two"
#endif

// Each of `blocks` is a first row and a first entry, and one more marks the end.
kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void multiply(global const uint *restrict starts, global const uint *restrict columns, global const float *restrict values,
              global const float *restrict x, global float *restrict y, global const uint2 *restrict blocks,
              global float *pieces, global uint *tickets, uint x_count)
{
    local float products[TILE], sums[WGS];
    const uint id = get_local_id(0);
    uint2 first = blocks[get_group_id(0)], end = blocks[get_group_id(0) + 1];
    const uint2 later_rows = AHEAD ? rows_ahead(blocks, x_count) : 0;
    const bool row_goes_on = PIECE > 0 && end.x == first.x;
    end.x += row_goes_on;
    // Loads that start on a cache line touch half as many.
    if (end.x - first.x > 1)
        first.y -= first.y % LINE;

    // Each row gets the same power of two of work-items, its lanes.
    const uint lane_bits = clz(end.x - first.x - 1) - clz(WGS - 1u), lanes = 1u << lane_bits;
    const uint row = first.x + (id >> lane_bits), lane = id & (lanes - 1);
    const uint row_start = starts[min(row, end.x)], row_end = starts[min(row + 1, end.x)];

    // A row that is longer than the tile wraps around it. That is rare, and unrolling for it would
    // lengthen the code that every launch must first fetch.
    float mine[LOADS] = {0};
#pragma unroll 1
    for (uint tile = first.y; tile < end.y; tile += TILE) {
        uint column[LOADS], entry_bits = 0, factor_bits = 0;
        float value[LOADS], factor[LOADS];
#pragma unroll
        for (int k = 0; k < LOADS; k++) {
            const uint entry = min(tile + k * WGS + id, end.y - 1);
            column[k] = load_once(columns + entry);
            value[k] = as_float(load_once((global const uint *)values + entry));
            entry_bits |= column[k] | as_uint(value[k]);
        }
#pragma unroll
        for (int k = 0; k < LOADS; k++) {
            factor[k] = x[column[k] | zero_after(entry_bits, end.x)];
            factor_bits |= as_uint(factor[k]);
        }
#pragma unroll
        for (int k = 0; k < LOADS; k++)
            mine[k] += tile + k * WGS + id < (end.y | zero_after(factor_bits, end.x)) ? value[k] * factor[k] : 0;
    }
#pragma unroll
    for (int k = 0; k < LOADS; k++)
        products[k * WGS + id] = mine[k];
    if (id == WGS - 1 && later_rows.x < later_rows.y) {
        prefetch_block(starts + later_rows.x, later_rows.y - later_rows.x);
        prefetch_block((global const uint *)x + later_rows.x, later_rows.y - later_rows.x);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0;
    for (uint i = (PIECE ? sub_sat(row_start, first.y) : row_start - first.y) + lane; i < min(row_end - first.y, (uint)TILE); i += lanes)
        sum += products[i];
    sums[id] = sum = sum_in_warp(sum, lanes);
    for (uint step = lanes / 2; step >= WARP; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step)
            sums[id] = sum += sums[id + step];
    }
    bool stores = lane == 0 && row < end.x;
#if PIECE
    local uint ticket;
    if (row_goes_on || row_start < first.y) {
        add_pieces(sums, (first.y - row_start) / PIECE, (row_end - row_start - 1) / PIECE + 1, pieces, tickets, &ticket, y + row);
        stores = false;
    }
#endif
    if (stores)
        y[row] = sum;
}
