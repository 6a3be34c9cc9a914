// Rounds a tile's sums to halves, and writes them to C. A lane's halves are scattered, so each warp passes them through
// local memory in chunks of 16 rows, and then stores whole stretches of a row. With TENSOR_STORES the TMA does that,
// and the warp need not wait.

#define CHUNK_FRAGMENTS (FRAGMENTS_ACROSS < 8 ? FRAGMENTS_ACROSS : 8)
#define CHUNK_COLUMNS (CHUNK_FRAGMENTS * FRAGMENT_COLUMNS)
#define CHUNKS_ACROSS CEIL_DIV(FRAGMENTS_ACROSS, CHUNK_FRAGMENTS)
#define CHUNKS (FRAGMENTS_DOWN * CHUNKS_ACROSS)
// Bank conflicts are avoided by the swizzle that the TMA expects, or else by an odd number of pieces in a row.
#define CHUNK_PITCH (TENSOR_STORES ? LINE_PIECES : CHUNK_FRAGMENTS | 1)
#define CHUNK_PIECES (FRAGMENT_ROWS * CHUNK_PITCH)

// Without matrix units, blocks/mma.cl borrows a warp's room.
#if PRODUCT == MMA && !defined(MATRIX_UNITS)
#define STAGED_PIECES (CHUNK_PIECES + MMA_SCRATCH(WARP) / 4)
#else
#define STAGED_PIECES CHUNK_PIECES
#endif

typedef uint2 Halves[CHUNKS][CHUNK_FRAGMENTS];

INLINE void round_sums(Halves halves, Sums sums)
{
    FOR_FRAGMENTS(i, j)
        halves[i * CHUNKS_ACROSS + j / CHUNK_FRAGMENTS][j % CHUNK_FRAGMENTS] =
            (uint2)(pack_halves(sums[i][j].lo), pack_halves(sums[i][j].hi));
}

INLINE uint staged_piece(uint row, uint piece)
{
    return TENSOR_STORES ? swizzled(row, piece) : row * CHUNK_PITCH + piece;
}

// Takes the first chunk, and moves the others up, because registers take no index that is known only at run time.
INLINE void stage_next_chunk(local Piece *staged, Halves halves)
{
    UNROLL for (int j = 0; j < CHUNK_FRAGMENTS; j++) {
        local uint *own = (local uint *)(staged + staged_piece(lane() / 4, j)) + lane() % 4;
        own[0] = halves[0][j].s0;
        own[4 * 8 * CHUNK_PITCH] = halves[0][j].s1;
        UNROLL for (int chunk = 1; chunk < CHUNKS; chunk++)
            halves[chunk - 1][j] = halves[chunk][j];
    }
}

// A store moves STORE_HALVES, which divides n.
#if STORE_HALVES == 8
typedef Piece Stored;
#elif STORE_HALVES == 2
typedef uint Stored;
#else
typedef ushort Stored;
#endif
#define PIECE_STORES (PIECE_HALVES / STORE_HALVES)
#define ROW_STORES (CHUNK_COLUMNS / STORE_HALVES)
#define CHUNK_STORES (FRAGMENT_ROWS * ROW_STORES)

INLINE void store_chunk(global ushort *c, Copier copier, Shape shape, Corner corner, Halves halves, uint chunk,
                        local Piece *staging)
{
    const uint first = chunk % CHUNKS_ACROSS * CHUNK_FRAGMENTS;
    const uint top = corner.top + ROW_STRIDE * fragment_row(chunk / CHUNKS_ACROSS);
    const uint left = corner.left + fragment_column(first);
    local Piece *staged = staging + warp() * CHUNK_PIECES;
#if TENSOR_STORES
    await_store();
#endif
    subgroup_barrier();
    stage_next_chunk(staged, halves);
#if TENSOR_STORES
    // The TMA's box would reach past a narrow last chunk, into the next tile.
    if (first + CHUNK_FRAGMENTS <= FRAGMENTS_ACROSS) {
        show_to_async_units();
        subgroup_barrier();
        start_store(copier, staged, (Corner){top, left});
        return;
    }
#endif
    subgroup_barrier();

    const int rows = rows_from(top, shape);
    const int columns = min((int)(shape.n - left), (int)(WARP_COLUMNS - first * FRAGMENT_COLUMNS));
    global ushort *to = c + (Index)top * shape.n + left;
    UNROLL for (uint pass = 0; pass < CHUNK_STORES; pass += WARP) {
        const int row = (pass + lane()) / ROW_STORES, place = (pass + lane()) % ROW_STORES;
        local const Piece *piece = staged + staged_piece(min(row, FRAGMENT_ROWS - 1), place / PIECE_STORES);
        const Stored stored = ((local const Stored *)piece)[place % PIECE_STORES];
        if (row < min(rows, FRAGMENT_ROWS) && place * STORE_HALVES < columns)
            ((global Stored *)(to + row * ROW_STRIDE * shape.n))[place] = stored;
    }
}
