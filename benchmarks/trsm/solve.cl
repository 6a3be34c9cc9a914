// For many right-hand sides. Columns of X do not depend on one another, so a work-group takes
// SLIVERS slivers of them from top to bottom, and the whole solve is one launch.

#include "tile.cl"

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void solve(global const REAL *restrict packed, global const REAL *restrict inverses, uint n, uint columns, REAL alpha,
           global const REAL *restrict b, global REAL *restrict x, View view, global REAL *solved)
{
    STAGING(staging);
    const uint padded = (n + TILE_ROWS - 1) / TILE_ROWS * TILE_ROWS;
    const uint first = get_group_id(0) * SLIVERS * TILE_COLUMNS, end = min(first + SLIVERS * TILE_COLUMNS, columns);

    for (uint top = 0; top < n; top += TILE_ROWS)
        for (uint left = first; left < end; left += TILE_COLUMNS) {
            global REAL *sliver = solved + (Index)left * padded, *lines = sliver + top * TILE_COLUMNS;
            Sums sums;

            multiply(sums, packed + (Index)top * padded, TILE_ROWS, sliver, TILE_COLUMNS, top, staging);
            take_from_b(sums, alpha, b, view, top, left, n, columns);
            store_lines(lines, sums);
            barrier(CLK_GLOBAL_MEM_FENCE);

            multiply(sums, inverses + (Index)top * TILE_ROWS, TILE_ROWS, lines, TILE_COLUMNS, TILE_ROWS, staging);
            store_lines(lines, sums);
            store_x(x, view, sums, top, left, n, columns);
            barrier(CLK_GLOBAL_MEM_FENCE);
        }
}
