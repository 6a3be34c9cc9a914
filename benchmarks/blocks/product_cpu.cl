// product.cl's multiply for a CPU. The work-group is one work-item, whose tile fills the vector
// registers. Each step loads a line of A as vectors and broadcasts the elements of B's line.
// The caches do the staging.
//
// Copies of sgemm and trsm at revision 1 include this. Later ones are built on register_tile.cl.

// A vector is one cache line. A tile of doubles takes two passes, so that it needs no more registers.
#if REAL_BYTES == 8
#define LANES 8
#define PASSES 2
#else
#define LANES 16
#define PASSES 1
#endif
#define VECTORS (ITEM_ROWS / LANES / PASSES)

#if WGS != 1 || ITEM_ROWS % (LANES * PASSES)
#error "WGS must be 1, and ITEM_ROWS a multiple of 16"
#endif

#define STAGING(name) local REAL *const name = 0

void multiply(Sums sums, global const REAL *a, uint a_stride, global const REAL *b, uint b_stride, uint depth,
              local REAL *staging)
{
    for (int first = 0; first < PASSES * VECTORS; first += VECTORS) {
        VECTOR(REAL, LANES) totals[ITEM_COLUMNS][VECTORS] = {{0}};
        global const REAL *column = a, *row = b;
        for (uint step = 0; step < depth; step++, column += a_stride, row += b_stride) {
#pragma unroll
            for (int j = 0; j < ITEM_COLUMNS; j++)
#pragma unroll
                for (int v = 0; v < VECTORS; v++)
                    totals[j][v] += VECTOR(vload, LANES)(first + v, column) * row[j];
        }
#pragma unroll
        for (int j = 0; j < ITEM_COLUMNS; j++)
#pragma unroll
            for (int v = 0; v < VECTORS; v++)
                VECTOR(vstore, LANES)(totals[j][v], first + v, sums[j]);
    }
}
