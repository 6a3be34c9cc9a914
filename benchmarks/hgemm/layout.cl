// How gpu.cl lays out its work. The layouts are those of NVIDIA's matrix instructions, and every device uses them.

#include "blocks/halves.cl"
#include "blocks/index.cl"
#include "blocks/inline.cl"
#include "blocks/loops.cl"
#include "blocks/vector.cl"
#include "blocks/subgroup.cl"

// The values of PRODUCT.
#define PLAIN 1
#define MMA 2
#define WGMMA 3

// The values of COPY.
#define REGISTERS 1
#define BACKGROUND 2
#define TENSOR 3
#define ALTERNATE 4

// Where k is an odd multiple of 8, every other row starts in the middle of a sector of 32 bytes, and copies of it are
// slow. With ALTERNATE, a tile has only even or only odd rows of A, and the odd ones start their sum 8 steps early.
#define ROW_STRIDE (COPY == ALTERNATE ? 2 : 1)

#if defined(NVIDIA_SM) && NVIDIA_SM >= 80 && PRODUCT != PLAIN
#define MATRIX_UNITS
#endif

#define WARP 32
#define WARPS (WARPS_DOWN * WARPS_ACROSS)
#define WGS (WARPS * WARP)

// A warp holds its sums in fragments of 16 × 8. Of each fragment, lane l has columns 2(l % 4) and the next,
// in rows l / 4 and l / 4 + 8.
#define FRAGMENT_ROWS 16
#define FRAGMENT_COLUMNS 8
#define WARP_COLUMNS (TILE_COLUMNS / WARPS_ACROSS)
#define FRAGMENTS_DOWN (TILE_ROWS / WARPS_DOWN / FRAGMENT_ROWS)
#define FRAGMENTS_ACROSS (WARP_COLUMNS / FRAGMENT_COLUMNS)

typedef float4 Sums[FRAGMENTS_DOWN][FRAGMENTS_ACROSS];

#define FOR_FRAGMENTS(i, j) \
    UNROLL for (int i = 0; i < FRAGMENTS_DOWN; i++) UNROLL for (int j = 0; j < FRAGMENTS_ACROSS; j++)

INLINE uint local_address(local const void *pointer) { return (uint)(size_t)pointer; }

INLINE uint item(void) { return get_local_id(0); }
INLINE uint lane(void) { return item() % WARP; }
INLINE uint warp(void) { return item() / WARP; }

// Where a warp's fragments start in the tile.
INLINE uint row_of(uint warp, uint i) { return (i * WARPS_DOWN + warp % WARPS_DOWN) * FRAGMENT_ROWS; }

INLINE uint column_of(uint warp, uint j)
{
    return (WARPS_ACROSS > 1 ? warp / WARPS_DOWN * WARP_COLUMNS : 0) + j * FRAGMENT_COLUMNS;
}

INLINE uint fragment_row(uint i) { return row_of(warp(), i); }
INLINE uint fragment_column(uint j) { return column_of(warp(), j); }

// Halves move in pieces of 16 bytes. A panel is 64 steps of the sum: a line of 8 pieces for each row of A's tile, and
// then for each row of Bᵀ's. A slab is DEPTH steps, and local memory holds a ring of STAGES slabs.
//
// If A has fewer rows than a tile, only A_LINES are kept. The sums of the other rows are garbage, and are not stored.
typedef uint4 Piece;
#define PIECE_HALVES 8
#define LINE_PIECES 8
#define LINE_HALVES (LINE_PIECES * PIECE_HALVES)
#define PANELS (DEPTH / LINE_HALVES)
#define PANEL_PIECES ((A_LINES + TILE_COLUMNS) * LINE_PIECES)
#define SLAB_PIECES (PANELS * PANEL_PIECES)
#define RING_PIECES (STAGES * SLAB_PIECES + (TILE_ROWS - A_LINES) * LINE_PIECES)

// Each of 8 lines has its pieces in another order, so that reading down the lines meets no bank conflict.
// The matrix units take the order from the address, so the ring starts on a multiple of 8 lines.
#define RING_ALIGNMENT 1024
INLINE uint swizzled(uint line, uint piece) { return line * LINE_PIECES + (piece ^ line % LINE_PIECES); }

// A place in the ring, and how often the ring has been gone round.
typedef struct {
    uint stage, lap;
} Place;

INLINE Place next_place(Place place)
{
    return place.stage == STAGES - 1 ? (Place){0, place.lap + 1} : (Place){place.stage + 1, place.lap};
}

// A pitch is the distance between a factor's rows.
typedef struct {
    uint m, n, k, a_pitch, b_pitch;
} Shape;

typedef struct {
    uint top, left;
} Corner;

INLINE uint tiles_down(Shape shape) { return CEIL_DIV(shape.m, ROW_STRIDE * TILE_ROWS) * ROW_STRIDE; }
INLINE uint tile_count(Shape shape) { return tiles_down(shape) * CEIL_DIV(shape.n, TILE_COLUMNS); }

// Tiles are counted down a band of BAND, then across C, so that those in work at one time share rows in the cache.
INLINE Corner corner_of(uint tile, Shape shape)
{
    const uint down = tiles_down(shape), across = CEIL_DIV(shape.n, TILE_COLUMNS);
    const uint first = tile / BAND / across * BAND, height = min(down - first, (uint)BAND);
    const uint within = tile - first * across, row = first + within % height;
    return (Corner){row / ROW_STRIDE * ROW_STRIDE * TILE_ROWS + row % ROW_STRIDE, within / height * TILE_COLUMNS};
}

// Returns how many of a tile's rows from `top` on could lie in C. That may be negative.
INLINE int rows_from(uint top, Shape shape) { return (int)(shape.m - top + ROW_STRIDE - 1) >> (ROW_STRIDE - 1); }
