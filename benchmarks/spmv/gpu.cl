// The driver cuts the rows into blocks that fill a tile, so that work-groups have equal work however
// uneven the rows are. A group loads its entries in order, all at once, and leaves the products in
// local memory. Then it shares out its work-items among the rows, to sum them.
//
// A block has at most WGS rows. It has at most TILE entries, or else a single row. Unless PIECE is 0,
// a block may also be a piece of a long row: see long_rows.cl.

#include "long_rows.cl"

#define TILE (WGS * LOADS)

// The matrix is read once. Loading it as a stream leaves the caches to x.
uint load_once(global const uint *from)
{
#ifdef NVIDIA_SM
    uint word;
    asm("ld.global.cs.nc.u32 %0, [%1];" : "=r"(word) : "l"(from));
    return word;
#else
    return *from;
#endif
}

#if WGS & (WGS - 1)
#error "WGS must be a power of two"
#endif

// Each of `blocks` is a first row and a first entry, and one more marks the end.
kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void multiply(global const uint *restrict starts, global const uint *restrict columns, global const float *restrict values,
              global const float *restrict x, global float *restrict y, global const uint2 *restrict blocks,
              global float *pieces, global uint *tickets)
{
    local float products[TILE], sums[WGS];
    const uint id = get_local_id(0);
    uint2 first = blocks[get_group_id(0)], end = blocks[get_group_id(0) + 1];
    const bool row_goes_on = PIECE > 0 && end.x == first.x;
    end.x += row_goes_on;

    // Each row gets the same power of two of work-items, its lanes.
    const uint lane_bits = clz(end.x - first.x - 1) - clz(WGS - 1u), lanes = 1u << lane_bits;
    const uint row = first.x + (id >> lane_bits), lane = id & (lanes - 1);
    const uint row_start = starts[min(row, end.x)], row_end = starts[min(row + 1, end.x)];

    // A row that is longer than the tile wraps around it. That is rare, and unrolling for it would
    // lengthen the code that every launch must first fetch.
    float mine[LOADS] = {0};
#pragma unroll 1
    for (uint tile = first.y; tile < end.y; tile += TILE) {
        uint column[LOADS];
        float value[LOADS];
#pragma unroll
        for (int k = 0; k < LOADS; k++) {
            const uint entry = min(tile + k * WGS + id, end.y - 1);
            column[k] = load_once(columns + entry);
            value[k] = as_float(load_once((global const uint *)values + entry));
        }
#pragma unroll
        for (int k = 0; k < LOADS; k++) {
            const float product = value[k] * x[column[k]];
            mine[k] += tile + k * WGS + id < end.y ? product : 0;
        }
    }
#pragma unroll
    for (int k = 0; k < LOADS; k++)
        products[k * WGS + id] = mine[k];
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0;
    for (uint i = (PIECE ? sub_sat(row_start, first.y) : row_start - first.y) + lane; i < min(row_end - first.y, (uint)TILE); i += lanes)
        sum += products[i];
    sums[id] = sum;
    for (uint step = lanes / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step)
            sums[id] += sums[id + step];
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
        y[row] = sums[id];
}
