// Sines and cosines are the limit. The special-function units give most of them, and meanwhile the
// multipliers evaluate polynomials for BY_POLYNOMIAL of a work-item's VOXELS voxels.
//
// A work-group is several teams that hold the same voxels and share out the samples, so that a
// small image still fills the device. The teams' sums are added at the end.

#define REAL float
#include "layout.cl"
#include "turns.cl"

#if WGS % TEAM
#error "WGS must be a multiple of TEAM"
#endif
#define TEAMS (WGS / TEAM)

// Returns the angle's distance from the nearest whole turn, exactly, below 2^22 turns. rint would
// occupy the special-function units. Adding 1.5 * 2^23 and taking it away rounds too, and PTX keeps
// -cl-fast-relaxed-math from cancelling the two.
float fraction_of_turn(float turns)
{
#ifdef NVIDIA_SM
    const float rounder = 0x1.8p23f;
    float shifted, whole;
    asm("add.rn.f32 %0, %1, %2;" : "=f"(shifted) : "f"(turns), "f"(rounder));
    asm("sub.rn.f32 %0, %1, %2;" : "=f"(whole) : "f"(shifted), "f"(rounder));
    return turns - whole;
#else
    return turns - rint(turns);
#endif
}

float2 phasor_by_polynomial(float r) { return (float2)(cosine_of_turn(r), sine_of_turn(r)); }

// PTX bounds the error of these instructions by 2^-20.5, whereas native_sin promises nothing.
float2 phasor_by_hardware(float r)
{
#ifdef NVIDIA_SM
    const float angle = 2 * M_PI_F * r;
    float cosine, sine;
    asm("cos.approx.ftz.f32 %0, %1;" : "=f"(cosine) : "f"(angle));
    asm("sin.approx.ftz.f32 %0, %1;" : "=f"(sine) : "f"(angle));
    return (float2)(cosine, sine);
#else
    return phasor_by_polynomial(r);
#endif
}

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void sum_samples(global const float *restrict k, global const float *restrict phi, uint samples,
                 global const float *restrict voxels, uint n, global float *restrict q)
{
    local float4 staged[WGS];
    local float2 team_sums[WGS];
    const uint id = get_local_id(0), team = id / TEAM;
    const uint first_voxel = get_group_id(0) * TEAM * VOXELS + id % TEAM;

    float3 at[VOXELS];
    float2 sums[VOXELS];
#pragma unroll
    for (int v = 0; v < VOXELS; v++) {
        at[v] = load_triple(voxels, n, min(first_voxel + v * TEAM, n - 1));
        sums[v] = 0;
    }

    for (uint first = 0; first < samples; first += WGS) {
        staged[id] = first + id < samples ? load_sample(k, phi, samples, first + id) : (float4)0;
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
        for (int j = 0; j < TEAM; j++) {
            const float4 s = staged[team * TEAM + j];
#pragma unroll
            for (int v = 0; v < VOXELS; v++) {
                const float r = fraction_of_turn(s.x * at[v].x + s.y * at[v].y + s.z * at[v].z);
                sums[v] += s.w * (v < BY_POLYNOMIAL ? phasor_by_polynomial(r) : phasor_by_hardware(r));
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (int v = 0; v < VOXELS; v++) {
        team_sums[id] = sums[v];
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint i = first_voxel + v * TEAM;
        if (team == 0 && i < n) {
            float2 total = 0;
            for (int t = 0; t < TEAMS; t++)
                total += team_sums[t * TEAM + id];
            q[i] = total.x;
            q[n + i] = total.y;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
