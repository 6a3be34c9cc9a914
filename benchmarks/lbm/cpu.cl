// The steps work in place, as in gpu.cl, on vectors of LANES cells. A solid cell's lane writes back
// what it read.

#include "collide.cl"

__attribute__((always_inline))
void advance(global float *lattice, int4 layout, global const uchar *kinds, bool swapped)
{
    const int cell = get_global_id(0) * LANES;
    const MASK kind = VECTOR(convert_int, LANES)(VECTOR(vload, LANES)(0, kinds + cell));
    const MASK solid = kind == (MASK)SOLID;
    if (all(solid))
        return;
    REAL old[DIRECTIONS], f[DIRECTIONS];
#pragma unroll
    for (int e = 0; e < DIRECTIONS; e++)
        f[e] = old[e] = UNALIGNED(REAL, lattice + slot(layout, cell, e, swapped));
    collide(f, kind == (MASK)DRIVEN);
#pragma unroll
    for (int e = 0; e < DIRECTIONS; e++)
        UNALIGNED(REAL, lattice + slot(layout, cell, e, swapped)) = solid ? old[e] : f[opposite(e)];
}

kernel void advance_ordered(global float *restrict lattice, int4 layout, global const uchar *restrict kinds)
{
    advance(lattice, layout, kinds, false);
}

kernel void advance_swapped(global float *restrict lattice, int4 layout, global const uchar *restrict kinds)
{
    advance(lattice, layout, kinds, true);
}
