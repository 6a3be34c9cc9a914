// Marks a function that is always inlined, so that its constant arguments fold and its arrays stay in registers.

#ifndef BLOCKS_INLINE_CL
#define BLOCKS_INLINE_CL

#define INLINE static __attribute__((always_inline))

#endif
