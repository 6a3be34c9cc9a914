// One pass over memory takes up to FUSED steps. A work-group climbs through z with a tile of
// WIDTH × (HEIGHT · ROWS) cells, as a pipeline: each step trails the one before it by one plane.
//
// A work-item holds ROWS cells along y, with the planes above and below them, in registers. Only
// the other neighbours come through local memory. Each step spoils one more cell at the tile's rim,
// so tiles overlap by FUSED cells on every side, and work-groups never wait for one another.
// Loads run AHEAD planes early, to hide their latency.

// The tile of so small a work-group would be all rim.
#if WIDTH < 4
#include "portable.cl"
#else

#include "update.cl"

#define WGS (WIDTH * HEIGHT)

// Cells past the grid's edge repeat the edge. No cell that changes has one as a neighbour.
void load_plane(float *cells, global const float *grid, int first_cell, const int *offsets)
{
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        cells[r] = grid[first_cell + offsets[r]];
}

// Takes one step in one plane, whose cells are also in `tile`, and moves that step one plane up.
// `above` comes back as the result, which is the plane above the next step's.
void climb(float *below, float *centre, float *above, local const float *tile, const bool *changes, bool plane_changes)
{
    float south = tile[(ROWS - 1) * WGS - WIDTH];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        const float old = centre[r], north = r + 1 < ROWS ? centre[(r + 1) % ROWS] : tile[WIDTH];
        const float updated = UPDATE(old, above[r], below[r], north, south, tile[r * WGS + 1], tile[r * WGS - 1]);
        south = below[r] = old;
        centre[r] = above[r];
        above[r] = plane_changes && changes[r] ? updated : old;
    }
}

// Each work-group writes `depth` planes.
kernel __attribute__((reqd_work_group_size(WIDTH, HEIGHT, 1)))
void advance(global const float *restrict from, global float *restrict to, int nx, int ny, int nz, int steps, int depth)
{
    // Indexed by step, row and work-item, which avoids bank conflicts. The rim reads the margins.
    local float shared[WIDTH + FUSED * ROWS * WGS + WIDTH];
    const int tile_x = get_local_id(0), tile_y = get_local_id(1) * ROWS;
    local float *mine = shared + WIDTH + get_local_id(1) * WIDTH + tile_x;

    const int x = (int)get_group_id(0) * (WIDTH - 2 * FUSED) - FUSED + tile_x;
    const int y = (int)get_group_id(1) * (HEIGHT * ROWS - 2 * FUSED) - FUSED + tile_y;
    int offsets[ROWS];
    bool changes[ROWS], owned[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        offsets[r] = clamp(x, 0, nx - 1) + nx * clamp(y + r, 0, ny - 1);
        changes[r] = inside(x, nx) && inside(y + r, ny);
        owned[r] = x < nx && tile_x >= FUSED && tile_x < WIDTH - FUSED &&
                   y + r < ny && tile_y + r >= FUSED && tile_y + r < HEIGHT * ROWS - FUSED;
    }

    const int plane = nx * ny;
    const int first = get_group_id(2) * depth, end = min(first + depth, nz), start = max(first - FUSED, 0);
    float below[FUSED][ROWS] = {{0}}, centre[FUSED][ROWS] = {{0}}, ahead[AHEAD][ROWS];
#pragma unroll
    for (int a = 0; a < AHEAD; a++)
        load_plane(ahead[a], from, min(start + a, nz - 1) * plane, offsets);

    for (int base = start; base < end + FUSED; base += AHEAD) {
#pragma unroll
        for (int a = 0; a < AHEAD; a++) {
            const int z = base + a;
            float above[ROWS];
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                above[r] = ahead[a][r];
            load_plane(ahead[a], from, min(z + AHEAD, nz - 1) * plane, offsets);

            barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
            for (int i = 0; i < FUSED * ROWS; i++)
                mine[i * WGS] = centre[i / ROWS][i % ROWS];
            barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
            for (int s = 0; s < FUSED; s++)
                climb(below[s], centre[s], above, mine + s * ROWS * WGS, changes, s < steps && inside(z - 1 - s, nz));

            const int finished = z - FUSED;
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                if (owned[r] && finished >= first && finished < end)
                    to[finished * plane + offsets[r]] = above[r];
        }
    }
}

#endif
