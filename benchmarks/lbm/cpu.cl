// The steps work in place, as in gpu.cl, on vectors of LANES cells. A solid cell's lane writes back
// what it read.

#include "collide.cl"
#include "slabs.cl"

__attribute__((always_inline))
void advance(global float *lattice, int4 layout, global const uchar *kinds, int cell, bool swapped)
{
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

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void advance_slabs(global float *lattice, int4 layout, global const uchar *restrict kinds, uint vectors, uint steps,
                   global Progress *progress, uint slab_count, uint reach)
{
    const Slabs slabs = {progress, slab_count, reach, steps};
    bool alone = false;
    for (Task task; next_task(slabs, &task, &alone); release(slabs, task)) {
        const int first = part_start(vectors, task.slab, slab_count), end = part_start(vectors, task.slab + 1, slab_count);
        if (task.step % 2)
            for (int vector = first; vector < end; vector++)
                advance(lattice, layout, kinds, vector * LANES, true);
        else
            for (int vector = first; vector < end; vector++)
                advance(lattice, layout, kinds, vector * LANES, false);
    }
}
