// product.cl's multiply for a CPU. The work-group is one work-item, whose tile fills the vector
// registers. Each step loads a line of A as vectors and broadcasts the elements of B's line.
// The caches do the staging.

#if REAL_BYTES == 8
#define LANES 8
#else
#define LANES 16
#endif
#define VECTORS (ITEM_ROWS / LANES)

#if WGS != 1 || ITEM_ROWS % LANES
#error "WGS must be 1, and ITEM_ROWS a whole number of 64-byte vectors"
#endif

#define STAGING(name) local REAL *const name = 0

void multiply(Sums sums, global const REAL *a, uint a_stride, global const REAL *b, uint b_stride, uint depth,
              local REAL *staging)
{
    VECTOR(REAL, LANES) totals[ITEM_COLUMNS][VECTORS] = {{0}};
    for (uint step = 0; step < depth; step++, a += a_stride, b += b_stride) {
#pragma unroll
        for (int j = 0; j < ITEM_COLUMNS; j++)
#pragma unroll
            for (int v = 0; v < VECTORS; v++)
                totals[j][v] += VECTOR(vload, LANES)(v, a) * b[j];
    }
#pragma unroll
    for (int j = 0; j < ITEM_COLUMNS; j++)
#pragma unroll
        for (int v = 0; v < VECTORS; v++)
            VECTOR(vstore, LANES)(totals[j][v], v, sums[j]);
}
