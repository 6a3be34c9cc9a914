// One work-item sums each row. Row i owns the entries from starts[i] up to starts[i + 1].
// The host has checked that every column lies within x.

kernel void multiply(global const uint *restrict starts, global const uint *restrict columns, global const float *restrict values,
                     global const float *restrict x, global float *restrict y, uint n)
{
    const uint row = get_global_id(0);
    if (row >= n)
        return;
    float sum = 0;
    for (size_t entry = starts[row], end = starts[row + 1]; entry < end; entry++)
        sum += values[entry] * x[columns[entry]];
    y[row] = sum;
}
