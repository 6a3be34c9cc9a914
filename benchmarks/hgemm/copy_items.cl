// Fills the ring by the work-items' own copies. 8 neighbours share a line, and the work-group covers a panel in passes.

#include "blocks/async_copy.cl"
#include "pieces.cl"

#define PASS_LINES (WGS / LINE_PIECES)
#define COPIER(name) const Copier name = {a, bt}

typedef struct {
    global const ushort *a, *bt;
} Copier;

#define FOR_PIECES(panel, pass, lines)                     \
    UNROLL for (int pass = 0; pass < (lines); pass += PASS_LINES) \
        UNROLL for (int panel = 0; panel < PANELS; panel++)

INLINE uint own_line(void) { return item() / LINE_PIECES; }

INLINE bool has_line(int pass, int lines) { return pass + PASS_LINES <= lines || pass + own_line() < lines; }

INLINE uint own_place(int panel, int line)
{
    const int whole = line / LINE_PIECES * LINE_PIECES;
    return panel * PANEL_PIECES + whole * LINE_PIECES + swizzled(line - whole + own_line(), item() % LINE_PIECES);
}

#if COPY == REGISTERS

#define PASSES(lines) CEIL_DIV(lines, PASS_LINES)

// A row past the end stands in for the last one, so that no load has a condition and all are in flight together.
INLINE void load_lines(Piece pieces[][PANELS], int lines, global const ushort *matrix, uint top, uint rows, uint k,
                       uint step, bool ragged)
{
    FOR_PIECES(panel, pass, lines) {
        const uint row = min(top + min(pass + own_line(), (uint)lines - 1), rows - 1);
        const Index index = (Index)row * k + step + panel * LINE_HALVES;
        pieces[pass / PASS_LINES][panel] = ragged ? ragged_piece(matrix, index, (int)(k - step) - panel * LINE_HALVES)
                                                  : shifted_piece(matrix, index);
    }
}

INLINE void store_lines(local Piece *slab, int first, int lines, Piece pieces[][PANELS])
{
    FOR_PIECES(panel, pass, lines)
        if (has_line(pass, lines))
            slab[own_place(panel, first + pass)] = pieces[pass / PASS_LINES][panel];
}

// Rows that start anywhere cannot be copied in the background, and go through registers.
INLINE void start_slab(Copier copier, local Piece *ring, Place place, Shape shape, Corner corner, uint first_step)
{
    const uint step = first_step + item() % LINE_PIECES * PIECE_HALVES;
    Piece a[PASSES(A_LINES)][PANELS], b[PASSES(TILE_COLUMNS)][PANELS];
    if (first_step + DEPTH + PIECE_HALVES <= shape.k) {
        load_lines(a, A_LINES, copier.a, corner.top, shape.m, shape.k, step, false);
        load_lines(b, TILE_COLUMNS, copier.bt, corner.left, shape.n, shape.k, step, false);
    } else {
        load_lines(a, A_LINES, copier.a, corner.top, shape.m, shape.k, step, true);
        load_lines(b, TILE_COLUMNS, copier.bt, corner.left, shape.n, shape.k, step, true);
    }
    store_lines(ring + place.stage * SLAB_PIECES, 0, A_LINES, a);
    store_lines(ring + place.stage * SLAB_PIECES, A_LINES, TILE_COLUMNS, b);
}

#else

INLINE void start_lines(local Piece *slab, int first, int lines, global const ushort *matrix, uint top, uint rows,
                        uint k, uint pitch, uint step)
{
    global const ushort *from = matrix + (Index)(top + own_line()) * pitch + step;
    const int rows_left = rows - top - own_line();
    FOR_PIECES(panel, pass, lines)
        if (has_line(pass, lines))
            start_copy_or_zeros_at(slab, sizeof(Piece) * own_place(panel, first + pass),
                                   from + (Index)pass * pitch + panel * LINE_HALVES,
                                   pass < rows_left && step + panel * LINE_HALVES < k);
}

INLINE void start_slab(Copier copier, local Piece *ring, Place place, Shape shape, Corner corner, uint first_step)
{
    const uint step = first_step + item() % LINE_PIECES * PIECE_HALVES;
    local Piece *slab = ring + place.stage * SLAB_PIECES;
    start_lines(slab, 0, A_LINES, copier.a, corner.top, shape.m, shape.k, shape.a_pitch, step);
    start_lines(slab, A_LINES, TILE_COLUMNS, copier.bt, corner.left, shape.n, shape.k, shape.b_pitch, step);
}

#endif

INLINE void close_slab(void) { close_batch(); }

// The one barrier also tells everyone that the next slab has arrived.
INLINE void free_stage(Copier copier, Place place)
{
    AWAIT_BATCHES_BUT(SLABS_AHEAD - 1);
    show_to_async_units();
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void await_slab(Copier copier, Place place) {}
