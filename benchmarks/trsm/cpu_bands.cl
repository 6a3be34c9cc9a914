// For right-hand sides too few to fill a vector. The vectors run along L as it lies, which is read
// once, in bands of a few rows or columns. Each right-hand side uses a band while it is in the cache.
//
// y holds a column of α·B and then of X, in the same direction as L's lines. So a run of either starts
// at the same unknown, and the order within it does not matter.

#define BAND_LINES 8
#define FOR_BAND(j) _Pragma("unroll") for (int j = 0; j < BAND_LINES; j++)

// Solves the unknowns from `begin` to `end`, once all before them have been taken out.
void substitute(global REAL *y, Offset direction, global const REAL *l, View view, uint unit, int begin, int end)
{
    for (int row = begin; row < end; row++) {
        REAL rest = y[row * direction];
        for (int column = begin; column < row; column++)
            rest -= l[index_of(view, row, column)] * y[column * direction];
        y[row * direction] = rest * inverse_of(l + index_of(view, row, row), unit);
    }
}

// Takes the solved unknowns from `first` on, times their columns, out of all below them.
void take_out_columns(global REAL *y, global const REAL *l, View view, int first, int n)
{
    const int length = n - first - BAND_LINES, lowest = view.s1 < 0 ? n - 1 : first + BAND_LINES;
    global const REAL *columns = l + index_of(view, lowest, first);
    REAL solved[BAND_LINES];
    FOR_BAND(j)
        solved[j] = y[(first + j) * view.s1];
    y += lowest * view.s1;

    int i = 0;
    for (; i + LANES <= length; i += LANES) {
        Lanes rest = LANES_AT(y + i);
        FOR_BAND(j)
            rest -= LANES_AT(columns + j * view.s2 + i) * solved[j];
        LANES_AT(y + i) = rest;
    }
    for (; i < length; i++) {
        REAL rest = y[i];
        FOR_BAND(j)
            rest -= columns[j * view.s2 + i] * solved[j];
        y[i] = rest;
    }
}

REAL sum_of_lanes(Lanes lanes)
{
    // Each round adds neighbours, and repeats the sums in the upper half.
#pragma unroll
    for (int round = 1; round < LANES; round *= 2)
        lanes = every_other(lanes, lanes, 0) + every_other(lanes, lanes, 1);
    return lanes.s0;
}

// Takes all the unknowns before `first`, times their rows, out of those from there on.
void take_out_rows(global REAL *y, global const REAL *l, View view, int first)
{
    const int lowest = view.s2 < 0 ? first - 1 : 0;
    global const REAL *rows = l + index_of(view, first, lowest), *solved = y + lowest * view.s2;
    Lanes sums[BAND_LINES] = {0};
    int i = 0;
    for (; i + LANES <= first; i += LANES)
        FOR_BAND(j)
            sums[j] += LANES_AT(rows + j * view.s1 + i) * LANES_AT(solved + i);

    REAL totals[BAND_LINES];
    FOR_BAND(j)
        totals[j] = sum_of_lanes(sums[j]);
    for (; i < first; i++)
        FOR_BAND(j)
            totals[j] += rows[j * view.s1 + i] * solved[i];
    FOR_BAND(j)
        y[(first + j) * view.s2] -= totals[j];
}

// The columns of y are `pitch` apart.
kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void solve_bands(global const REAL *restrict l, View l_view, int n, uint unit, REAL alpha, global const REAL *restrict b,
                 global REAL *restrict x, View view, uint rhs, global REAL *restrict scratch, Index scratch_each, uint pitch)
{
    const bool by_columns = abs(l_view.s1) == 1;
    const Offset direction = by_columns ? l_view.s1 : l_view.s2;
    const Span own = share_of(0, rhs, 1);
    global REAL *const first_y = scratch + get_group_id(0) * scratch_each + (direction < 0 ? n - 1 : 0);
#define Y(column) (first_y + (Index)(column - own.begin) * pitch)

    for (uint column = own.begin; column < own.end; column++)
        for (int row = 0; row < n; row++)
            Y(column)[row * direction] = alpha * b[index_of(view, row, column)];
    // The short band is the one that has nothing to take out.
    for (int begin = 0, end; begin < n; begin = end) {
        end = by_columns ? min(begin + BAND_LINES, n) : end_of(begin, BAND_LINES, n);
        for (uint column = own.begin; column < own.end; column++) {
            if (!by_columns && begin > 0)
                take_out_rows(Y(column), l, l_view, begin);
            substitute(Y(column), direction, l, l_view, unit, begin, end);
            if (by_columns && end < n)
                take_out_columns(Y(column), l, l_view, begin, n);
        }
    }
    for (uint column = own.begin; column < own.end; column++)
        for (int row = 0; row < n; row++)
            x[index_of(view, row, column)] = Y(column)[row * direction];
}
