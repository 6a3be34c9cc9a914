// The steps work in place (the AA pattern of Bailey and others, 2009). A cell writes each new
// population to where it read the opposite one, so no two cells touch the same slot. That leaves the
// lattice swapped after one step, and in order after the next.
//
// Memory is the limit, and working in place saves traffic twice. A solid cell would write back just
// what it read, so it does nothing. And every other step runs backward, to begin with the cells that
// the cache still holds.

#include "collide.cl"

void advance(global float *lattice, int4 layout, global const uchar *kinds, int cell, bool swapped)
{
    const int kind = kinds[cell];
    if (kind == SOLID)
        return;
    float f[DIRECTIONS];
#pragma unroll
    for (int e = 0; e < DIRECTIONS; e++)
        f[e] = lattice[slot(layout, cell, e, swapped)];
    collide(f, kind == DRIVEN);
#pragma unroll
    for (int e = 0; e < DIRECTIONS; e++)
        lattice[slot(layout, cell, e, swapped)] = f[opposite(e)];
}

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void advance_ordered(global float *restrict lattice, int4 layout, global const uchar *restrict kinds)
{
    const int group = get_num_groups(0) - 1 - get_group_id(0);
    advance(lattice, layout, kinds, group * WGS + get_local_id(0), false);
}

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void advance_swapped(global float *restrict lattice, int4 layout, global const uchar *restrict kinds)
{
    advance(lattice, layout, kinds, get_global_id(0), true);
}
