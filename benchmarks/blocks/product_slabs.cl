// How product_gpu.cl copies a slab, which is DEPTH lines of both slivers, to local memory.
//
// By default the slivers are as product.cl describes them. These defines let a matrix of floats be
// read in place whatever its shape:
//
//     A_UNALIGNED, B_UNALIGNED   Lines may start anywhere, and are copied element by element.
//     A_LENGTH, B_LENGTH         Lines are shorter than the tile. The sums past their ends are garbage.
//     A_SMALL, B_SMALL           The operand has so few cache lines that work-groups would queue for them.
//     RAGGED_DEPTH               The depth is any number. The first slab is the short one.
//     FEW_SLABS                  The depth has at most this many slabs, fewer than STAGES, so all are copied at the start.
//                                It must be 1 if the operands have fewer than DEPTH lines.

#include "blocks/async_copy.cl"
#include "blocks/inline.cl"

#ifndef A_LENGTH
#define A_LENGTH TILE_ROWS
#endif
#ifndef B_LENGTH
#define B_LENGTH TILE_COLUMNS
#endif
#ifndef A_SMALL
#define A_SMALL 0
#endif
#ifndef B_SMALL
#define B_SMALL 0
#endif
#if A_UNALIGNED
#define A_PIECE 1
#else
#define A_PIECE (ASYNC_COPY_BYTES / REAL_BYTES)
#endif
#if B_UNALIGNED
#define B_PIECE 1
#else
#define B_PIECE (ASYNC_COPY_BYTES / REAL_BYTES)
#endif

#ifndef FEW_SLABS
#define FEW_SLABS 0
#endif

#define SLAB (DEPTH * (TILE_ROWS + TILE_COLUMNS))
#define BANK_ROW_BYTES 128

// The constants of one sliver's copy: where its lines lie in a slab, their length there and in the
// operand, how many elements go in one piece, and whether the operand is small.
typedef struct {
    int offset, room, length, piece, small;
} Lines;

#define A_LINES ((Lines){0, TILE_ROWS, A_LENGTH, A_PIECE, A_SMALL})
#define B_LINES ((Lines){DEPTH * TILE_ROWS, TILE_COLUMNS, B_LENGTH, B_PIECE, B_SMALL})

// Enough neighbours share a line to fill a row of the banks of local memory. The group then covers
// a slab's lines in several passes, and each line in several sweeps.
#define BANK_ROW_PASSES(room, piece) \
    (((room) * REAL_BYTES < BANK_ROW_BYTES ? (room) : BANK_ROW_BYTES / REAL_BYTES) / (piece) / (WGS / DEPTH))
#define PASSES(room, piece) \
    (BANK_ROW_PASSES(room, piece) > 1 && DEPTH % (BANK_ROW_PASSES(room, piece) + !BANK_ROW_PASSES(room, piece)) == 0 ? BANK_ROW_PASSES(room, piece) : 1)
#define COPIERS(room, piece) (WGS / DEPTH * PASSES(room, piece))
#define SWEEPS(room, length, piece) (((length) - 1) / (COPIERS(room, piece) * (piece)) + 1)
#define A_COPIES (PASSES(TILE_ROWS, A_PIECE) * SWEEPS(TILE_ROWS, A_LENGTH, A_PIECE))
#define COPIES (A_COPIES + PASSES(TILE_COLUMNS, B_PIECE) * SWEEPS(TILE_COLUMNS, B_LENGTH, B_PIECE))

INLINE uint first_line(Lines lines) { return (uint)get_local_id(0) / COPIERS(lines.room, lines.piece); }

INLINE uint first_piece(Lines lines) { return (uint)get_local_id(0) % COPIERS(lines.room, lines.piece) * lines.piece; }

// Returns where this work-item's first piece of a sliver lies.
INLINE global const REAL *own_pieces(Lines lines, global const REAL *sliver, uint stride)
{
    return sliver + (Index)first_line(lines) * stride + first_piece(lines);
}

// Lines from `depth` on are filled with zeros.
INLINE void start_piece(local REAL *slab, Lines lines, global const REAL *from, uint stride, int copy, uint depth)
{
    const int sweeps = SWEEPS(lines.room, lines.length, lines.piece), sweep = COPIERS(lines.room, lines.piece) * lines.piece;
    const int line = copy / sweeps * (DEPTH / PASSES(lines.room, lines.piece)), e = copy % sweeps * sweep;
    if (e + sweep > lines.length && e + first_piece(lines) >= lines.length)
        return;
    const uint to = lines.offset + (first_line(lines) + line) * lines.room + first_piece(lines) + e;
    if (depth < DEPTH && first_line(lines) + line >= depth) {
#pragma unroll
        for (int i = 0; i < ASYNC_COPY_BYTES / REAL_BYTES; i++)
            if (i < lines.piece)
                slab[to + i] = 0;
    } else if (lines.piece == 1) {
        start_word_copy_at(slab, REAL_BYTES * to, from + line * stride + e);
    } else if (lines.small) {
        start_cached_copy_at(slab, REAL_BYTES * to, from + line * stride + e);
    } else {
        start_copy_at(slab, REAL_BYTES * to, from + line * stride + e);
    }
}

// Starts one of several parts of a slab's copy. a and b point at the work-item's own pieces.
INLINE void start_part(local REAL *slab, global const REAL *a, uint a_stride, global const REAL *b, uint b_stride, uint depth,
                       int part, int parts)
{
#pragma unroll
    for (int copy = 0; copy < COPIES; copy++) {
        if (copy * parts / COPIES != part)
            continue;
        if (copy < A_COPIES)
            start_piece(slab, A_LINES, a, a_stride, copy, depth);
        else
            start_piece(slab, B_LINES, b, b_stride, copy - A_COPIES, depth);
    }
}
