// Counts in 32 bits with global atomics, and then clamps the counts to bytes.

kernel void clear(global uint *counts, uint bins)
{
    if (get_global_id(0) < bins)
        counts[get_global_id(0)] = 0;
}

kernel void count(global const uint *image, uint n, global uint *counts)
{
    if (get_global_id(0) < n)
        atomic_inc(&counts[image[get_global_id(0)]]);
}

kernel void saturate(global const uint *counts, uint bins, global uchar *histogram)
{
    const size_t bin = get_global_id(0);
    if (bin < bins)
        histogram[bin] = min(counts[bin], (uint)UCHAR_MAX);
}
