// One pass over memory takes up to FUSED steps. A work-group climbs through z with a tile of
// WIDTH × (HEIGHT · ROWS) cells, as a pipeline: each step trails the one before it by one plane.
//
// A work-item holds ROWS cells along y, with the planes above and below them, in registers. Only
// the other neighbours come through local memory. Each step spoils one more cell at the tile's rim,
// so tiles overlap by FUSED cells on every side, and work-groups never wait for one another.

#include "update.cl"

#define WGS (WIDTH * HEIGHT)

// Cells past the grid's edge repeat the edge. No cell that changes has one as a neighbour.
void load_plane(float *cells, global const float *plane, const int *offsets)
{
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        cells[r] = plane[offsets[r]];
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
    float below[FUSED][ROWS] = {{0}}, centre[FUSED][ROWS] = {{0}}, ahead[ROWS];
    load_plane(ahead, from + start * plane, offsets);

#if UNROLL > 1
#pragma unroll UNROLL
#endif
    for (int z = start; z < end + FUSED; z++) {
        float above[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            above[r] = ahead[r];
        load_plane(ahead, from + min(z + 1, nz - 1) * plane, offsets);

        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int i = 0; i < FUSED * ROWS; i++)
            mine[i * WGS] = centre[i / ROWS][i % ROWS];
        barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
        for (int s = 0; s < FUSED; s++) {
            const bool plane_changes = s < steps && inside(z - 1 - s, nz);
            local const float *tile = mine + s * ROWS * WGS;
            float south = tile[(ROWS - 1) * WGS - WIDTH];
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                const float old = centre[s][r], north = r + 1 < ROWS ? centre[s][(r + 1) % ROWS] : tile[WIDTH];
                const float updated = UPDATE(old, above[r], below[s][r], north, south, tile[r * WGS + 1], tile[r * WGS - 1]);
                south = below[s][r] = old;
                centre[s][r] = above[r];
                above[r] = plane_changes && changes[r] ? updated : old;
            }
        }

#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (owned[r] && z - FUSED >= first)
                to[(z - FUSED) * plane + offsets[r]] = above[r];
    }
}
