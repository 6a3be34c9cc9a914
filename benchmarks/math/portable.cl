// Calls FUNCTION on numbers of BITS bits, in vectors of WIDTH. HAS_name says which buffers it reads and writes.

#include "blocks/vector.cl"

#if BITS == 16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define real half
#define bits ushort
#define sum uint
#elif BITS == 32
#define real float
#define bits uint
#define sum uint
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define real double
#define bits ulong
#define sum ulong
#endif

#if WIDTH == 1
#define WIDE(type) type
#define CONVERT(type, value) (type)(value)
#define LOAD(from) from[i]
#define STORE(value, to) to[i] = value
#else
#define WIDE(type) VECTOR(type, WIDTH)
#define CONVERT(type, value) VECTOR(convert_, type)(value)
#define LOAD(from) VECTOR(vload, WIDTH)(i, from)
#define STORE(value, to) VECTOR(vstore, WIDTH)(value, i, to)
#endif

#define realn WIDE(real)
#define bitsn WIDE(bits)
#define sumn WIDE(sum)
#define intn WIDE(int)
#define uintn WIDE(uint)
#define AS(type, value) VECTOR(as_, type)(value)

// These give the operators and nan the form of the other functions.
#define divide(x, y) ((x) / (y))
#define recip(x) ((real)1 / (x))
#define nan_of_bits(x) nan(AS(bitsn, x))

// The odd passes invert the bit `flip` of their arguments. On the timed input `flip` is 0, so every pass makes the same
// call, but the compiler cannot know that.
#define ARGUMENT(from) AS(realn, (bitsn)(AS(bitsn, LOAD(from)) ^ (bits)(pass << FLIP_PLACE & flip)))

// Only the exponent of a NaN is certain. `flip` is 0 here too, and keeps the compiler from knowing the sum.
#ifdef GIVES_NAN
#define SUMMED(x) CONVERT(sumn, AS(bitsn, x) & (bits)(AS(bits, (real)INFINITY) | flip))
#else
#define SUMMED(x) CONVERT(sumn, AS(bitsn, x))
#endif

kernel void math(global const real *x,
#ifdef HAS_y
                 global const real *y,
#endif
#ifdef HAS_z
                 global const real *z,
#endif
#ifdef HAS_k
                 global const int *k,
#endif
#ifdef HAS_result
                 global real *result,
#endif
#ifdef HAS_second
                 global real *second,
#endif
#ifdef HAS_integer
                 global int *integer,
#endif
                 global uint *sums, global const uint *flips, uint vectors, uint hard_vectors, uint passes) {
    const size_t i = get_global_id(0);
    if (i >= vectors) return;

    // The outputs are those of the last pass, which is pass 0. The sum of the bit patterns shows that all passes ran.
    const uint flip = *flips;
    realn value = 0, other = 0;
    intn whole = 0;
    sumn real_sum = 0;
    uintn integer_sum = 0;
    for (uint pass = i < hard_vectors ? 1 : passes; pass-- > 0;) {
#if !defined(HAS_result)
        whole = FUNCTION(ARGUMENT(x));
#elif defined(HAS_z)
        value = FUNCTION(ARGUMENT(x), ARGUMENT(y), ARGUMENT(z));
#elif defined(HAS_y) && defined(HAS_integer)
        value = FUNCTION(ARGUMENT(x), ARGUMENT(y), &whole);
        // Only the lowest seven bits of remquo's quotient are required.
        whole %= 128;
#elif defined(HAS_y)
        value = FUNCTION(ARGUMENT(x), ARGUMENT(y));
#elif defined(HAS_k)
        value = FUNCTION(ARGUMENT(x), LOAD(k) ^ (int)(pass & flip >> FLIP_PLACE));
#elif defined(HAS_second)
        value = FUNCTION(ARGUMENT(x), &other);
#elif defined(HAS_integer)
        value = FUNCTION(ARGUMENT(x), &whole);
#else
        value = FUNCTION(ARGUMENT(x));
#endif
        real_sum += SUMMED(value) + SUMMED(other);
        integer_sum += AS(uintn, whole);
    }

#ifdef HAS_result
    STORE(value, result);
#endif
#ifdef HAS_second
    STORE(other, second);
#endif
#ifdef HAS_integer
    STORE(whole, integer);
#endif
#if BITS == 64
    real_sum += real_sum >> 32;
#endif
    STORE(CONVERT(uintn, real_sum) + integer_sum, sums);
}
