// The matrix product on a CPU. A work-group is one work-item, whose tile fills the vector registers:
// TILE_VECTORS vectors of LANES rows, in each of TILE_COLUMNS columns. The caches do the staging.

#ifndef BLOCKS_REGISTER_TILE_CL
#define BLOCKS_REGISTER_TILE_CL

#include "blocks/matrix.cl"
#include "blocks/prefetch.cl"
#include "blocks/share.cl"

#if LANES == 1
typedef REAL Lanes;
#else
typedef VECTOR(REAL, LANES) Lanes;
#endif
#define LANES_AT(address) UNALIGNED(Lanes, address)

// LLVM splits vectors of 512 bits in halves unless a function asks for them, and a tile would then spill.
#if defined(__has_attribute)
#if __has_attribute(min_vector_width)
#define WHOLE_VECTORS __attribute__((min_vector_width(8 * REAL_BYTES * LANES)))
#endif
#endif
#ifndef WHOLE_VECTORS
#define WHOLE_VECTORS
#endif

#define TILE_ROWS (TILE_VECTORS * LANES)
typedef Lanes Tile[TILE_COLUMNS][TILE_VECTORS];

// A tile stays in registers only if every loop over it is unrolled, and every function of it inlined.
#define FOR_LINE(v) _Pragma("unroll") for (int v = 0; v < TILE_VECTORS; v++)
#define FOR_TILE(j, v) _Pragma("unroll") for (int j = 0; j < TILE_COLUMNS; j++) FOR_LINE(v)
#define TILE_FUNCTION __attribute__((always_inline)) WHOLE_VECTORS void

// Adds the outer product of TILE_ROWS neighbours in a, and TILE_COLUMNS elements of b that lie b_across apart.
TILE_FUNCTION add_product(Tile sums, global const REAL *a, global const REAL *b, Offset b_across)
{
    FOR_TILE(j, v)
        sums[j][v] += LANES_AT(a + v * LANES) * b[j * b_across];
}

// It takes eight independent sums to hide an addition's latency, so a small tile keeps several sets.
#define CHAINS (TILE_VECTORS * TILE_COLUMNS > 4 ? 1 : TILE_VECTORS * TILE_COLUMNS > 2 ? 2 : 4)

// Adds `depth` outer products, whose factors are a_step and b_step apart.
TILE_FUNCTION add_products(Tile sums, global const REAL *a, Offset a_step, global const REAL *b, Offset b_step, Offset b_across,
                           uint depth)
{
    Tile chains[CHAINS] = {{{0}}};
    for (; depth % CHAINS; depth--, a += a_step, b += b_step)
        add_product(sums, a, b, b_across);
#pragma unroll 2
    for (; depth > 0; depth -= CHAINS)
#pragma unroll
        for (int chain = 0; chain < CHAINS; chain++, a += a_step, b += b_step)
            add_product(chain ? chains[chain] : sums, a, b, b_across);
#pragma unroll
    for (int chain = 1; chain < CHAINS; chain++)
        FOR_TILE(j, v)
            sums[j][v] += chains[chain][j][v];
}

#endif
