// What all variants share: the lattice's layout, and the kernels before and after the steps.
//
// The lattice is one array for each direction, with a margin at both ends. A neighbour is a fixed
// offset away, with no test for the edge of the box: an offset that leaves the box lands in the margin
// or on the opposite face. Faces are solid, and a link between two solid cells holds its weight for ever,
// which is just what a population from outside must be.

#include "blocks/vector.cl"

#ifdef LANES
#define REAL VECTOR(float, LANES)
#define MASK VECTOR(int, LANES)
#else
#define REAL float
#define MASK int
#endif

enum { OPEN, DRIVEN, SOLID };

// After the direction at rest, each is followed by its opposite.
#define DIRECTIONS 19
#define LAST_AXIAL 6
constant int EX[DIRECTIONS] = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0};
constant int EY[DIRECTIONS] = {0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1};
constant int EZ[DIRECTIONS] = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};

int opposite(int e)
{
    return e == 0 ? 0 : e % 2 ? e + 1 : e - 1;
}

// D3Q19's weights at rest, along an axis and along a diagonal. They add up to 1.
float weight(int e)
{
    return e == 0 ? 1.0f / 3 : e <= LAST_AXIAL ? 1.0f / 18 : 1.0f / 36;
}

// A layout is a vector, as the simplest way to pass four numbers.
#define ROW(layout) (layout).s0
#define PLANE(layout) (layout).s1
#define MARGIN(layout) (layout).s2
#define STRIDE(layout) (layout).s3

int offset(int4 layout, int e)
{
    return EX[e] + EY[e] * ROW(layout) + EZ[e] * PLANE(layout);
}

// With BLOCK, the arrays are interleaved in pieces of that many cells. A step then reads a few
// long streams and not 19 short ones, which suits a GPU's memory.
size_t element(int4 layout, int e, uint position)
{
#ifdef BLOCK
    return (size_t)(position / BLOCK) * (DIRECTIONS * BLOCK) + position % BLOCK + e * BLOCK;
#else
    return (size_t)e * STRIDE(layout) + position;
#endif
}

// Returns where a cell's population e is. While the lattice is `swapped` (see gpu.cl), it still
// lies in the cell that sent it, in the array of the opposite direction.
size_t slot(int4 layout, int cell, int e, bool swapped)
{
    if (swapped)
        return element(layout, opposite(e), MARGIN(layout) + cell - offset(layout, e));
    return element(layout, e, MARGIN(layout) + cell);
}

// Sets the density `rho` and the velocity `ux`, `uy`, `uz` of populations f, as scalars or vectors.
#define DECLARE_MOMENTS(type, f)                                                                                 \
    const type rho = f[0] + (f[1] + f[2] + f[3] + f[4] + f[5] + f[6]) +                                          \
                     (f[7] + f[8] + f[9] + f[10] + f[11] + f[12] + f[13] + f[14] + f[15] + f[16] + f[17] + f[18]); \
    const type per_mass = 1.0f / rho;                                                                            \
    type ux = per_mass * ((f[1] - f[2]) + (f[7] - f[8]) + (f[9] - f[10]) + (f[11] - f[12]) + (f[13] - f[14]));   \
    type uy = per_mass * ((f[3] - f[4]) + (f[7] - f[8]) - (f[9] - f[10]) + (f[15] - f[16]) + (f[17] - f[18]));   \
    type uz = per_mass * ((f[5] - f[6]) + (f[11] - f[12]) - (f[13] - f[14]) + (f[15] - f[16]) - (f[17] - f[18]))

// Every cell starts solid, so that work-items past the last one stay idle.
kernel void rest(global float *lattice, int4 layout, global uchar *kinds)
{
    const int position = get_global_id(0);
    if (position >= STRIDE(layout))
        return;
    kinds[position] = SOLID;
#pragma unroll
    for (int e = 0; e < DIRECTIONS; e++)
        lattice[element(layout, e, position)] = weight(e);
}

// The faces and the obstacles are solid. The layers next to the top and the bottom face are
// driven, but for their rims.
uchar kind_at(global const uchar *obstacles, int x, int y, int z, int nx, int ny, int nz)
{
    const int to_side = min(min(x, nx - 1 - x), min(y, ny - 1 - y)), to_lid = min(z, nz - 1 - z);
    if (to_side <= 0 || to_lid <= 0 || obstacles[x + nx * (y + ny * z)])
        return SOLID;
    return to_lid == 1 && to_side > 1 ? DRIVEN : OPEN;
}

kernel void classify(global const uchar *obstacles, global uchar *kinds, int nx, int ny, int nz)
{
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    const uchar kind = kind_at(obstacles, x, y, z, nx, ny, nz);
    if (kind != SOLID)
        kinds[x + nx * (y + ny * z)] = kind;
}

kernel void measure(global const float *restrict lattice, int4 layout, int swapped, int cells, global float *restrict velocity)
{
    const int cell = get_global_id(0);
    if (cell >= cells)
        return;
    float f[DIRECTIONS];
#pragma unroll
    for (int e = 0; e < DIRECTIONS; e++)
        f[e] = lattice[slot(layout, cell, e, swapped)];
    DECLARE_MOMENTS(float, f);
    vstore3((float3)(ux, uy, uz), cell, velocity);
}
