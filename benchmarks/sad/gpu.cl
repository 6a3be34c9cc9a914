// Writing the sums is the limit. A block's 1089 sums start at no useful alignment, so with STAGED
// the work-group gathers all of its sums in local memory, and writes them 16 bytes at a time.
//
// Pixels are packed four to a word, a quad, which is a row of a cell. The window holds a quad for
// every starting column, so that no shift needs an unaligned load.

#define SUM uint
#include "macroblock.cl"

#define QUADS_PER_ROW (SIDE / CELL)
// With 32 banks, this pitch keeps consecutive shifts in consecutive banks from one row to the next.
#define PITCH (SPAN + 32)
#define RUN 8 // sums in 16 bytes

uint add_differences(uint sum, uint quad, uint other)
{
#ifdef NVIDIA_SM
    uint total;
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;" : "=r"(total) : "r"(quad), "r"(other), "r"(sum));
    return total;
#else
    const uchar4 differences = abs_diff(as_uchar4(quad), as_uchar4(other));
    return sum + differences.x + differences.y + differences.z + differences.w;
#endif
}

uint pack(ushort4 pixels) { return pixels.x | pixels.y << 8 | pixels.z << 16 | (uint)pixels.w << 24; }

// Returns quad number q of row y of the window. The frame's sides are multiples of 4, so a quad
// lies wholly inside or wholly outside.
uint window_quad(global const ushort *reference, int width, int height, int2 corner, int q, int y)
{
    const int x = corner.x - REACH + CELL * q;
    global const ushort *row = reference + clamp(corner.y - REACH + y, 0, height - 1) * width;
    const ushort4 pixels = *(global const ushort4 *)(row + clamp(x, 0, width - CELL));
    return pack(x < 0 ? pixels.xxxx : x >= width ? pixels.wwww : pixels);
}

// Returns the quad that starts x pixels into one, and goes on in the next.
uint quad_from(uint quad, uint next, int x)
{
#ifdef NO_INT64
    return x ? quad >> 8 * x | next << (32 - 8 * x) : quad;
#else
    return upsample(next, quad) >> 8 * x;
#endif
}

// Copies the sums from index first up to end. Both arrays are aligned to 16 bytes.
void copy_out(global ushort *to, local const ushort *from, uint first, uint end)
{
    const uint id = get_local_id(0), first_run = (first + RUN - 1) / RUN, end_run = end / RUN;
#pragma unroll 4
    for (uint run = first_run + id; run < end_run; run += WGS)
        ((global uint4 *)to)[run] = ((local const uint4 *)from)[run];
    for (uint i = first + id; i < first_run * RUN; i += WGS)
        to[i] = from[i];
    for (uint i = end_run * RUN + id; i < end; i += WGS)
        to[i] = from[i];
}

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void search(global const ushort *restrict reference, global const ushort *restrict current, int width, int height,
            global ushort *restrict sums)
{
    local uint window[WINDOW * PITCH], quads[SIDE * QUADS_PER_ROW] __attribute__((aligned(16)));
#if STAGED
    local ushort staged[BLOCKS * SHIFTS + RUN] __attribute__((aligned(16)));
    const uint lead = macroblock_first_sum() % RUN;
    local ushort *const results = staged + lead;
#else
    global ushort *const results = sums + macroblock_first_sum();
#endif
    const int id = get_local_id(0);
    const int2 corner = macroblock_corner(width);

    for (int i = id; i < WINDOW * WINDOW / CELL; i += WGS) {
        const int q = i % (WINDOW / CELL), y = i / (WINDOW / CELL);
        const uint next = window_quad(reference, width, height, corner, q + 1, y);
        const uint quad = window_quad(reference, width, height, corner, q, y);
#pragma unroll
        for (int x = 0; x < CELL; x++)
            window[y * PITCH + CELL * q + x] = quad_from(quad, next, x);
    }
    for (int i = id; i < SIDE * QUADS_PER_ROW; i += WGS)
        quads[i] = pack(((global const ushort4 *)(current + (corner.y + i / QUADS_PER_ROW) * width + corner.x))[i % QUADS_PER_ROW]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int shift = id; shift < SHIFTS; shift += WGS) {
        local const uint *shifted = window + shift / SPAN * PITCH + shift % SPAN;
        uint blocks[BLOCKS] = {0};
#pragma unroll
        for (int i = 0; i < SIDE * QUADS_PER_ROW; i++) {
            const int q = i % QUADS_PER_ROW, y = i / QUADS_PER_ROW, cell = AT_4X4 + y / CELL * QUADS_PER_ROW + q;
            blocks[cell] = add_differences(blocks[cell], quads[i], shifted[y * PITCH + CELL * q]);
        }
        merge_cells(blocks);
#pragma unroll
        for (int b = 0; b < BLOCKS; b++)
            results[b * SHIFTS + shift] = blocks[b];
    }

#if STAGED
    barrier(CLK_LOCAL_MEM_FENCE);
    copy_out(sums + macroblock_first_sum() - lead, staged, lead, lead + BLOCKS * SHIFTS);
#endif
}
