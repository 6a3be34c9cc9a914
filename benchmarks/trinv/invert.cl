// Inverts the diagonal blocks of a lower triangular matrix; an upper one comes as a view of it.
// Blocks of BASE are inverted by substitution. Two neighbours then make one of twice the size:
//
//     | A 0 |⁻¹   |  A⁻¹        0   |
//     | C B |   = | −B⁻¹·C·A⁻¹  B⁻¹ |
//
// One work-group does this in local memory, up to blocks of INNER. Each further doubling takes two
// launches. Nothing above the diagonal is read, and past row n the matrix goes on as the identity.

#include "blocks/index.cl"
#include "blocks/matrix.cl"

#define BASE 16
// A work-item's share of a product is one REAL4 of rows by SHARE_COLUMNS.
#define SHARE_ROWS 4
// The extra vector spreads a row of the block over the banks of local memory.
#define PITCH (INNER + SHARE_ROWS)

#if SHARE_COLUMNS != 1 && SHARE_COLUMNS != 2 && SHARE_COLUMNS != 4
#error "SHARE_COLUMNS must be 1, 2 or 4"
#endif

#if UNROLL
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("nounroll")
#endif

// Local memory is filled and emptied in squares of BASE × BASE. This returns the row and the column
// of a square's element e, counted in the order of global memory.
uint2 in_memory_order(uint e, View view)
{
    const uint2 place = (uint2)(e % BASE, e / BASE);
    return abs(view.s1) == 1 ? place : place.yx;
}

// Reads the squares on the diagonal into triangles, and those below it into block.
// Only the first `rows` rows exist.
void load_block(local REAL *block, local REAL *triangles, global const REAL *matrix, View view, Offset rows, uint unit)
{
    for (uint e = get_local_id(0); e < BASE * BASE; e += INVERT_WGS) {
        const uint row = in_memory_order(e, view).x, column = in_memory_order(e, view).y;
        global const REAL *from = matrix + index_of(view, row, column);
        UNROLLED for (uint top = 0; top < INNER; top += BASE, from += BASE * view.s1) {
            const bool exists = (Offset)(top + row) < rows, stored = exists && row >= column + unit;
            triangles[(top + column) * BASE + row] = stored ? from[(Offset)top * view.s2] : row == column;
            UNROLLED for (uint left = 0; left < INNER; left += BASE)
                if (left < top)
                    block[(left + column) * PITCH + top + row] = exists ? from[(Offset)left * view.s2] : 0;
        }
    }
}

void store_block(global REAL *matrix, View view, local const REAL *block)
{
    for (uint e = get_local_id(0); e < BASE * BASE; e += INVERT_WGS) {
        const uint row = in_memory_order(e, view).x, column = in_memory_order(e, view).y;
        global REAL *to = matrix + index_of(view, row, column);
        UNROLLED for (uint top = 0; top < INNER; top += BASE, to += BASE * view.s1)
            UNROLLED for (uint left = 0; left < INNER; left += BASE)
                to[(Offset)left * view.s2] = left <= top ? block[(left + column) * PITCH + top + row] : 0;
    }
}

// Inverts one column of a lower triangle of BASE × BASE.
void invert_column(local REAL *to, local const REAL *triangle, uint column)
{
    REAL x[BASE], reciprocals[BASE];
    UNROLLED for (uint i = 0; i < BASE; i++) {
        x[i] = i == column;
        reciprocals[i] = 1 / triangle[i * BASE + i];
    }
    UNROLLED for (uint j = 0; j < BASE; j++) {
        x[j] *= reciprocals[j];
        UNROLLED for (uint i = 0; i < BASE; i++)
            if (i > j)
                x[i] -= triangle[j * BASE + i] * x[j];
        to[j] = x[j];
    }
}

// Sets one share of `to` to sign · left · right, summed over the steps from first to end.
// left lies in the block.
void multiply_share(local REAL *to, uint to_pitch, REAL sign, local const REAL *left, local const REAL *right,
                    uint right_pitch, uint first, uint end)
{
    REAL4 sums[SHARE_COLUMNS] = {0};
    for (uint step = first; step < end; step += SHARE_ROWS) {
        local const REAL4 *columns = (local const REAL4 *)(left + step * PITCH);
        UNROLLED for (uint j = 0; j < SHARE_COLUMNS; j++) {
            const REAL4 factors = *(local const REAL4 *)(right + j * right_pitch + step);
            sums[j] += columns[0] * factors.s0;
            sums[j] += columns[PITCH / SHARE_ROWS] * factors.s1;
            sums[j] += columns[2 * PITCH / SHARE_ROWS] * factors.s2;
            sums[j] += columns[3 * PITCH / SHARE_ROWS] * factors.s3;
        }
    }
    UNROLLED for (uint j = 0; j < SHARE_COLUMNS; j++)
        *(local REAL4 *)(to + j * to_pitch) = sign * sums[j];
}

