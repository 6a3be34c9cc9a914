// One work-item searches a macroblock, with LANES neighbouring shifts in the lanes of a vector.
// A row's 33 shifts do not fill whole vectors, so its last two overlap.

#include "blocks/vector.cl"

#define SUM VECTOR(ushort, LANES)
#include "macroblock.cl"

// Unlike vloadn and vstoren, this type gives one instruction on every runtime. UNALIGNED would serve
// only global memory.
typedef struct __attribute__((packed, may_alias)) { SUM lanes; } unaligned;

// Each of pixels holds one pixel in all its lanes.
SUM sum_cell(const SUM *pixels, const ushort *shifted, int cell)
{
    const int left = cell % CELL * CELL, top = cell / CELL * CELL;
    SUM sum = 0;
#pragma unroll
    for (int i = 0; i < CELL * CELL; i++) {
        const int x = left + i % CELL, y = top + i / CELL;
        const SUM others = ((const unaligned *)(shifted + y * WINDOW + x))->lanes;
        const VECTOR(short, LANES) difference = VECTOR(as_short, LANES)(pixels[y * SIDE + x] - others);
        // PoCL's abs goes lane by lane.
        sum += VECTOR(as_ushort, LANES)(difference < (short)0 ? -difference : difference);
    }
    return sum;
}

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void search(global const ushort *restrict reference, global const ushort *restrict current, int width, int height,
            global ushort *restrict sums)
{
    const int2 corner = macroblock_corner(width);
    ushort window[WINDOW * WINDOW];
    SUM pixels[SIDE * SIDE];
    for (int y = 0; y < WINDOW; y++)
        for (int x = 0; x < WINDOW; x++)
            window[y * WINDOW + x] = window_pixel(reference, width, height, corner, x, y);
    for (int i = 0; i < SIDE * SIDE; i++)
        pixels[i] = current[(corner.y + i / SIDE) * width + corner.x + i % SIDE];

    global ushort *results = sums + macroblock_first_sum();
    for (int y = 0; y < SPAN; y++) {
        for (int next = 0; next < SPAN; next += LANES) {
            const int x = min(next, SPAN - LANES);
            SUM blocks[BLOCKS];
            for (int cell = 0; cell < CELLS; cell++)
                blocks[AT_4X4 + cell] = sum_cell(pixels, window + y * WINDOW + x, cell);
            merge_cells(blocks);
#pragma unroll
            for (int b = 0; b < BLOCKS; b++)
                ((global unaligned *)(results + b * SHIFTS + y * SPAN + x))->lanes = blocks[b];
        }
    }
}
