// For more than a few right-hand sides, which lie across the lanes of vectors. A sliver is TILE_ROWS
// of them, with a line for each unknown, and a register tile is TILE_COLUMNS of its lines.
//
// A work-group copies a panel of slivers out of B. It solves a block of their lines, takes those out
// of all the lines below, and goes on to the next block. The solved lines stay in the level 2 cache
// meanwhile, beside one block of L.

#include "slivers.cl"

// Copies a block of L, and returns the copy's view. Lines of L that lie far apart would fall into few
// sets of the cache. Each stays the way that it lies, so the copy is of whole vectors.
View stage(global REAL *staged, uint pitch, global const REAL *l, View view, uint top, uint rows, uint left, uint columns)
{
    const bool down = abs(view.s1) == 1;
    const uint lines = down ? columns : rows, length = down ? rows : columns;
    const Offset direction = down ? view.s1 : view.s2, origin = direction < 0 ? (Offset)length - 1 : 0;
    global const REAL *from = l + index_of(view, top, left) - origin;
    for (uint line = 0; line < lines; line++, from += down ? view.s2 : view.s1, staged += pitch)
        if (length < LANES)
            for (uint i = 0; i < length; i++)
                staged[i] = from[i];
        else
            for (uint i = 0; i < length; i += LANES)
                LANES_AT(staged + min(i, length - LANES)) = LANES_AT(from + min(i, length - LANES));
    return down ? (View)(origin, direction, pitch, 0) : (View)(origin, pitch, direction, 0);
}

// Takes `depth` solved lines, times their elements of L, out of a tile.
TILE_FUNCTION take_out(global Lanes *tile, global const REAL *solved, global const REAL *l, View view, uint depth)
{
    FOR_TILE(j, v)
        PREFETCH(tile + j * TILE_VECTORS + v);
    Tile sums = {{0}};
    add_products(sums, solved, TILE_ROWS, l, view.s2, view.s1, depth);
    FOR_TILE(j, v)
        tile[j * TILE_VECTORS + v] -= sums[j][v];
}

// Solves a few lines with the triangle that starts at l.
TILE_FUNCTION substitute(global Lanes *lines, int count, global const REAL *l, View view, uint unit)
{
#pragma nounroll
    for (int j = 0; j < count; j++, l += view.s1) {
        const REAL inverse = inverse_of(l + j * view.s2, unit);
        Lanes x[TILE_VECTORS];
        FOR_LINE(v)
            x[v] = lines[j * TILE_VECTORS + v];
#pragma nounroll
        for (int k = 0; k < j; k++)
            FOR_LINE(v)
                x[v] -= lines[k * TILE_VECTORS + v] * l[k * view.s2];
        FOR_LINE(v)
            lines[j * TILE_VECTORS + v] = x[v] * inverse;
    }
}

// A panel has `width` right-hand sides. A block has `block` lines, which are whole tiles.
kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void solve_slivers(global const REAL *restrict l, View l_view, int n, uint unit, REAL alpha, global const REAL *restrict b,
                   global REAL *restrict x, View view, uint rhs, global REAL *restrict scratch, Index scratch_each,
                   uint width, uint block, uint pitch)
{
    global REAL *staged = scratch + get_group_id(0) * scratch_each, *panel = staged + block * pitch;
    const Span own = share_of(0, rhs, TILE_ROWS);

    for (uint first = own.begin; first < own.end; first += width) {
        const uint columns = min(width, own.end - first);
        global REAL *const panel_end = panel + (Index)columns * n;
        for (uint s = 0; s < columns; s += TILE_ROWS)
            load_sliver(panel + (Index)s * n, alpha, b + index_of(view, 0, first + s), view, n, min(columns - s, (uint)TILE_ROWS));

        for (uint left = 0, right; left < n; left = right) {
            right = end_of(left, block, n);
            for (uint top = left, bottom; top < n; top = bottom) {
                bottom = end_of(top, block, n);
                const View copy = stage(staged, pitch, l, l_view, top, bottom - top, left, right - left);

                for (uint line = top, next; line < bottom; line = next) {
                    next = end_of(line, TILE_COLUMNS, n);
                    const uint solved = min(line, right) - left;
                    global const REAL *rows = staged + index_of(copy, line - top, 0);
                    for (global REAL *sliver = panel; sliver < panel_end; sliver += (Index)n * TILE_ROWS) {
                        global Lanes *tile = (global Lanes *)(sliver + (Index)line * TILE_ROWS);
                        if (solved > 0)
                            take_out(tile, sliver + (Index)left * TILE_ROWS, rows, copy, solved);
                        if (line < right)
                            substitute(tile, next - line, staged + index_of(copy, line - top, solved), copy, unit);
                    }
                }
            }
        }
        for (uint s = 0; s < columns; s += TILE_ROWS)
            store_sliver(x + index_of(view, 0, first + s), view, panel + (Index)s * n, n, min(columns - s, (uint)TILE_ROWS));
    }
}
