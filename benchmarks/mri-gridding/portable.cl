// Parboil's pipeline: bin the samples by cell, sort them by bin, scan the bins' counts to find where
// each starts, and have each cell gather from the bins that the window reaches.
//
// Bins have no capacity, so crowded ones need no second path. The sort is stable, so the sums are
// the same in every run.

#include "scan/portable.cl"
#include "sort/portable.cl"
#include "sample.cl"

kernel void clear(global uint *counts, uint bins)
{
    if (get_global_id(0) < bins)
        counts[get_global_id(0)] = 0;
}

kernel void bin(global const float *samples, uint n, constant float *geometry, int4 size,
                global uint *keys, global uint *order, global uint *counts)
{
    const size_t i = get_global_id(0);
    if (i >= n)
        return;
    global const float *sample = samples + SAMPLE_FLOATS * i;
    int cell = size.x * size.y * size.z;
    if (!is_skipped(sample)) {
        const int row = coordinate(sample, geometry, 2) * size.y + coordinate(sample, geometry, 1);
        cell = row * size.x + coordinate(sample, geometry, 0);
        atomic_inc(&counts[cell]);
    }
    keys[i] = cell;
    order[i] = i;
}

kernel void reorder(global const float *samples, uint n, global const uint *order, global float2 *signals)
{
    const size_t i = get_global_id(0);
    if (i < n)
        signals[i] = signal_of(samples + SAMPLE_FLOATS * (size_t)order[i]);
}

kernel void gather(global const float2 *signals, global const uint *starts, int4 size,
                   constant float *window, global float2 *grid, global float *density)
{
    if (get_global_id(0) >= (uint)(size.x * size.y * size.z))
        return;
    const int cell = get_global_id(0);
    const int x = cell % size.x, y = cell / size.x % size.y, z = cell / size.x / size.y;

    float2 sum = 0;
    uint terms = 0;
    for (int dz = max(-REACH, -z); dz <= min(REACH, size.z - 1 - z); dz++)
        for (int dy = max(-REACH, -y); dy <= min(REACH, size.y - 1 - y); dy++)
            for (int dx = max(-REACH, -x); dx <= min(REACH, size.x - 1 - x); dx++) {
                const int squared_distance = dx * dx + dy * dy + dz * dz;
                if (squared_distance >= DISTANCES)
                    continue;
                const int source = cell + (dz * size.y + dy) * size.x + dx;
                const uint start = starts[source], end = starts[source + 1];
                for (uint i = start; i < end; i++)
                    sum += window[squared_distance] * signals[i];
                terms += end - start;
            }
    grid[cell] = sum;
    density[cell] = min((float)terms, LARGEST_DENSITY);
}
