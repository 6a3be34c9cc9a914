// Multiply-adds on halves, in chains like those of arithmetic.cl. A half holds whole numbers only up
// to 2048, so the steps go up and down, and a pass gains just 1.

#if NVIDIA_SM
// NVIDIA's compiler has no type half. A register holds two.
typedef uint halves;

halves to_halves(float2 x)
{
    uint both;
    asm("{ .reg .b16 low, high; cvt.rn.f16.f32 low, %1; cvt.rn.f16.f32 high, %2; mov.b32 %0, {low, high}; }" : "=r"(both) : "f"(x.x), "f"(x.y));
    return both;
}

float2 to_floats(halves both)
{
    float x, y;
    asm("{ .reg .b16 low, high; mov.b32 {low, high}, %2; cvt.f32.f16 %0, low; cvt.f32.f16 %1, high; }" : "=f"(x), "=f"(y) : "r"(both));
    return (float2)(x, y);
}

halves half_step(halves x, halves factor, halves addend)
{
    asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(x) : "r"(factor), "r"(addend));
    return x;
}
#else
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef VECTOR(half, WIDTH) halves;
#define to_halves VECTOR(convert_half, WIDTH)
#define to_floats VECTOR(convert_float, WIDTH)
#define half_step(x, factor, addend) ((x) * (factor) + (addend))
#endif

// A pair of steps multiplies by the factors x and y, and adds addends.w and then one of the others.
KERNEL void multiply_add_halves(global const numbers *starts, uint passes, float2 factors, float4 addends, global numbers *sums)
{
    const halves up = to_halves((numbers)(factors.x)), down = to_halves((numbers)(factors.y)), between = to_halves((numbers)(addends.w));
    const halves first = to_halves((numbers)(addends.x)), odd = to_halves((numbers)(addends.y)), even = to_halves((numbers)(addends.z));
    halves x[CHAINS];
#pragma unroll
    for (int k = 0; k < CHAINS; k++)
        x[k] = to_halves(starts[(get_global_id(0) + k) % (STARTS / WIDTH)]);

    for (uint pass = 0; pass < passes; pass++) {
#pragma unroll
        for (int pair = 0; pair < STEPS / 2; pair++) {
#pragma unroll
            for (int k = 0; k < CHAINS; k++)
                x[k] = half_step(x[k], up, between);
#pragma unroll
            for (int k = 0; k < CHAINS; k++)
                x[k] = half_step(x[k], down, pair == 0 ? first : pair % 2 ? odd : even);
        }
    }

    numbers sum = 0;
#pragma unroll
    for (int k = 0; k < CHAINS; k++)
        sum += to_floats(x[k]);
    sums[get_global_id(0)] = sum;
}
