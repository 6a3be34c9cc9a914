// What all variants share. A sample is six floats: re, im, kx, ky, kz and its density factor.
// The host has checked that each falls inside the grid.
//
// The window has a weight for each of the DISTANCES squared distances 0, 1, 2, …, and extends REACH
// cells along an axis.

#define SAMPLE_FLOATS 6

// Adding 1 to a float changes nothing from here on.
#define LARGEST_DENSITY 0x1p24f

// Loops over the window are unrolled where it is small, which turns its tests into constants.
#if REACH <= 3
#define OVER_WINDOW _Pragma("unroll")
#else
#define OVER_WINDOW _Pragma("unroll 1")
#endif

// The geometry is a scale for each axis, and then a centre for each. A fused multiply-add could
// move a sample to another cell.
int coordinate(global const float *sample, constant float *geometry, int axis)
{
#pragma OPENCL FP_CONTRACT OFF
    const float product = sample[2 + axis] * geometry[axis];
    // The sum is not negative, so the conversion rounds down.
    return (int)(product + geometry[3 + axis]);
}

// A sample with no density factor, or no signal, does not count.
bool is_skipped(global const float *sample)
{
    return sample[5] == 0 || (sample[0] == 0 && sample[1] == 0);
}

// Returns re and im, times the density factor.
float2 signal_of(global const float *sample)
{
    return (float2)(sample[0] * sample[5], sample[1] * sample[5]);
}
