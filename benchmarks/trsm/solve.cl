// Solves L·X = αB for a lower triangular L; every other form of trsm comes as a view of this one.
//
// Columns of X do not depend on one another, so a work-group takes SLIVERS slivers of them from top
// to bottom, and the whole solve is one launch. Each block row is two tiled products:
//
//     X[i] = L[i][i]⁻¹ · (α·B[i] − L[i][0…i−1] · X[0…i−1])
//
// The diagonal blocks are of TILE_ROWS and have been inverted, and the rest of L has been packed.
// The work-group keeps a packed copy of its own part of X in `solved`.

#include "blocks/product.cl"
#include "trinv/invert.cl"

// Writes a work-item's part of a tile to the lines of a sliver.
__attribute__((always_inline)) void store_lines(global REAL *lines, Sums sums)
{
    FOR_SUMS(i, 1, j, RUN) {
        global REAL *to = lines + tile_row(i) * TILE_COLUMNS + tile_column(j);
        store_run(to, sums[j][i], sums[j + 1][i], sums[j + 2][i], sums[j + 3][i]);
    }
}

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
            FOR_SUMS(i, 1, j, 1) {
                // What lies past the edges is never used, so any finite value will do there.
                const uint row = min(top + tile_row(i), n - 1), column = min(left + tile_column(j), columns - 1);
                sums[j][i] = alpha * b[index_of(view, row, column)] - sums[j][i];
            }
            store_lines(lines, sums);
            barrier(CLK_GLOBAL_MEM_FENCE);

            multiply(sums, inverses + (Index)top * TILE_ROWS, TILE_ROWS, lines, TILE_COLUMNS, TILE_ROWS, staging);
            store_lines(lines, sums);
            FOR_SUMS(i, 1, j, 1) {
                const uint row = top + tile_row(i), column = left + tile_column(j);
                if (row < n && column < columns)
                    x[index_of(view, row, column)] = sums[j][i];
            }
            barrier(CLK_GLOBAL_MEM_FENCE);
        }
}