// Joins each pair of inverted blocks of this size. The sums skip the zeros of A⁻¹ and B⁻¹.
void double_locally(local REAL *block, local REAL *work, uint size)
{
    const uint runs = size / SHARE_ROWS, shares = runs * (INNER / 2 / SHARE_COLUMNS);
    UNROLLED for (uint second = 0; second < 2; second++) {
        for (uint share = get_local_id(0); share < shares; share += INVERT_WGS) {
            const uint row = (share & (runs - 1)) * SHARE_ROWS, work_column = share / runs * SHARE_COLUMNS;
            const uint column = work_column & (size - 1), corner = 2 * (work_column - column);
            local REAL *a = block + corner * (PITCH + 1), *c = a + size, *b = c + size * PITCH;
            local REAL *c_by_a = work + work_column * size;
            if (second)
                multiply_share(c + column * PITCH + row, PITCH, -1, b + row, c_by_a, size, 0, row + SHARE_ROWS);
            else
                multiply_share(c_by_a + row, size, 1, c + row, a + column * PITCH, PITCH, column - column % SHARE_ROWS, size);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// Returns where element (row, column) of the whole matrix lies among the inverses, which are
// blocks of outer × outer that each have the given view.
Index inverse_index(View block_view, uint outer, uint row, uint column)
{
    return (Index)(row & -outer) * outer + index_of(block_view, row & (outer - 1), column & (outer - 1));
}

kernel __attribute__((reqd_work_group_size(INVERT_WGS, 1, 1)))
void invert_blocks(global const REAL *restrict matrix, View view, uint n, uint unit, global REAL *restrict inverses,
                   View block_view, uint outer)
{
    local REAL block[INNER * PITCH] __attribute__((aligned(sizeof(REAL4))));
    // First the triangles of BASE, and then each C·A⁻¹.
    local REAL work[INNER * (INNER / 4 > BASE ? INNER / 4 : BASE)] __attribute__((aligned(sizeof(REAL4))));
    const uint corner = get_group_id(0) * INNER;

    view.s0 = index_of(view, corner, corner);
    load_block(block, work, matrix, view, (Offset)n - corner, unit);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint column = get_local_id(0); column < INNER; column += INVERT_WGS) {
        const uint first = column - column % BASE;
        invert_column(block + column * PITCH + first, work + first * BASE, column % BASE);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    UNROLLED for (uint size = BASE; size < INNER; size *= 2)
        double_locally(block, work, size);

    store_block(inverses + inverse_index(block_view, outer, corner, corner), block_view, block);
}

// Sums the products of two strided vectors over the steps from first to end, both multiples of BASE.
// Whole pieces of BASE let many reads be under way at once.
REAL dot_product(global const REAL *x, Offset x_stride, global const REAL *y, Offset y_stride, uint first, uint end)
{
    REAL sum = 0;
    x += (Offset)first * x_stride;
    y += (Offset)first * y_stride;
    for (uint piece = first; piece < end; piece += BASE)
        UNROLLED for (uint step = 0; step < BASE; step++, x += x_stride, y += y_stride)
            sum += *x * *y;
    return sum;
}

// The first half of a doubling in global memory: work = C·A⁻¹, an element for each work-item.
// The third dimension counts the pairs of blocks.
kernel void begin_doubling(global const REAL *restrict matrix, View view, uint n, global const REAL *restrict inverses,
                           View block_view, uint outer, global REAL *restrict work)
{
    const uint size = get_global_size(0), row = get_global_id(0), column = get_global_id(1);
    const uint corner = 2 * size * get_global_id(2);
    REAL sum = 0;
    if (corner + size + row < n) {
        global const REAL *c = matrix + index_of(view, corner + size + row, corner);
        global const REAL *a = inverses + inverse_index(block_view, outer, corner, corner + column);
        sum = dot_product(c, view.s2, a, block_view.s1, column - column % BASE, size);
    }
    work[(Index)(corner / 2 + column) * size + row] = sum;
}

// The second half: −B⁻¹·work below the diagonal, and zeros above it.
kernel void end_doubling(global const REAL *restrict work, global REAL *inverses, View block_view, uint outer)
{
    const uint size = get_global_size(0), row = get_global_id(0), column = get_global_id(1);
    const uint corner = 2 * size * get_global_id(2);
    global const REAL *b = inverses + inverse_index(block_view, outer, corner + size + row, corner + size);
    global const REAL *c_by_a = work + (Index)(corner / 2 + column) * size;
    const REAL sum = dot_product(b, block_view.s2, c_by_a, 1, 0, row - row % BASE + BASE);
    inverses[inverse_index(block_view, outer, corner + size + row, corner + column)] = -sum;
    inverses[inverse_index(block_view, outer, corner + row, corner + size + column)] = 0;
}
