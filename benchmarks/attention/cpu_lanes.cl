// What cpu.cl does with vectors of LANES floats, which is 8 or 16.

#include "blocks/inline.cl"
#include "blocks/loops.cl"
#include "blocks/vector.cl"

// A head is this many vectors.
#define PIECES (8 * EIGHTS / LANES)

typedef VECTOR(float, LANES) Floats;

#if LANES == 16
// PoCL 3.1's vload_half16 takes three instructions where AVX-512 has one, which makes the arithmetic a quarter slower.
#if defined(__AVX512F__) && defined(__has_builtin)
#if __has_builtin(__builtin_ia32_vcvtph2ps512_mask)
#define ALL_LANES (ushort)0xffff
#define CURRENT_ROUNDING 4
#define LOAD_HALVES(at, from) \
    __builtin_ia32_vcvtph2ps512_mask(((global const short16 *)(from))[at], (float16)0, ALL_LANES, CURRENT_ROUNDING)
#endif
#endif
#ifndef LOAD_HALVES
#define LOAD_HALVES(at, from) vload_half16(at, (global const half *)(from))
#endif

Floats piece_of(global const ushort *rows, Index row, Index piece) { return LOAD_HALVES(row * PIECES + piece, rows); }
#else
Floats piece_of(global const ushort *rows, uint row, uint piece) { return unpack_halves8(load_eight(rows, row, piece)); }
#endif

// Declares `to`, and gives each `lane` of it the lane `index` of a and b together. Compilers make one shuffle of that.
// PoCL 7.1's shuffle2 goes lane by lane, and Oclgrind 21.10 crashes on a vector that is joined from swizzles.
#define SHUFFLED(to, a, b, index)                                               \
    union { Floats all; float of[LANES]; } to;                                  \
    UNROLL for (uint lane = 0; lane < LANES; lane++) {                          \
        const union { Floats all[2]; float of[2 * LANES]; } both = {{a, b}};    \
        to.of[lane] = both.of[index];                                           \
    }

// Adds neighbouring lanes. Each four gets two sums from its place in a and two from b, which is a CPU's cheapest shuffle.
INLINE Floats add_pairs(Floats a, Floats b)
{
    SHUFFLED(even, a, b, lane / 4 * 4 + lane % 2 * 2 + lane / 2 % 2 * LANES)
    SHUFFLED(odd, a, b, lane / 4 * 4 + lane % 2 * 2 + lane / 2 % 2 * LANES + 1)
    return even.all + odd.all;
}

// Adds neighbouring fours, first those of a and then those of b.
INLINE Floats add_fours(Floats a, Floats b)
{
    SHUFFLED(even, a, b, lane / 4 * 8 + lane % 4)
    SHUFFLED(odd, a, b, lane / 4 * 8 + lane % 4 + 4)
    return even.all + odd.all;
}

// Exchanges the lanes that are a power of two apart.
INLINE Floats exchanged(Floats v, uint apart)
{
    SHUFFLED(others, v, v, lane ^ apart)
    return others.all;
}

// Returns each vector's sum of lanes.
INLINE Floats sums_of_lanes(const Floats v[LANES])
{
    Floats fours[LANES / 4];
    UNROLL for (uint i = 0; i < LANES / 4; i++)
        fours[i] = add_pairs(add_pairs(v[4 * i], v[4 * i + 1]), add_pairs(v[4 * i + 2], v[4 * i + 3]));
#if LANES == 16
    return add_fours(add_fours(fours[0], fours[1]), add_fours(fours[2], fours[3]));
#else
    return add_fours(fours[0], fours[1]);
#endif
}

Floats larger(Floats a, Floats b) { return a > b ? a : b; }

// Returns exp2(x) for x ≤ 0, within 2 ulp, and zero for x below −126.5. It is much shorter than a
// library's exp2, which must handle every x.
Floats power_of_two(Floats x)
{
    // Adding this rounds to a whole number, and leaves the biased exponent of its power in the low bits.
    const float rounder = 0x1.8p23f + 127;
    x = larger((Floats)-127, x);
    const VECTOR(uint, LANES) bits = VECTOR(as_uint, LANES)(x + rounder);
    const Floats f = x - VECTOR(convert_float, LANES)(VECTOR(as_int, LANES)(bits - as_uint(rounder)));
    // The polynomial interpolates (2^f − 1) ÷ f at the Chebyshev nodes of [−½, ½].
    const Floats high = (1.5453163e-4f * f + 1.3390863e-3f) * f + 9.618083e-3f;
    const Floats slope = ((high * f + 5.550357e-2f) * f + 0.24022651f) * f + 0.69314718f;
    return (slope * f + 1) * VECTOR(as_float, LANES)(bits << 23);
}
