// Atomic addition of floats, which OpenCL C 1.2 lacks.

void atomic_add_float(global float *target, float value)
{
#ifdef NVIDIA_SM
    asm volatile("red.global.add.f32 [%0], %1;" : : "l"(target), "f"(value) : "memory");
#else
    volatile global uint *bits = (volatile global uint *)target;
    for (uint guess = 0, found; (found = atomic_cmpxchg(bits, guess, as_uint(as_float(guess) + value))) != guess;)
        guess = found;
#endif
}

// Adds to the first three components of a vector, each on its own.
void atomic_add_three(global float4 *target, float3 value)
{
#if NVIDIA_SM >= 90
    asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};"
                 : : "l"(target), "f"(value.x), "f"(value.y), "f"(value.z), "f"(0.0f) : "memory");
#else
    atomic_add_float((global float *)target, value.x);
    atomic_add_float((global float *)target + 1, value.y);
    atomic_add_float((global float *)target + 2, value.z);
#endif
}
