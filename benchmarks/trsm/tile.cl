// What the solvers do with a tile of sums. They solve L·X = αB for a lower triangular L; every other
// form of trsm comes as a view of this one. A block row of X is two tiled products:
//
//     X[i] = L[i][i]⁻¹ · (α·B[i] − L[i][0…i−1] · X[0…i−1])
//
// The diagonal blocks are of TILE_ROWS and have been inverted, and the rest of L has been packed.
// `solved` holds a packed copy of X, in slivers of TILE_COLUMNS.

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

// Replaces the sums by α·B less them.
__attribute__((always_inline))
void take_from_b(Sums sums, REAL alpha, global const REAL *b, View view, uint top, uint left, uint n, uint columns)
{
    FOR_SUMS(i, 1, j, 1) {
        // What lies past the edges is never used, so any finite value will do there.
        const uint row = min(top + tile_row(i), n - 1), column = min(left + tile_column(j), columns - 1);
        sums[j][i] = alpha * b[index_of(view, row, column)] - sums[j][i];
    }
}

__attribute__((always_inline)) void store_x(global REAL *x, View view, Sums sums, uint top, uint left, uint n, uint columns)
{
    FOR_SUMS(i, 1, j, 1) {
        const uint row = top + tile_row(i), column = left + tile_column(j);
        if (row < n && column < columns)
            x[index_of(view, row, column)] = sums[j][i];
    }
}
