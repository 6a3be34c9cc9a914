// One work-item compares a vector of cosines with the edges, and counts for each edge the pairs that
// reach it, with no scattered write. A bin is the difference of two such counts. Few pairs are
// close, so the narrow edges are tried only for a vector that has one.

#include "blocks/vector.cl"
#include "tiles.cl"

#define WIDTH 8
#if TILE % WIDTH
#error "TILE must be a multiple of 8"
#endif
#define VECTORS (TILE / WIDTH)
#define FIRST_WIDE (EDGES - WIDE_EDGES)

// Counts are doubles, which are exact here, because a masked addition is one instruction.
__attribute__((always_inline))
void count_reaching(double8 *reaching, double8 cosines, constant double *edges, int first, int end)
{
#pragma unroll
    for (int k = 0; k < EDGES; k++)
        if (k >= first && k < end)
            reaching[k] = cosines >= edges[k] ? reaching[k] + 1 : reaching[k];
}

bool any_reaches(double8 cosines, double edge)
{
    const long8 reaches = cosines >= edge;
    const long4 halves = reaches.lo | reaches.hi;
    return halves.x | halves.y | halves.z | halves.w;
}

uint sum_lanes(double8 lanes)
{
    const double4 halves = lanes.lo + lanes.hi;
    return halves.x + halves.y + halves.z + halves.w;
}

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void count_pairs(global const double *restrict vectors, uint n, constant double *edges, global ulong *counts)
{
    const task t = group_task(vectors, n);
    global const double8 *columns = (global const double8 *)t.columns;
    double8 reaching[EDGES] = {0};
    for (uint row = 0; row < t.row_count; row++) {
        const double3 p = load_point(t.rows, row);
        for (uint v = 0; v * WIDTH < t.column_count; v++) {
            const double8 cosines = p.x * columns[v] + p.y * columns[VECTORS + v] + p.z * columns[2 * VECTORS + v];
            count_reaching(reaching, cosines, edges, FIRST_WIDE, EDGES);
            if (any_reaches(cosines, edges[FIRST_WIDE]))
                count_reaching(reaching, cosines, edges, 0, FIRST_WIDE);
        }
    }
#pragma unroll
    for (int bin = 1; bin <= BINS; bin++)
        report_bin(counts, t.kind, bin, sum_lanes(reaching[bin] - reaching[bin - 1]) / t.repeats);
}
