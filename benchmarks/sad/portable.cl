// The work-group copies the macroblock and its window to local memory, and its work-items share
// out the shifts.

#include "blocks/vector.cl"

#define SUM uint
#include "macroblock.cl"

// Sums the four cells, side by side, that start at row top.
void sum_cells(uint *cells, local const ushort *pixels, local const ushort *shifted, int top)
{
    ushort16 columns = 0;
    for (int y = top; y < top + CELL; y++)
        columns += abs_diff(vload16(y, pixels), vload16(0, shifted + y * WINDOW));
    cells[0] = columns.s0 + columns.s1 + columns.s2 + columns.s3;
    cells[1] = columns.s4 + columns.s5 + columns.s6 + columns.s7;
    cells[2] = columns.s8 + columns.s9 + columns.sa + columns.sb;
    cells[3] = columns.sc + columns.sd + columns.se + columns.sf;
}

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void search(global const ushort *reference, global const ushort *current, int width, int height, global ushort *sums)
{
    local ushort window[WINDOW * WINDOW], pixels[SIDE * SIDE];
    const int id = get_local_id(0);
    const int2 corner = macroblock_corner(width);
    for (int i = id; i < WINDOW * WINDOW; i += WGS)
        window[i] = window_pixel(reference, width, height, corner, i % WINDOW, i / WINDOW);
    for (int i = id; i < SIDE * SIDE; i += WGS)
        pixels[i] = current[(corner.y + i / SIDE) * width + corner.x + i % SIDE];
    barrier(CLK_LOCAL_MEM_FENCE);

    global ushort *results = sums + macroblock_first_sum();
    for (int shift = id; shift < SHIFTS; shift += WGS) {
        uint blocks[BLOCKS];
        for (int row = 0; row < SIDE / CELL; row++)
            sum_cells(blocks + AT_4X4 + row * SIDE / CELL, pixels, window + shift / SPAN * WINDOW + shift % SPAN, row * CELL);
        merge_cells(blocks);
        for (int b = 0; b < BLOCKS; b++)
            results[b * SHIFTS + shift] = blocks[b];
    }
}
