// Every sample sits exactly on a cell, so all of them share one stencil. Gridding is then a sum of
// the samples in each cell, followed by a convolution of those sums with the window.
//
// A cell is (re, im, count, unused). Planes of cells have a margin of REACH zeros on each side, so
// the convolution tests no bounds within a plane.

#include "blocks/index.cl"
#include "atomic.cl"
#include "sample.cl"

kernel void clear(global float4 *cells, Index count)
{
    if (get_global_id(0) < count)
        cells[get_global_id(0)] = 0;
}

kernel void accumulate(global const float *restrict samples, uint n, constant float *geometry,
                       int2 padded, global float4 *restrict cells)
{
    global const float *sample = samples + SAMPLE_FLOATS * get_global_id(0);
    if (get_global_id(0) >= n || is_skipped(sample))
        return;
    const int x = coordinate(sample, geometry, 0) + REACH;
    const int y = coordinate(sample, geometry, 1) + REACH;
    const Offset z = coordinate(sample, geometry, 2);
    atomic_add_three(cells + (z * padded.y + y) * padded.x + x, (float3)(signal_of(sample), 1));
}

float3 weigh(float3 sum, float3 cell, constant float *window, int squared_distance)
{
    if (squared_distance >= DISTANCES)
        return sum;
    const float weight = window[squared_distance];
    return (float3)(fma(weight, cell.x, sum.x), fma(weight, cell.y, sum.y), sum.z + cell.z);
}

// A work-item takes ROWS neighbouring columns through DEPTH planes. It reads each plane once, and
// keeps the 2 * REACH + 1 unfinished results of each column in registers. Cells at opposite
// offsets have the same weight, so they are added before they are weighed.
kernel void convolve(global const float4 *restrict cells, int2 padded, int4 size, constant float *window,
                     global float2 *restrict grid, global float *restrict density)
{
    const int x = get_global_id(0), y = ROWS * get_global_id(1);
    const int first = DEPTH * get_global_id(2), end = first + min(DEPTH, size.z - first);
    if (x >= size.x || y >= size.y)
        return;

    float3 pending[ROWS][2 * REACH + 1];
    OVER_WINDOW for (int i = 0; i < ROWS * (2 * REACH + 1); i++)
        pending[i % ROWS][i / ROWS] = 0;

    for (int z = max(first - REACH, 0); z < end + REACH; z++) {
        if (z < size.z) {
            global const float4 *middle = cells + ((Offset)z * padded.y + y + REACH) * padded.x + x + REACH;
            float3 share[ROWS][REACH + 1];
            OVER_WINDOW for (int i = 0; i < ROWS * (REACH + 1); i++)
                share[i % ROWS][i / ROWS] = 0;

            OVER_WINDOW for (int dx = 0; dx <= REACH; dx++) {
                float3 pairs[ROWS + 2 * REACH];
                OVER_WINDOW for (int line = 0; line < ROWS + 2 * REACH; line++) {
                    global const float4 *at = middle + (Offset)(line - REACH) * padded.x;
                    pairs[line] = dx == 0 ? at[0].xyz : at[-dx].xyz + at[dx].xyz;
                }
                OVER_WINDOW for (int i = 0; i < ROWS * (REACH + 1); i++) {
                    const int row = i % ROWS, dy = i / ROWS;
                    const float3 ring = dy == 0 ? pairs[row + REACH] : pairs[row + REACH - dy] + pairs[row + REACH + dy];
                    OVER_WINDOW for (int dz = 0; dz <= REACH; dz++)
                        share[row][dz] = weigh(share[row][dz], ring, window, dx * dx + dy * dy + dz * dz);
                }
            }
            OVER_WINDOW for (int i = 0; i < ROWS * (2 * REACH + 1); i++)
                pending[i % ROWS][i / ROWS] += share[i % ROWS][abs(i / ROWS - REACH)];
        }

        OVER_WINDOW for (int row = 0; row < ROWS; row++) {
            if (z - REACH >= first && y + row < size.y) {
                const int cell = ((z - REACH) * size.y + y + row) * size.x + x;
                grid[cell] = pending[row][0].xy;
                density[cell] = min(pending[row][0].z, LARGEST_DENSITY);
            }
            OVER_WINDOW for (int k = 0; k < 2 * REACH; k++)
                pending[row][k] = pending[row][k + 1];
            pending[row][2 * REACH] = 0;
        }
    }
}
