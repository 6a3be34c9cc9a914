// Moves n unknowns of up to TILE_ROWS right-hand sides between a matrix and a sliver, whose lines each
// hold one unknown of all. Where the matrix has the unknowns as neighbours, squares are transposed
// in registers. The matrix is given by its first element and the strides of its view.

typedef Lanes Square[LANES];

// Each round moves the lowest bit of an element's place in the square to the highest.
TILE_FUNCTION transpose(Square square)
{
#pragma unroll
    for (int round = 1; round < LANES; round *= 2) {
        Square dealt;
#pragma unroll
        for (int i = 0; i < LANES / 2; i++) {
            dealt[i] = every_other(square[2 * i], square[2 * i + 1], 0);
            dealt[i + LANES / 2] = every_other(square[2 * i], square[2 * i + 1], 1);
        }
#pragma unroll
        for (int i = 0; i < LANES; i++)
            square[i] = dealt[i];
    }
}

// Copies between LANES lanes of a sliver and as many columns of a matrix, of which only `count` are there.
// On the way to the sliver, the last of those is repeated, and all are multiplied by the factor.
TILE_FUNCTION copy_transposed(global REAL *sliver, global REAL *matrix, View view, int n, int count, REAL factor, bool to_sliver)
{
    for (int own = 0; own < n; own += LANES) {
        // The last square is moved back. Where the view runs backwards, a square starts at its last line.
        const int line = min(own, n - LANES) + (view.s1 < 0 ? LANES - 1 : 0);
        global REAL *lines = sliver + (Index)line * TILE_ROWS, *columns = matrix + line * view.s1;
        Square square;
#pragma unroll
        for (int i = 0; i < LANES; i++)
            square[i] = to_sliver ? LANES_AT(columns + min(i, count - 1) * view.s2) : LANES_AT(lines + i * view.s1 * TILE_ROWS);
        transpose(square);
#pragma unroll
        for (int i = 0; i < LANES; i++)
            if (to_sliver)
                LANES_AT(lines + i * view.s1 * TILE_ROWS) = factor * square[i];
            else if (i < count)
                LANES_AT(columns + i * view.s2) = square[i];
    }
}

// Lanes past the last right-hand side repeat an earlier one, so that they compute with ordinary numbers.
void load_sliver(global REAL *sliver, REAL alpha, global const REAL *b, View view, int n, int columns)
{
    if (view.s2 == 1 && columns == TILE_ROWS)
        for (int line = 0; line < n; line++)
            FOR_LINE(v)
                LANES_AT(sliver + (Index)line * TILE_ROWS + v * LANES) = alpha * LANES_AT(b + line * view.s1 + v * LANES);
    else if (abs(view.s1) == 1 && n >= LANES)
        for (int i = 0; i < TILE_ROWS; i += LANES) {
            const int first = min(i, columns - 1);
            copy_transposed(sliver + i, (global REAL *)b + first * view.s2, view, n, columns - first, alpha, true);
        }
    else
        for (int line = 0; line < n; line++)
            for (int i = 0; i < TILE_ROWS; i++)
                sliver[(Index)line * TILE_ROWS + i] = alpha * b[line * view.s1 + min(i, columns - 1) * view.s2];
}

void store_sliver(global REAL *x, View view, global REAL *sliver, int n, int columns)
{
    if (view.s2 == 1 && columns == TILE_ROWS)
        for (int line = 0; line < n; line++)
            FOR_LINE(v)
                LANES_AT(x + line * view.s1 + v * LANES) = LANES_AT(sliver + (Index)line * TILE_ROWS + v * LANES);
    else if (abs(view.s1) == 1 && n >= LANES)
        for (int i = 0; i < columns; i += LANES)
            copy_transposed(sliver + i, x + i * view.s2, view, n, columns - i, 1, false);
    else
        for (int line = 0; line < n; line++)
            for (int i = 0; i < columns; i++)
                x[line * view.s1 + i * view.s2] = sliver[(Index)line * TILE_ROWS + i];
}
