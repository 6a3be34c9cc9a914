// Each work-item takes a run of rows, and goes along each in vectors of one cache line.

#include "blocks/index.cl"
#include "blocks/vector.cl"
#include "update.cl"

#define LANES 16
#define LINE(address) UNALIGNED(float16, address)

void update_row(global const float *restrict from, global float *restrict to, int nx, int plane)
{
    const int last = nx - 1;
    if (last <= LANES) {
        for (int x = 1; x < last; x++)
            to[x] = update_cell(from + x, nx, plane);
    } else {
        for (int start = 0; start < last; start += LANES) {
            // The vectors at the two ends move inward, and overlap their neighbours.
            const int x = clamp(start, 1, last - LANES);
            LINE(to + x) = UPDATE(LINE(from + x), LINE(from + x + plane), LINE(from + x - plane), LINE(from + x + nx),
                                  LINE(from + x - nx), LINE(from + x + 1), LINE(from + x - 1));
        }
    }
    to[0] = from[0];
    to[last] = from[last];
}

kernel void advance(global const float *restrict from, global float *restrict to, int nx, int ny, int nz)
{
    const int first = part_start(ny * nz, get_global_id(0), get_global_size(0));
    const int end = part_start(ny * nz, get_global_id(0) + 1, get_global_size(0));
    for (int row = first; row < end; row++) {
        if (inside(row % ny, ny) && inside(row / ny, nz)) {
            update_row(from + row * nx, to + row * nx, nx, nx * ny);
        } else {
            for (int i = row * nx; i < (row + 1) * nx; i++)
                to[i] = from[i];
        }
    }
}
