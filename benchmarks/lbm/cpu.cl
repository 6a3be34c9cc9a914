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

// The slabs at the two ends also set the margins.
void start_cells(global float *lattice, int4 layout, global uchar *kinds, global const uchar *obstacles, int4 box, int first, int end)
{
    const int cells = box.x * box.y * box.z, from = first == 0 ? 0 : MARGIN(layout) + first;
    const int to = end >= cells ? STRIDE(layout) : MARGIN(layout) + end;
    for (int e = 0; e < DIRECTIONS; e++)
        for (int position = from; position < to; position++)
            lattice[element(layout, e, position)] = weight(e);

    for (int row = first / box.x; row * box.x < end; row++) {
        const int y = row % box.y, z = row / box.y;
        for (int cell = max(row * box.x, first); cell < min((row + 1) * box.x, end); cell++)
            kinds[cell] = kind_at(obstacles, cell - row * box.x, y, z, box.x, box.y, box.z);
    }
}

void measure_cells(global const float *lattice, int4 layout, bool swapped, int first, int end, global float *velocity)
{
    for (int cell = first; cell < end; cell += LANES) {
        REAL f[DIRECTIONS];
#pragma unroll
        for (int e = 0; e < DIRECTIONS; e++)
            f[e] = UNALIGNED(REAL, lattice + slot(layout, cell, e, swapped));
        DECLARE_MOMENTS(REAL, f);
        const union { REAL vectors[3]; float lanes[3][LANES]; } u = {{ux, uy, uz}};
        for (int lane = 0; lane < min(LANES, end - cell); lane++)
            for (int axis = 0; axis < 3; axis++)
                velocity[3 * (size_t)(cell + lane) + axis] = u.lanes[axis][lane];
    }
}

// Setting a slab at rest and measuring it count as two more steps, so that it starts and ends in its core's cache.
kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void simulate(global float *lattice, int4 layout, global uchar *kinds, global const uchar *restrict obstacles, int4 box, uint steps,
              global float *restrict velocity, global Progress *progress, uint slab_count, uint reach)
{
#if LAUNCH_EACH_STEP
    const Slabs slabs = {progress, slab_count, reach, get_global_offset(0) + 1};
#else
    const Slabs slabs = {progress, slab_count, reach, steps + 2};
#endif
    const int cells = box.x * box.y * box.z, vectors = (cells + LANES - 1) / LANES;
    bool alone = false;
    for (Task task; next_task(slabs, &task, &alone); release(slabs, task)) {
        const int first = part_start(vectors, task.slab, slab_count) * LANES, end = part_start(vectors, task.slab + 1, slab_count) * LANES;
        if (task.step == 0)
            start_cells(lattice, layout, kinds, obstacles, box, first, end);
        else if (task.step > steps)
            measure_cells(lattice, layout, steps % 2, first, min(end, cells), velocity);
        else if (task.step % 2)
            for (int cell = first; cell < end; cell += LANES)
                advance(lattice, layout, kinds, cell, false);
        else
            for (int cell = first; cell < end; cell += LANES)
                advance(lattice, layout, kinds, cell, true);
    }
}
