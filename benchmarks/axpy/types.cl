// The five types, as arrays of STORED numbers that are computed on as REAL. An element has PARTS
// numbers: one, or a real and an imaginary part. A `pack` holds VW elements.

#include "blocks/vector.cl"

#if REAL_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define STORED double
#define REAL double
#elif REAL_BYTES == 4
#define STORED float
#define REAL float
#elif HALF_ARITHMETIC
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define STORED half
#define REAL half
#else
#define STORED half
#define REAL float
#define CONVERTED
#endif

// Alpha always has two parts. It holds a half as a float, which a device without halves can take.
#if REAL_BYTES == 8
typedef double2 factor;
#else
typedef float2 factor;
#endif

// OpenCL has no vectors of one, so the suffix of a name is empty for a single number.
#if PARTS == 1
#define ELEMENT_SUFFIX
#else
#define ELEMENT_SUFFIX 2
#endif
#if LANES == 1
#define PACK_SUFFIX
#else
#define PACK_SUFFIX LANES
#endif
typedef VECTOR(REAL, ELEMENT_SUFFIX) element;
typedef VECTOR(REAL, PACK_SUFFIX) pack;

// These count in elements or in packs. A buffer is aligned for the widest of them.
#ifdef CONVERTED
#define LOAD_ELEMENT(array, i) vload_half(i, array)
#define STORE_ELEMENT(array, i, value) vstore_half(value, i, array)
#if LANES == 1
#define LOAD_PACK LOAD_ELEMENT
#define STORE_PACK STORE_ELEMENT
#else
#define LOAD_PACK(array, i) VECTOR(vloada_half, LANES)(i, array)
#define STORE_PACK(array, i, value) VECTOR(vstorea_half, LANES)(value, i, array)
#endif
#else
#define LOAD_ELEMENT(array, i) ((global const element *)(array))[i]
#define STORE_ELEMENT(array, i, value) (((global element *)(array))[i] = (value))
#define LOAD_PACK(array, i) ((global const pack *)(array))[i]
#define STORE_PACK(array, i, value) (((global pack *)(array))[i] = (value))
#endif

// Multiplies 1, 2, 4 or 8 complex numbers by i. It goes lane by lane, since Oclgrind crashes on a
// vector that is built of shorter ones.
#define TURNED2(x) -(x).s1, (x).s0
#define TURNED4(x) TURNED2((x).lo), TURNED2((x).hi)
#define TURNED8(x) TURNED4((x).lo), TURNED4((x).hi)
#define TURNED16(x) TURNED8((x).lo), TURNED8((x).hi)
#define TIMES_I(x, lanes) (VECTOR(REAL, lanes))(VECTOR(TURNED, lanes)(x))

// alpha * x, where x has that many lanes.
#if PARTS == 1
#define SCALED(alpha, x, lanes) ((REAL)(alpha).s0 * (x))
#else
#define SCALED(alpha, x, lanes) ((alpha).s0 * (x) + (alpha).s1 * TIMES_I(x, lanes))
#endif
