// What all variants share. The lattice is cut into cubic tiles, and a counting sort puts each
// charged atom in the bin of its tile. A work-group then sums one tile, from the bins in reach.
//
// The bins of a row along x lie together, so that a run of them is one range of atoms. starts has
// a slot for each bin, and one more for the end of each row. Rows lie in any order.

#define SPACING 0.5f  // lengths are in angstroms
#define CUTOFF 12.0f
#define CUTOFF_SQUARED (CUTOFF * CUTOFF)
#define EXCLUSION_SQUARED 1.0f
#define TILE 8        // points along a tile's side
#define REACH 3       // the cutoff, in tiles
#define MAX_ROWS ((2 * REACH + 1) * (2 * REACH + 1))

int3 count_tiles(int4 points) { return (points.xyz + TILE - 1) / TILE; }

uint slot_of(int3 bin, int3 tiles) { return (bin.z * tiles.y + bin.y) * (tiles.x + 1) + bin.x; }

// The position is from the lattice's origin.
uint slot_at(float4 position, int4 points)
{
    const int3 tiles = count_tiles(points);
    return slot_of(min(convert_int3(position.xyz * (1 / (TILE * SPACING))), tiles - 1), tiles);
}

kernel void clear_bins(global uint *starts, uint slots, global uint *reserved)
{
    const uint i = get_global_id(0);
    if (i < slots)
        starts[i] = 0;
    if (i == 0)
        *reserved = 0;
}

kernel void count_atoms(global const float4 *atoms, uint n, float4 origin, int4 points, global uint *counts,
                        global uint *ranks)
{
    const uint i = get_global_id(0);
    if (i < n && atoms[i].w != 0)
        ranks[i] = atomic_inc(counts + slot_at(atoms[i] - origin, points));
}

// Turns a row's counts into starts.
kernel void reserve_rows(int4 points, global uint *starts, global uint *reserved)
{
    const int3 tiles = count_tiles(points);
    const int row = get_global_id(0);
    if (row >= tiles.y * tiles.z)
        return;
    global uint *slots = starts + row * (tiles.x + 1);
    uint total = 0;
    for (int x = 0; x < tiles.x; x++)
        total += slots[x];
    uint next = atomic_add(reserved, total);
    for (int x = 0; x <= tiles.x; x++) {
        const uint count = slots[x];
        slots[x] = next;
        next += count;
    }
}

kernel void place_atoms(global const float4 *atoms, uint n, float4 origin, int4 points, global const uint *starts,
                        global const uint *ranks, global float4 *binned)
{
    const uint i = get_global_id(0);
    if (i < n && atoms[i].w != 0)
        binned[starts[slot_at(atoms[i] - origin, points)] + ranks[i]] = atoms[i] - origin;
}

int3 group_tile(int3 tiles)
{
    const int group = get_group_id(0);
    return (int3)(group % tiles.x, group / tiles.x % tiles.y, group / tiles.x / tiles.y);
}

// The bins in reach of a tile, as a box.
typedef struct { int3 first, count; } neighbourhood;

neighbourhood around(int3 tile, int3 tiles)
{
    const int3 first = max(tile - REACH, 0);
    return (neighbourhood){first, min(tile + REACH + 1, tiles) - first};
}

int count_rows(neighbourhood near) { return near.count.y * near.count.z; }

// Returns the first atom and the end of one of a neighbourhood's rows.
uint2 atoms_in_row(global const uint *starts, int3 tiles, neighbourhood near, int row)
{
    const uint slot = slot_of(near.first + (int3)(0, row % near.count.y, row / near.count.y), tiles);
    return (uint2)(starts[slot], starts[slot + near.count.x]);
}

// Tells whether an atom is within the cutoff of the box of count points that starts at corner.
bool reaches_box(float3 atom, float3 corner, float3 count)
{
    const float3 half_side = (count - 1) * (SPACING / 2);
    const float3 gap = fmax(fabs(atom - (corner + half_side)) - half_side, 0.0f);
    return gap.x * gap.x + gap.y * gap.y + gap.z * gap.z < CUTOFF_SQUARED;
}

float3 position_of(int3 point) { return SPACING * convert_float3(point); }

// nearest is the squared distance of the nearest atom. A tile may overhang the lattice.
void store_point(global float *potential, int4 points, int3 point, float sum, float nearest)
{
    if (point.x < points.x && point.y < points.y && point.z < points.z)
        potential[(point.z * points.y + point.y) * points.x + point.x] = nearest < EXCLUSION_SQUARED ? 0 : sum;
}
