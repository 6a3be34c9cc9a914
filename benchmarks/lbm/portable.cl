// One work-item for each cell collides its populations, or turns them round if the cell is solid,
// and sends them to its neighbours in a second lattice.

#include "collide.cl"

kernel void advance(global const float *restrict from, global float *restrict to, int4 layout, global const uchar *kinds)
{
    const int cell = get_global_id(0), kind = kinds[cell];
    float f[DIRECTIONS];
#pragma unroll
    for (int e = 0; e < DIRECTIONS; e++)
        f[e] = from[slot(layout, cell, kind == SOLID ? opposite(e) : e, false)];
    if (kind != SOLID)
        collide(f, kind == DRIVEN);
#pragma unroll
    for (int e = 0; e < DIRECTIONS; e++)
        to[slot(layout, cell + offset(layout, e), e, false)] = f[e];
}
