// One work-item sums a tile, a slab at a time. A vector holds two lines of points along x, and a
// slab is LAYERS of those, one above the other. An atom that misses the slab costs one test.

#include "blocks/vector.cl"
#include "bins.cl"

#if TILE % LAYERS
#error "LAYERS must divide 8"
#endif
#define WIDTH 16
#define LINES (WIDTH / TILE)

// A guess from the exponent's bits and three Newton steps, which leave rounding error only, take
// less time than a CPU's square root and division.
float16 inverse_root(float16 squared)
{
    const int guess_bias = 0x5f375a86; // minimises the guess's error, to 3.4%
    float16 root = as_float16(guess_bias - (as_int16(squared) >> 1));
    const float16 halved = 0.5f * squared;
#pragma unroll
    for (int step = 0; step < 3; step++)
        root *= 1.5f - halved * root * root;
    return root;
}

void sum_slab(global const float4 *binned, const uint2 *runs, int rows, int4 points, int3 first, global float *potential)
{
    const float3 corner = position_of(first);
    const float16 xs = corner.x + SPACING * (float16)(0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7);
    const float16 ys = corner.y + SPACING * (float16)((float8)0, (float8)1);
    float16 sums[LAYERS], nearest[LAYERS];
    for (int z = 0; z < LAYERS; z++) {
        sums[z] = 0;
        nearest[z] = CUTOFF_SQUARED;
    }
    for (int row = 0; row < rows; row++) {
        for (uint a = runs[row].x; a < runs[row].y; a++) {
            const float4 atom = binned[a];
            if (!reaches_box(atom.xyz, corner, (float3)(TILE, LINES, LAYERS)))
                continue;
            const float16 dx = atom.x - xs, dy = atom.y - ys, across = dx * dx + dy * dy;
#pragma unroll
            for (int z = 0; z < LAYERS; z++) {
                const float dz = atom.z - (corner.z + z * SPACING);
                const float16 squared = dz * dz + across, fade = 1 - squared * (1 / CUTOFF_SQUARED);
                sums[z] = fade > 0 ? sums[z] + atom.w * inverse_root(squared) * (fade * fade) : sums[z];
                nearest[z] = squared < nearest[z] ? squared : nearest[z];
            }
        }
    }
    for (int i = 0; i < WIDTH * LAYERS; i++)
        store_point(potential, points, first + (int3)(i % TILE, i / TILE % LINES, i / WIDTH),
                    ((private float *)sums)[i], ((private float *)nearest)[i]);
}

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void sum_tile(global const float4 *restrict binned, global const uint *restrict starts, int4 points,
              global float *restrict potential)
{
    const int3 tiles = count_tiles(points), tile = group_tile(tiles);
    const neighbourhood near = around(tile, tiles);
    const int rows = count_rows(near);
    uint2 runs[MAX_ROWS];
    for (int row = 0; row < rows; row++)
        runs[row] = atoms_in_row(starts, tiles, near, row);

    const int3 first = TILE * tile, end = min(first + TILE, points.xyz);
    for (int z = first.z; z < end.z; z += LAYERS)
        for (int y = first.y; y < end.y; y += LINES)
            sum_slab(binned, runs, rows, points, (int3)(first.x, y, z), potential);
}
