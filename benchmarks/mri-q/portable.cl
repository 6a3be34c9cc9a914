// A work-item sums all samples for one voxel, with the runtime's own sin and cos. The phase is kept
// in turns, so that dropping its whole part is exact.

#include "layout.cl"

#if VOXELS != 1
#error "VOXELS must be 1"
#endif

kernel void sum_samples(global const float *k, global const float *phi, uint samples,
                        global const float *voxels, uint n, global float *q)
{
    const uint i = get_global_id(0);
    if (i >= n)
        return;
    const float3 at = load_triple(voxels, n, i);
    float re = 0, im = 0;
    for (uint j = 0; j < samples; j++) {
        const float4 s = load_sample(k, phi, samples, j);
        const float turns = s.x * at.x + s.y * at.y + s.z * at.z;
        const float angle = 2 * M_PI_F * (turns - rint(turns));
        re += s.w * cos(angle);
        im += s.w * sin(angle);
    }
    q[i] = re;
    q[n + i] = im;
}
