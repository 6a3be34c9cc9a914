// Inverse square roots are the limit, so the work-group first sifts the atoms of the bins in reach,
// BATCH at a time, and lists in local memory those that reach its tile.
//
// A team of 64 work-items covers the tile, each with a column along z, whose points share the
// distance in x and y. The group's teams share out the list, and their sums are added at the end.
// Work-groups of fewer than 64 share a tile, and the launch's second dimension counts them.

#include "bins.cl"

#define TEAM (WGS < TILE * TILE ? WGS : TILE * TILE)
#define TEAMS (WGS / TEAM)
#if WGS % TEAM || TILE * TILE % TEAM
#error "WGS must be a multiple of 64, or divide it"
#endif

// As exact as rsqrt, without its care for subnormal distances, which are excluded anyway.
float inverse_root(float squared)
{
#ifdef NVIDIA_SM
    float result;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(squared));
    return result;
#else
    return rsqrt(squared);
#endif
}

// Returns 1 - (distance / cutoff)^2, or 0 past the cutoff.
float fade_at(float squared)
{
#ifdef NVIDIA_SM
    float fade;
    asm("fma.rn.sat.f32 %0, %1, %2, %3;" : "=f"(fade) : "f"(squared), "f"(-1 / CUTOFF_SQUARED), "f"(1.0f));
    return fade;
#else
    return fmax(1 - squared * (1 / CUTOFF_SQUARED), 0.0f);
#endif
}

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void sum_tile(global const float4 *restrict binned, global const uint *restrict starts, int4 points,
              global float *restrict potential)
{
    local uint run_starts[MAX_ROWS], run_lengths[MAX_ROWS], listed;
    local float4 list[BATCH];
    local float2 team_results[WGS];
    const uint id = get_local_id(0);
    const int3 tiles = count_tiles(points), tile = group_tile(tiles);
    const neighbourhood near = around(tile, tiles);
    const int rows = count_rows(near);
    const uint column = TEAM < TILE * TILE ? get_group_id(1) * TEAM + id : id;
    const int3 foot = TILE * tile + (int3)(column % TILE, column / TILE % TILE, 0);
    const float3 at = position_of(foot), corner = position_of(TILE * tile);
    const float3 extent = convert_float3(min(points.xyz - TILE * tile, TILE));

    for (uint first = 0, i = id; first < MAX_ROWS && i < rows; first += WGS, i += WGS) {
        const uint2 run = atoms_in_row(starts, tiles, near, i);
        run_starts[i] = run.x;
        run_lengths[i] = run.y - run.x;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint candidates = 0;
    for (int row = 0; row < rows; row++)
        candidates += run_lengths[row];

    float sums[TILE], nearest[TILE];
#pragma unroll
    for (int z = 0; z < TILE; z++) {
        sums[z] = 0;
        nearest[z] = CUTOFF_SQUARED;
    }

    // Candidates are numbered through all the runs, and before counts those of the earlier rows.
    uint row = 0, before = 0;
    for (uint first = 0; first < candidates; first += BATCH) {
        if (id == 0)
            listed = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = first + id; i < min(first + BATCH, candidates); i += WGS) {
            while (i - before >= run_lengths[row])
                before += run_lengths[row++];
            const float4 atom = binned[run_starts[row] + i - before];
            if (reaches_box(atom.xyz, corner, extent))
                list[atomic_inc(&listed)] = atom;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint count = listed;
        for (uint i = id / TEAM; i < count; i += TEAMS) {
            const float4 atom = list[i];
            const float dx = atom.x - at.x, dy = atom.y - at.y, across = dx * dx + dy * dy;
#pragma unroll
            for (int z = 0; z < TILE; z++) {
                const float dz = atom.z - (at.z + z * SPACING), squared = dz * dz + across, fade = fade_at(squared);
                sums[z] += atom.w * inverse_root(squared) * (fade * fade);
                nearest[z] = fmin(nearest[z], squared);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (int z = 0; z < TILE; z++) {
        team_results[id] = (float2)(sums[z], nearest[z]);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < TEAM) {
            for (int team = 1; team < TEAMS; team++) {
                sums[z] += team_results[team * TEAM + id].x;
                nearest[z] = fmin(nearest[z], team_results[team * TEAM + id].y);
            }
            store_point(potential, points, foot + (int3)(0, 0, z), sums[z], nearest[z]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
