// One work-item searches a macroblock, with 16 neighbouring shifts in the lanes of a vector.
// A row of 33 shifts takes three vectors, of which the last two overlap.

#include "blocks/vector.cl"

#define SUM ushort16
#include "macroblock.cl"

#define WIDTH 16

// Unlike vload16 and vstore16, this type gives one instruction on every runtime.
typedef struct __attribute__((packed, may_alias)) { ushort16 lanes; } unaligned;

// Each of pixels holds one pixel in all its lanes.
ushort16 sum_cell(const ushort16 *pixels, const ushort *shifted, int cell)
{
    const int left = cell % CELL * CELL, top = cell / CELL * CELL;
    ushort16 sum = 0;
#pragma unroll
    for (int i = 0; i < CELL * CELL; i++) {
        const int x = left + i % CELL, y = top + i / CELL;
        const ushort16 others = ((const unaligned *)(shifted + y * WINDOW + x))->lanes;
        const short16 difference = as_short16(pixels[y * SIDE + x] - others);
        sum += as_ushort16(difference < (short)0 ? -difference : difference); // PoCL's abs goes lane by lane
    }
    return sum;
}

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void search(global const ushort *restrict reference, global const ushort *restrict current, int width, int height,
            global ushort *restrict sums)
{
    const int2 corner = macroblock_corner(width);
    ushort window[WINDOW * WINDOW];
    ushort16 pixels[SIDE * SIDE];
    for (int y = 0; y < WINDOW; y++)
        for (int x = 0; x < WINDOW; x++)
            window[y * WINDOW + x] = window_pixel(reference, width, height, corner, x, y);
    for (int i = 0; i < SIDE * SIDE; i++)
        pixels[i] = current[(corner.y + i / SIDE) * width + corner.x + i % SIDE];

    global ushort *results = sums + macroblock_first_sum();
    for (int y = 0; y < SPAN; y++) {
        for (int next = 0; next < SPAN; next += WIDTH) {
            const int x = min(next, SPAN - WIDTH);
            ushort16 blocks[BLOCKS];
            for (int cell = 0; cell < CELLS; cell++)
                blocks[AT_4X4 + cell] = sum_cell(pixels, window + y * WINDOW + x, cell);
            merge_cells(blocks);
#pragma unroll
            for (int b = 0; b < BLOCKS; b++)
                ((global unaligned *)(results + b * SHIFTS + y * SPAN + x))->lanes = blocks[b];
        }
    }
}
