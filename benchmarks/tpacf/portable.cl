// A work-item takes a row at a time. It finds each pair's bin by walking the edges from the widest
// angle, where most pairs are, and counts in private memory.

#include "tiles.cl"

kernel void count_pairs(global const double *vectors, uint n, constant double *edges, global ulong *counts)
{
    local uint group_pairs[EDGES];
    const uint id = get_local_id(0);
    const task t = group_task(vectors, n);
    for (uint bin = id; bin <= BINS; bin += WGS)
        group_pairs[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint pairs[EDGES + 1] = {0};
    for (uint row = id; row < t.row_count; row += WGS) {
        const double3 p = load_point(t.rows, row);
        for (uint column = 0; column < t.column_count; column++) {
            const double3 q = load_point(t.columns, column);
            const double cosine = p.x * q.x + p.y * q.y + p.z * q.z;
            uint bin = EDGES;
            while (bin > 0 && cosine >= edges[bin - 1])
                bin--;
            pairs[bin]++;
        }
    }

    for (uint bin = 1; bin <= BINS; bin++)
        if (pairs[bin] > 0)
            atomic_add(group_pairs + bin, pairs[bin]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = 1 + id; bin <= BINS; bin += WGS)
        report_bin(counts, t.kind, bin, group_pairs[bin] / t.repeats);
}
