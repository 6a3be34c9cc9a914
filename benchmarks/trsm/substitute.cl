// For a few right-hand sides, down to one, where packing would be most of the time.
// This is forward substitution on the matrix as it lies, in panels of PANEL rows.
//
// There is a launch for each panel, with a work-group for each right-hand side and each panel from
// that one down. A group takes the panel that the launch before has solved out of its own rows. The
// first is then complete, and is solved in turn. Until then, x holds what remains of α·B.

#include "blocks/inline.cl"
#include "blocks/matrix.cl"

// The work-items of the first slice each own a row. The others help to load and to sum.
#define SLICES (PANEL_WGS / PANEL)
#define SHARE (PANEL / SLICES)
// The extra element spreads a row of a block over the banks of local memory.
#define PITCH (PANEL + 1)
// Each row solves this many unknowns for itself, which takes less time than the barriers that
// would pass them on one by one.
#define BASE 8

// Returns the row and the column of a work-item's k-th element of a block. Neighbours have
// neighbouring elements of global memory.
uint2 place_of(int k, View view)
{
    const uint2 place = (uint2)((uint)get_local_id(0) % PANEL, (uint)get_local_id(0) / PANEL + k * SLICES);
    return abs(view.s1) == 1 ? place : place.yx;
}

// Loads what a block has below the matrix's diagonal and before row n, and zeros for the rest.
INLINE void load_share(REAL *share, global const REAL *matrix, View view, uint n, uint top, uint left)
{
    const uint2 corner = (uint2)(top, left), first = corner + place_of(0, view);
    const Offset stride = SLICES * (abs(view.s1) == 1 ? view.s2 : view.s1);
    global const REAL *from = matrix + index_of(view, first.x, first.y);
#pragma unroll
    for (int k = 0; k < SHARE; k++, from += stride) {
        const uint2 place = corner + place_of(k, view);
        share[k] = place.y < place.x && place.x < n ? *from : 0;
    }
}

INLINE void store_share(local REAL *block, const REAL *share, View view)
{
#pragma unroll
    for (int k = 0; k < SHARE; k++)
        block[place_of(k, view).y * PITCH + place_of(k, view).x] = share[k];
}

// Solves the BASE unknowns from `first` on, and returns what then remains of a row's side. The first row keeps
// them in `solved`: the residual is small only if X holds the very values that were taken out of the other rows.
INLINE REAL eliminate(REAL rest, uint row, uint first, local const REAL *block, local const REAL *rests,
                      local const REAL *reciprocals, local REAL *solved)
{
    local const REAL *columns = block + first * PITCH;
    REAL unknowns[BASE];
#pragma unroll
    for (int i = 0; i < BASE; i++)
        unknowns[i] = rests[first + i];
#pragma unroll
    for (int j = 0; j < BASE; j++) {
        unknowns[j] *= reciprocals[first + j];
#pragma unroll
        for (int i = 0; i < BASE; i++)
            if (i > j)
                unknowns[i] -= columns[j * PITCH + first + i] * unknowns[j];
        rest -= columns[j * PITCH + row] * unknowns[j];
    }
    if (row == first)
#pragma unroll
        for (int j = 0; j < BASE; j++)
            solved[first + j] = unknowns[j];
    return rest;
}

kernel __attribute__((reqd_work_group_size(PANEL_WGS, 1, 1)))
void substitute(global const REAL *restrict matrix, View matrix_view, uint n, uint unit, REAL alpha,
                global const REAL *restrict b, global REAL *x, View view, uint step)
{
    local REAL block[PANEL * PITCH] __attribute__((aligned(sizeof(REAL4))));
    // First each work-item's part of a row's sum, and then the panel's unknowns.
    local REAL sums[PANEL_WGS] __attribute__((aligned(sizeof(REAL4))));
    local REAL known[PANEL] __attribute__((aligned(sizeof(REAL4)))), reciprocals[PANEL] __attribute__((aligned(sizeof(REAL4))));
    const uint id = get_local_id(0), row = id % PANEL, slice = id / PANEL;
    const uint column = get_group_id(0), top = (step + get_group_id(1)) * PANEL, latest = (step - 1) * PANEL;
    const bool solves = get_group_id(1) == 0, owns = slice == 0 && top + row < n;
    const Offset own = index_of(view, top + row, column);

    REAL share[SHARE], rest = 0, diagonal = 1;
    if (owns)
        rest = step > 1 ? x[own] : alpha * b[own];
    if (owns && solves && !unit)
        diagonal = matrix[index_of(matrix_view, top + row, top + row)];
    if (step > 0) {
        load_share(share, matrix, matrix_view, n, top, latest);
        if (slice == 0)
            known[row] = x[index_of(view, latest + row, column)];
        store_share(block, share, matrix_view);
    }
    if (solves)
        load_share(share, matrix, matrix_view, n, top, top);
    barrier(CLK_LOCAL_MEM_FENCE);

    REAL sum = 0;
    if (step > 0) {
#pragma unroll
        for (int k = 0; k < SHARE; k++)
            sum += block[(slice * SHARE + k) * PITCH + row] * known[slice * SHARE + k];
    }
    sums[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (solves)
        store_share(block, share, matrix_view);
    if (slice == 0) {
#pragma unroll
        for (int other = 0; other < SLICES; other++)
            rest -= sums[other * PANEL + row];
        known[row] = rest;
        reciprocals[row] = 1 / diagonal;
    }
    const uint rows = solves ? min(n - top, (uint)PANEL) : 0;
#pragma unroll 1
    for (uint first = 0; first < rows; first += BASE) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (slice == 0 && row >= first) {
            rest = eliminate(rest, row, first, block, known, reciprocals, sums);
            if (row >= first + BASE)
                known[row] = rest;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (owns)
        x[own] = solves ? sums[row] : rest;
}
