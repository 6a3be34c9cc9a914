// One work-item compares a vector of cosines with every edge, and counts for each edge the pairs
// below it, with no branch and no scattered write. A bin is the difference of two such counts.

#include "blocks/vector.cl"
#include "tiles.cl"

#define WIDTH 8
#if TILE % WIDTH
#error "TILE must be a multiple of 8"
#endif
#define VECTORS (TILE / WIDTH)

uint sum_lanes(long8 lanes)
{
    const long4 halves = lanes.lo + lanes.hi;
    return halves.x + halves.y + halves.z + halves.w;
}

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void count_pairs(global const double *restrict vectors, uint n, constant double *edges, global ulong *counts)
{
    const task t = group_task(vectors, n);
    global const double8 *columns = (global const double8 *)t.columns;
    long8 below[EDGES] = {0};
    for (uint row = 0; row < t.row_count; row++) {
        const double3 p = load_point(t.rows, row);
        for (uint v = 0; v * WIDTH < t.column_count; v++) {
            const double8 cosines = p.x * columns[v] + p.y * columns[VECTORS + v] + p.z * columns[2 * VECTORS + v];
#pragma unroll
            for (int k = 0; k < EDGES; k++)
                below[k] -= cosines < edges[k]; // a true lane is -1
        }
    }
#pragma unroll
    for (int bin = 1; bin <= BINS; bin++)
        report_bin(counts, t.kind, bin, sum_lanes(below[bin - 1] - below[bin]) / t.repeats);
}
