// C = A·B, one tile for each work-group. The launch goes down a band of tiles, then across C, and
// then on to the next band, so that the tiles in work at one time share their slivers in the cache.
// C is column-major. The host has packed whichever operand `multiply` cannot read in place.

#include "blocks/product.cl"

// Where an operand's slivers lie: the distance between lines, the distance from one row of the
// operand to the next where a sliver starts, and the last row at which one may start. A sliver
// that would overhang is moved back to there.
typedef uint4 Slivers;

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void sgemm(global const float *restrict a, Slivers a_slivers, global const float *restrict bt, Slivers b_slivers,
           uint m, uint n, uint depth, global float *restrict c)
{
    const uint own_top = (get_group_id(2) * get_num_groups(0) + get_group_id(0)) * TILE_ROWS;
    const uint own_left = get_group_id(1) * TILE_COLUMNS;
    const uint top = min(own_top, a_slivers.s2), left = min(own_left, b_slivers.s2);

    STAGING(staging);
    Sums sums;
    // The last band may overhang C. Its spare groups get no depth, because PoCL 3.1 loses stores
    // in a kernel that can return before a barrier.
    multiply(sums, a + (Index)top * a_slivers.s1, a_slivers.s0, bt + (Index)left * b_slivers.s1, b_slivers.s0,
             own_top < m ? depth : 0, staging);

    FOR_SUMS(i, RUN, j, 1) {
        const uint row = top + tile_row(i), column = left + tile_column(j);
        if (row < own_top || row >= m || column < own_left || column >= n)
            continue;
        global float *to = c + (Index)column * m + row;
        if (m % RUN == 0) {
            store_run(to, sums[j][i], sums[j][i + 1], sums[j][i + 2], sums[j][i + 3]);
            continue;
        }
#pragma unroll
        for (int r = 0; r < RUN; r++)
            if (row + r < m)
                to[r] = sums[j][i + r];
    }
}
