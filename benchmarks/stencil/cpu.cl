// Each core takes a share of the grid through several steps in one pass. It climbs through z with a
// block of rows, and each step follows one plane behind the step before. The three latest planes of
// each step stay in the cache. Blocks overlap by what the later steps need, so no core waits for another.

#include "blocks/share.cl"
#include "blocks/vector.cl"
#include "update.cl"

// The vectors at the two ends of a row move inward, and overlap their neighbours.
#define UPDATE_IN_VECTORS(type, lanes)                                                                         \
    for (int start = 0; start < last; start += lanes) {                                                        \
        const int x = clamp(start, 1, last - lanes);                                                           \
        UNALIGNED(type, to + x) = UPDATE(UNALIGNED(type, from + x), UNALIGNED(type, above + x),                \
                                         UNALIGNED(type, below + x), UNALIGNED(type, from + x + nx),           \
                                         UNALIGNED(type, from + x - nx), UNALIGNED(type, from + x + 1),        \
                                         UNALIGNED(type, from + x - 1));                                       \
    }

void update_row(global const float *below, global const float *from, global const float *above, global float *restrict to, int nx)
{
    const int last = nx - 1;
    if (last > 16)
        UPDATE_IN_VECTORS(float16, 16)
    else if (last > 8)
        UPDATE_IN_VECTORS(float8, 8)
    else if (last > 4)
        UPDATE_IN_VECTORS(float4, 4)
    else
        for (int x = 1; x < last; x++)
            to[x] = UPDATE(from[x], above[x], below[x], from[x + nx], from[x - nx], from[x + 1], from[x - 1]);
    to[0] = from[0];
    to[last] = from[last];
}

Span widened(Span span, uint by, uint extent) { return (Span){sub_sat(span.begin, by), min(span.end + by, extent)}; }

// A block has block_rows rows. The planes that are kept of it lie `pitch` apart.
kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void advance(global const float *from, global float *to, int nx, int ny, int nz, int steps, uint block_rows, uint pitch,
             global float *scratch, Index scratch_each)
{
    const Span own_rows = share_of(0, ny, 1), own_planes = share_of(1, nz, 1);
    scratch += group_index() * scratch_each;

    for (uint first_row = own_rows.begin; first_row < own_rows.end; first_row += block_rows) {
        const Span block = block_of(own_rows, first_row, block_rows);
        const int first_kept = widened(block, steps - 1, ny).begin;
#define IN_GRID(y, z) (((z) * ny + (y)) * nx)
#define KEPT(step, y, z) (scratch + (Index)(3 * ((step) - 1) + (z) % 3) * pitch + ((y) - first_kept) * nx)
#define BEFORE(step, y, z) ((step) == 1 ? from + IN_GRID(y, z) : KEPT((step) - 1, y, z))

        for (int front = widened(own_planes, steps - 1, nz).begin; front < own_planes.end + steps - 1; front++)
            for (int step = 1, z = front; step <= steps; step++, z--) {
                const Span rows = widened(block, steps - step, ny), planes = widened(own_planes, steps - step, nz);
                if (z < (int)planes.begin || z >= planes.end)
                    continue;
                const int top = rows.begin;
                // On a face, the planes above and below are not read.
                global const float *below = BEFORE(step, top, max(z - 1, 0)), *middle = BEFORE(step, top, z),
                                   *above = BEFORE(step, top, min(z + 1, nz - 1));
                global float *out = step == steps ? to + IN_GRID(top, z) : KEPT(step, top, z);
                for (int y = top, at = 0; y < rows.end; y++, at += nx)
                    if (inside(y, ny) && inside(z, nz))
                        update_row(below + at, middle + at, above + at, out + at, nx);
                    else
                        for (int x = 0; x < nx; x++)
                            out[at + x] = middle[at + x];
            }
    }
}
