// What all variants share. A work-group searches one macroblock. It sums differences over the 16
// cells of 4 x 4 pixels only, and builds the larger blocks from those.
//
// Pixels are at most 255, so every sum fits in 16 bits. The includer defines SUM, the type that
// it adds them in.

#include "blocks/index.cl"

#define SIDE 16                   // of a macroblock, in pixels
#define CELL 4                    // the side of the smallest block
#define CELLS 16                  // in a macroblock
#define BLOCKS 41                 // of all seven sizes: 1 + 2 + 2 + 4 + 8 + 8 + 16
#define REACH 16                  // the longest shift along each axis
#define SPAN (2 * REACH + 1)
#define SHIFTS (SPAN * SPAN)
#define WINDOW (SIDE + 2 * REACH) // the side of the reference's part that the shifts cover

// Where the blocks of each width x height start among the 41.
enum { AT_16X16 = 0, AT_16X8 = 1, AT_8X16 = 3, AT_8X8 = 5, AT_8X4 = 9, AT_4X8 = 17, AT_4X4 = 25 };

int2 macroblock_corner(int width)
{
    const int columns = width / SIDE, macroblock = get_group_id(0);
    return SIDE * (int2)(macroblock % columns, macroblock / columns);
}

Index macroblock_first_sum(void) { return (Index)get_group_id(0) * BLOCKS * SHIFTS; }

// Returns pixel (x, y) of the window around the macroblock at corner. The frame's edges repeat.
ushort window_pixel(global const ushort *reference, int width, int height, int2 corner, int x, int y)
{
    return reference[clamp(corner.y - REACH + y, 0, height - 1) * width + clamp(corner.x - REACH + x, 0, width - 1)];
}

// Fills in the larger blocks, given the cells from AT_4X4 on. Each is two halves, side by side or
// one above the other.
__attribute__((always_inline)) void merge_cells(SUM *blocks)
{
#pragma unroll
    for (int i = 0; i < 8; i++) {
        blocks[AT_8X4 + i] = blocks[AT_4X4 + 2 * i] + blocks[AT_4X4 + 2 * i + 1];
        blocks[AT_4X8 + i] = blocks[AT_4X4 + i / 4 * 8 + i % 4] + blocks[AT_4X4 + i / 4 * 8 + i % 4 + 4];
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
        blocks[AT_8X8 + i] = blocks[AT_4X8 + 2 * i] + blocks[AT_4X8 + 2 * i + 1];
#pragma unroll
    for (int i = 0; i < 2; i++) {
        blocks[AT_16X8 + i] = blocks[AT_8X8 + 2 * i] + blocks[AT_8X8 + 2 * i + 1];
        blocks[AT_8X16 + i] = blocks[AT_8X8 + i] + blocks[AT_8X8 + i + 2];
    }
    blocks[AT_16X16] = blocks[AT_16X8] + blocks[AT_16X8 + 1];
}
