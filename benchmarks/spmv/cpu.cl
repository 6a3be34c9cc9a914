// Short rows of uneven length defeat a CPU's branch predictor, and leave its vectors idle. So the
// driver deals rows of like length into slices of 16, padded with zeros to the longest, and a
// work-item sums a slice with one row in each lane.

#include "blocks/vector.cl"

#define LANES 16
#define GATHER4(x, at) (float4)(x[at.s0], x[at.s1], x[at.s2], x[at.s3])

// Slice i owns the vectors from starts[i] up to starts[i + 1]. `rows` says which row each lane holds.
kernel void multiply(global const uint *restrict starts, global const int16 *restrict columns, global const float16 *restrict values,
                     global const float *restrict x, global float *restrict y, global const uint *restrict rows, uint n)
{
    const uint slice = get_global_id(0);
    if (slice * LANES >= n)
        return;
    float16 sums = 0;
    for (size_t i = starts[slice], end = starts[slice + 1]; i < end; i++) {
        const int16 at = columns[i];
        sums += values[i] * (float16)(GATHER4(x, at.s0123), GATHER4(x, at.s4567), GATHER4(x, at.s89ab), GATHER4(x, at.scdef));
    }
    float lanes[LANES];
    vstore16(sums, 0, lanes);
    for (uint lane = 0; lane < min(n - slice * LANES, (uint)LANES); lane++)
        y[rows[slice * LANES + lane]] = lanes[lane];
}
