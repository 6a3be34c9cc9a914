// The work-group copies the macroblock and its window to local memory, and its work-items share
// out the shifts.

#define SUM uint
#include "macroblock.cl"

uint sum_cell(local const ushort *pixels, local const ushort *shifted, int cell)
{
    const int left = cell % CELL * CELL, top = cell / CELL * CELL;
    ushort4 sum = 0;
    for (int y = top; y < top + CELL; y++)
        sum += abs_diff(vload4(0, pixels + y * SIDE + left), vload4(0, shifted + y * WINDOW + left));
    return sum.x + sum.y + sum.z + sum.w;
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

    for (int shift = id; shift < SHIFTS; shift += WGS) {
        uint blocks[BLOCKS];
        for (int cell = 0; cell < CELLS; cell++)
            blocks[AT_4X4 + cell] = sum_cell(pixels, window + shift / SPAN * WINDOW + shift % SPAN, cell);
        merge_cells(blocks);
        for (int b = 0; b < BLOCKS; b++)
            sums[macroblock_first_sum() + b * SHIFTS + shift] = blocks[b];
    }
}
