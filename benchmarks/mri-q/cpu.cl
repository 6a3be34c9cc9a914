// A work-item holds VOXELS voxels in vectors, and takes sines and cosines from polynomials.
// Several vectors at once hide the latency of each polynomial's chain.

#include "blocks/vector.cl"

#define REAL float16
#include "layout.cl"
#include "turns.cl"

#define WIDTH 16
#if VOXELS % WIDTH
#error "VOXELS must be a multiple of 16"
#endif
#define VECTORS (VOXELS / WIDTH)

// Returns the angle's distance from the nearest whole turn, exactly, below 2^22 turns. Adding
// 1.5 * 2^23 rounds, far faster than PoCL's rint. It is taken away as an integer, since
// -cl-fast-relaxed-math would cancel a float's subtraction against the addition.
float16 fraction_of_turn(float16 turns)
{
    const float rounder = 0x1.8p23f;
    return turns - convert_float16(as_int16(turns + rounder) - as_int(rounder));
}

kernel void sum_samples(global const float *restrict k, global const float *restrict phi, uint samples,
                        global const float *restrict voxels, uint n, global float *restrict q)
{
    const uint first = get_global_id(0) * VOXELS;
    float x[VOXELS], y[VOXELS], z[VOXELS];
    for (uint v = 0; v < VOXELS; v++) {
        const float3 at = load_triple(voxels, n, min(first + v, n - 1));
        x[v] = at.x;
        y[v] = at.y;
        z[v] = at.z;
    }

    float16 re[VECTORS] = {0}, im[VECTORS] = {0};
    for (uint j = 0; j < samples; j++) {
        const float4 s = load_sample(k, phi, samples, j);
#pragma unroll
        for (int v = 0; v < VECTORS; v++) {
            const float16 r = fraction_of_turn(s.x * vload16(v, x) + s.y * vload16(v, y) + s.z * vload16(v, z));
            re[v] += s.w * cosine_of_turn(r);
            im[v] += s.w * sine_of_turn(r);
        }
    }

    for (uint v = 0; v < VOXELS && first + v < n; v++) {
        q[first + v] = ((private float *)re)[v];
        q[n + first + v] = ((private float *)im)[v];
    }
}
