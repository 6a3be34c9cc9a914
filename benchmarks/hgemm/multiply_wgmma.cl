// Multiplies a slab with Hopper's wgmma. Four warps together take 64 rows of the tile, read both factors straight from
// local memory, and go on in the background.
//
// No other instruction may touch the sums meanwhile, so they are PTX registers that the OpenCL compiler does not see.

#include "blocks/sm_90a.cl"

// Applies F to each fragment of a row but the first.
#define LATER_8(F, i)
#define LATER_16(F, i) F(i, 1)
#define LATER_32(F, i) LATER_16(F, i) F(i, 2) F(i, 3)
#define LATER_48(F, i) LATER_32(F, i) F(i, 4) F(i, 5)
#define LATER_64(F, i) LATER_48(F, i) F(i, 6) F(i, 7)
#define LATER_80(F, i) LATER_64(F, i) F(i, 8) F(i, 9)
#define LATER_96(F, i) LATER_80(F, i) F(i, 10) F(i, 11)
#define LATER_112(F, i) LATER_96(F, i) F(i, 12) F(i, 13)
#define LATER_128(F, i) LATER_112(F, i) F(i, 14) F(i, 15)
#define LATER_144(F, i) LATER_128(F, i) F(i, 16) F(i, 17)
#define LATER_160(F, i) LATER_144(F, i) F(i, 18) F(i, 19)
#define LATER_176(F, i) LATER_160(F, i) F(i, 20) F(i, 21)
#define LATER_192(F, i) LATER_176(F, i) F(i, 22) F(i, 23)
#define LATER_208(F, i) LATER_192(F, i) F(i, 24) F(i, 25)
#define LATER_224(F, i) LATER_208(F, i) F(i, 26) F(i, 27)
#define LATER_240(F, i) LATER_224(F, i) F(i, 28) F(i, 29)
#define LATER_256(F, i) LATER_240(F, i) F(i, 30) F(i, 31)
#define LATER(F, i) VECTOR(LATER_, TILE_COLUMNS)(F, i)

#define QUOTE(text) #text
#define TEXT(macro) QUOTE(macro)
#define SUM(i, j, element) "sum" #i "_" #element "_" #j
#define FRAGMENT(i, j) SUM(i, j, 0) ", " SUM(i, j, 1) ", " SUM(i, j, 2) ", " SUM(i, j, 3)
#define NEXT_FRAGMENT(i, j) ", " FRAGMENT(i, j)
#define ROW_OF_SUMS(i) FRAGMENT(i, 0) LATER(NEXT_FRAGMENT, i)

#if FRAGMENTS_DOWN == 1
#define EACH_ROW(F) F(0)
#else
#define EACH_ROW(F) F(0) F(1)
#endif

#define DECLARE_ROW(i) asm volatile(".reg .f32 " ROW_OF_SUMS(i) ";");
INLINE void declare_sums(void)
{
    EACH_ROW(DECLARE_ROW)
    asm volatile(".reg .u32 own_warp; shfl.sync.idx.b32 own_warp, %0, 0, 31, 0xffffffff;" : : "r"(warp()));
}

// The shuffle above shows the assembler that all lanes agree on this, as wgmma and TMA want of their operands.
INLINE uint uniform_warp(void)
{
    uint index;
    asm volatile("mov.u32 %0, own_warp;" : "=r"(index));
    return index;
}

// Tells wgmma where lines lie: their address and the distance from 8 lines to the next 8, in pieces, and the swizzle.
INLINE ulong descriptor(uint piece)
{
    const ulong swizzle_128_bytes = 1UL << 62, stride = (ulong)(8 * LINE_PIECES) << 32;
    return swizzle_128_bytes | stride | piece;
}

#define MULTIPLY_ROW(i)                                                                                         \
    asm volatile(SM_90A("{ .reg .pred keep; setp.ne.u32 keep, %2, 0;"                                           \
                        "wgmma.mma_async.sync.aligned.m64n" TEXT(TILE_COLUMNS) "k16.f32.f16.f16 "               \
                        "{" ROW_OF_SUMS(i) "}, %0, %1, keep, 1, 1, 0, 0; }")                                    \
                 : : "l"(descriptor(a + i * WARPS_DOWN * FRAGMENT_ROWS * LINE_PIECES + piece)),                 \
                     "l"(descriptor(b + piece)), "r"((uint)(step > 0 || !first)) : "memory");

INLINE void multiply_slab(Sums sums, local const Piece *slab, bool first, local uint *scratch)
{
    const uint start = local_address(slab) / sizeof(Piece) % (1 << 14), warpgroup = WARPS > 4 ? uniform_warp() / 4 : 0;
    const uint a = start + warpgroup * 4 * FRAGMENT_ROWS * LINE_PIECES, b = start + A_LINES * LINE_PIECES;
    asm volatile(SM_90A("wgmma.fence.sync.aligned;") : : : "memory");
    UNROLL for (int step = 0; step < DEPTH; step += 16) {
        const uint piece = step / LINE_HALVES * PANEL_PIECES + step % LINE_HALVES / PIECE_HALVES;
        EACH_ROW(MULTIPLY_ROW)
    }
    asm volatile(SM_90A("wgmma.commit_group.sync.aligned;") : : : "memory");
}

INLINE void await_older_products(void) { asm volatile(SM_90A("wgmma.wait_group.sync.aligned 1;") : : : "memory"); }

// wgmma and the TMA read local memory by another path than ordinary loads, and see a work-item's writes only after
// this fence.
INLINE void show_to_async_units(void) { asm volatile("fence.proxy.async.shared::cta;" : : : "memory"); }

#define FETCH_FRAGMENT(i, j)                                                                                    \
    asm volatile("mov.f32 %0, " SUM(i, j, 0) "; mov.f32 %1, " SUM(i, j, 1) ";"                                  \
                 "mov.f32 %2, " SUM(i, j, 2) "; mov.f32 %3, " SUM(i, j, 3) ";"                                  \
                 : "=f"(s0), "=f"(s1), "=f"(s2), "=f"(s3));                                                     \
    sums[i][j] = (float4)(s0, s1, s2, s3);
#define FETCH_ROW(i) FETCH_FRAGMENT(i, 0) LATER(FETCH_FRAGMENT, i)

INLINE void finish_sums(Sums sums)
{
    float s0, s1, s2, s3;
    asm volatile(SM_90A("wgmma.wait_group.sync.aligned 0;") : : : "memory");
    EACH_ROW(FETCH_ROW)
}
