// For products with few rows or few columns, down to a matrix times a vector. Their time is that of
// reading the larger factor, here called `tall`, so it goes straight to registers.
//
// A work-item sums 4 rows of `tall` against THIN_COLUMNS rows of `flat`. A work-group has THIN_LANES
// of them down the rows, and as many such slices as fit, which take the steps of the depth in turn.
// The launch goes down `tall`, down `flat`, and over the SPLITS of the depth.

#include "blocks/index.cl"

#define SLICES (WGS / THIN_LANES)
// A slice's sums, in vectors of 4.
#define SLICE_SUMS (THIN_COLUMNS * THIN_LANES)

#if WGS & (WGS - 1) || WGS % THIN_LANES
#error "WGS must be a power of two, and THIN_LANES must divide it"
#endif

// Returns which rows of a work-group's a lane has. Either way, neighbours read neighbouring memory.
uint4 rows_of(uint lane)
{
    return TALL_ALIGNED ? 4 * lane + (uint4)(0, 1, 2, 3) : lane + (uint4)(0, 1, 2, 3) * THIN_LANES;
}

float4 load_rows(global const float *line, uint4 rows)
{
    return TALL_ALIGNED ? *(global const float4 *)(line + rows.s0) : (float4)(line[rows.s0], line[rows.s1], line[rows.s2], line[rows.s3]);
}

__attribute__((always_inline)) void load_factors(float *factors, global const float *line)
{
#if FLAT_ALIGNED
#pragma unroll
    for (int j = 0; j < THIN_COLUMNS; j += 4) {
        const float4 four = *(global const float4 *)(line + j);
        factors[j] = four.s0, factors[j + 1] = four.s1, factors[j + 2] = four.s2, factors[j + 3] = four.s3;
    }
#else
#pragma unroll
    for (int j = 0; j < THIN_COLUMNS; j++)
        factors[j] = line[j];
#endif
}

// c_steps are the distances in C to the next row of `tall`, and to the next of `flat`.
kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void multiply_thin(global const float *restrict tall, uint rows, global const float *restrict flat, uint columns, uint depth,
                   global float *restrict c, uint2 c_steps)
{
    local float4 shared[SLICES * SLICE_SUMS];
    const uint id = get_local_id(0), lane = id % THIN_LANES, slice = id / THIN_LANES, part = get_group_id(2);
    const uint top = get_group_id(0) * 4 * THIN_LANES, own_left = get_group_id(1) * THIN_COLUMNS;
    // What would overhang is moved back, and not stored.
    const uint left = min(own_left, columns - THIN_COLUMNS);
    const uint4 own_rows = min(top + rows_of(lane), (uint4)(rows - (TALL_ALIGNED ? 4 : 1)));
    const uint end = part_start(depth, part + 1, SPLITS);

    float4 sums[THIN_COLUMNS] = {0};
#pragma unroll 1
    for (uint first = part_start(depth, part, SPLITS) + slice; first < end; first += THIN_LOADS * SLICES) {
        float4 loaded[THIN_LOADS];
        float factors[THIN_LOADS][THIN_COLUMNS];
#pragma unroll
        for (int k = 0; k < THIN_LOADS; k++) {
            const Index step = min(first + k * SLICES, end - 1);
            loaded[k] = load_rows(tall + step * rows, own_rows);
            load_factors(factors[k], flat + step * columns + left);
        }
#pragma unroll
        for (int k = 0; k < THIN_LOADS; k++)
#pragma unroll
            for (int j = 0; j < THIN_COLUMNS; j++)
                sums[j] += loaded[k] * (first + k * SLICES < end ? factors[k][j] : 0);
    }
#pragma unroll
    for (int j = 0; j < THIN_COLUMNS; j++)
        shared[slice * SLICE_SUMS + j * THIN_LANES + lane] = sums[j];
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
    for (uint kept = SLICES / 2 * SLICE_SUMS; kept >= SLICE_SUMS; kept /= 2) {
#pragma unroll 1
        for (uint i = id; i < kept; i += WGS)
            shared[i] += shared[i + kept];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    c += (Index)part * rows * columns;
#pragma unroll 1
    for (uint i = id; i < 4 * SLICE_SUMS; i += WGS) {
        const uint own = i % (4 * THIN_LANES), j = i / (4 * THIN_LANES), row = top + own, column = left + j;
        const uint place = TALL_ALIGNED ? own : own % THIN_LANES * 4 + own / THIN_LANES;
        if (row < rows && column >= own_left)
            c[(Index)row * c_steps.s0 + (Index)column * c_steps.s1] = ((local float *)shared)[j * 4 * THIN_LANES + place];
    }
}
