// For products in which each element of A and of B is used by many tiles. A work-group copies a block
// of each into slivers that it reads in order, and adds their product to C. A's block stays in the
// level 2 cache while the slivers of B pass by. No copy is shared, so no core waits for another.

#define PACK_LINES 8

// Copies lines of a factor into slivers of `width`. A few lines are taken at a time, so that both
// the reads and the writes come in runs.
#define DEFINE_PACK(name, width)                                                                         \
    void name(global float *slivers, global const float *lines, uint extent, Span block, uint depth)     \
    {                                                                                                    \
        typedef struct { float elements[width]; } Line;                                                  \
        for (uint first = 0; first < depth; first += PACK_LINES)                                         \
            for (uint at = block.begin; at < block.end; at += width) {                                   \
                global const float *from = lines + (Index)first * extent + min(at, block.end - width);   \
                global Line *to = (global Line *)(slivers + (at - block.begin) * depth) + first;         \
                for (uint k = 0; k < min(depth - first, (uint)PACK_LINES); k++, from += extent)          \
                    to[k] = *(global const Line *)from;                                                  \
            }                                                                                            \
    }
DEFINE_PACK(pack_a, TILE_ROWS)
DEFINE_PACK(pack_b, TILE_COLUMNS)

// A tile that was moved back must not add again to the rows and the columns that it overlaps.
TILE_FUNCTION add_to_c(global float *c, uint m, Tile sums, uint rows_overlapped, uint columns_overlapped)
{
    union { Lanes vector; float elements[LANES]; } lane;
#pragma unroll
    for (int i = 0; i < LANES; i++)
        lane.elements[i] = i;
    FOR_TILE(j, v)
        if (j >= columns_overlapped)
            LANES_AT(c + (Index)j * m + v * LANES) += lane.vector + v * LANES >= (float)rows_overlapped ? sums[j][v] : 0;
}

// block holds the rows, the columns and the depth that are packed at a time.
kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void multiply_packed(global const float *restrict a, global const float *restrict bt, uint m, uint n, uint k, uint4 block,
                     global float *restrict c, global float *restrict scratch, Index scratch_each)
{
    const Span all_rows = share_of(0, m, TILE_ROWS), all_columns = share_of(1, n, TILE_COLUMNS), all_steps = share_of(2, k, 1);
    global float *packed_a = scratch + group_index() * scratch_each, *packed_b = packed_a + block.s0 * block.s2;
    c += (Index)get_group_id(2) * m * n;

    for (uint first_column = all_columns.begin; first_column < all_columns.end; first_column += block.s1)
        for (uint first_step = all_steps.begin; first_step < all_steps.end; first_step += block.s2) {
            const Span columns = block_of(all_columns, first_column, block.s1);
            const uint depth = min(block.s2, all_steps.end - first_step);
            pack_b(packed_b, bt + (Index)first_step * n, n, columns, depth);

            for (uint first_row = all_rows.begin; first_row < all_rows.end; first_row += block.s0) {
                const Span rows = block_of(all_rows, first_row, block.s0);
                pack_a(packed_a, a + (Index)first_step * m, m, rows, depth);

                for (uint own_left = columns.begin; own_left < columns.end; own_left += TILE_COLUMNS)
                    for (uint own_top = rows.begin; own_top < rows.end; own_top += TILE_ROWS) {
                        const uint top = min(own_top, rows.end - TILE_ROWS), left = min(own_left, columns.end - TILE_COLUMNS);
                        global float *to = c + (Index)left * m + top;
                        FOR_TILE(j, v)
                            PREFETCH(to + (Index)j * m + v * LANES);
                        Tile sums = {{0}};
                        add_products(sums, packed_a + (own_top - rows.begin) * depth, TILE_ROWS,
                                     packed_b + (own_left - columns.begin) * depth, TILE_COLUMNS, 1, depth);
                        if (first_step > all_steps.begin)
                            add_to_c(to, m, sums, own_top - top, own_left - left);
                        else
                            FOR_TILE(j, v)
                                LANES_AT(to + (Index)j * m + v * LANES) = sums[j][v];
                    }
            }
        }
}
