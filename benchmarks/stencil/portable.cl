// One work-item for each cell, and one launch for each step. The launch covers z exactly.

#include "update.cl"

kernel void advance(global const float *restrict from, global float *restrict to, int nx, int ny, int nz)
{
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x >= nx || y >= ny)
        return;
    const int i = x + nx * (y + ny * z);
    to[i] = inside(x, nx) && inside(y, ny) && inside(z, nz) ? update_cell(from + i, nx, nx * ny) : from[i];
}
