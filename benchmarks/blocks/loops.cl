// Macros for loops with constant counts. No other block includes this one, because many kernels have their own
// UNROLL or CEIL_DIV.

#ifndef BLOCKS_LOOPS_CL
#define BLOCKS_LOOPS_CL

#define UNROLL _Pragma("unroll")
#define CEIL_DIV(n, size) (((n) + (size) - 1) / (size))

#endif
