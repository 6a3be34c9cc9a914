// A work-item sums one point of the tile at a time, over every atom of the bins in reach.

#include "bins.cl"

kernel void sum_tile(global const float4 *binned, global const uint *starts, int4 points, global float *potential)
{
    const int3 tiles = count_tiles(points), tile = group_tile(tiles);
    const neighbourhood near = around(tile, tiles);
    const int rows = count_rows(near);
    for (int i = get_local_id(0); i < TILE * TILE * TILE; i += WGS) {
        const int3 point = TILE * tile + (int3)(i % TILE, i / TILE % TILE, i / (TILE * TILE));
        if (any(point >= points.xyz))
            continue;
        const float3 at = position_of(point);
        float sum = 0, nearest = CUTOFF_SQUARED;
        for (int row = 0; row < rows; row++) {
            const uint2 run = atoms_in_row(starts, tiles, near, row);
            for (uint a = run.x; a < run.y; a++) {
                const float4 atom = binned[a];
                const float3 gap = atom.xyz - at;
                const float squared = dot(gap, gap);
                if (squared < CUTOFF_SQUARED) {
                    const float fade = 1 - squared * (1 / CUTOFF_SQUARED);
                    sum += atom.w * rsqrt(squared) * fade * fade;
                    nearest = fmin(nearest, squared);
                }
            }
        }
        store_point(potential, points, point, sum, nearest);
    }
}
