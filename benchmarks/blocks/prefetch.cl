// prefetch_block asks the device's cache for count words, and does not wait. One work-item calls
// it for its whole work-group. The block's start and size are multiples of 16 bytes.

#ifndef BLOCKS_PREFETCH_CL
#define BLOCKS_PREFETCH_CL

void prefetch_block(global const uint *words, uint count)
{
#if defined(NVIDIA_SM) && NVIDIA_SM >= 90
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(words), "r"(4 * count));
#else
    prefetch(words, count);
#endif
}

#endif
