// One kernel for each limit. The driver's LIMIT_ define picks the one to build; a transfer needs none.

#include "blocks/vector.cl"

#define KERNEL kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))

#if defined(LIMIT_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// OpenCL has no vectors of one.
#if WIDTH == 1
typedef NUMBER numbers;
#elif WIDTH > 1
typedef VECTOR(NUMBER, WIDTH) numbers;
#endif

#if defined(LIMIT_fp32) || defined(LIMIT_fp64) || defined(LIMIT_int32) || defined(LIMIT_int8)
#include "arithmetic.cl"
#elif defined(LIMIT_fp16)
#include "half.cl"
#elif defined(LIMIT_matrix_fp16) || defined(LIMIT_matrix_int8)
#include "matrix.cl"
#elif defined(LIMIT_local)
#include "local.cl"
#elif defined(LIMIT_global)
#include "global.cl"
#else
// The least that a launch can do. Each continues from the one before, so all must run, and in order.
kernel void count_launch(uint launch, global uint *counts)
{
    counts[launch] = launch == 0 ? 1 : counts[launch - 1] + 1;
}
#endif
