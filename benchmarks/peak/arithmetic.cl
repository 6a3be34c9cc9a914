// Multiply-adds on registers. Each lane of a work-item advances CHAINS values by STEPS steps in a
// pass. A step does not wait for the other chains, which hides its latency, and no compiler can
// shorten a chain, since the operands arrive at run time.

#if defined(LIMIT_int8)
// Adds the dot product of two words' signed bytes to a sum.
uint dot_bytes(uint a, uint b, uint sum)
{
#if NVIDIA_SM
    asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#else
    return sum + dot_4x8packed_ss_int(a, b);
#endif
}
#endif

// Two steps of every chain.
void advance(numbers x[CHAINS], NUMBER up, NUMBER down, NUMBER addend)
{
#if defined(LIMIT_int32)
    // Integer steps that are linear could legally be merged, so each chain multiplies by the next.
#pragma unroll
    for (int k = 0; k < 2 * CHAINS; k++)
        x[k % CHAINS] = x[k % CHAINS] * x[(k + 1) % CHAINS] + addend;
#elif defined(LIMIT_int8)
#pragma unroll
    for (int k = 0; k < 2 * CHAINS; k++)
        x[k % CHAINS] = dot_bytes(x[(k + 1) % CHAINS], up, x[k % CHAINS]);
#else
#pragma unroll
    for (int k = 0; k < 2 * CHAINS; k++)
        x[k % CHAINS] = x[k % CHAINS] * (k < CHAINS ? up : down) + addend;
#endif
}

KERNEL void multiply_add(global const numbers *starts, uint passes, NUMBER up, NUMBER down, NUMBER addend, global numbers *sums)
{
    numbers x[CHAINS];
#pragma unroll
    for (int k = 0; k < CHAINS; k++)
        x[k] = starts[(get_global_id(0) + k) % (STARTS / WIDTH)];

    for (uint pass = 0; pass < passes; pass++) {
#pragma unroll
        for (int step = 0; step < STEPS; step += 2)
            advance(x, up, down, addend);
    }

    numbers sum = 0;
#pragma unroll
    for (int k = 0; k < CHAINS; k++)
        sum += x[k];
    sums[get_global_id(0)] = sum;
}
