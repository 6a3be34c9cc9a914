// Reads of a table in local memory. In a pass a work-item adds up one column, and then moves to
// the next. Neighbouring work-items read neighbouring columns, so no two meet in a bank.

#define COLUMNS (ROW_WORDS / WIDTH)
// Independent sums, so that an addition's latency is not the limit.
#define SUMS 4

KERNEL void read_local(global const numbers *contents, uint passes, global numbers *sums)
{
    local numbers table[ROWS * COLUMNS];
    for (uint i = get_local_id(0); i < ROWS * COLUMNS; i += WGS)
        table[i] = contents[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    numbers sum[SUMS] = {0};
    for (uint pass = 0; pass < passes; pass++) {
        const uint column = ((uint)get_global_id(0) + pass) % COLUMNS;
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            sum[row % SUMS] += table[row * COLUMNS + column];
    }
#pragma unroll
    for (int k = 1; k < SUMS; k++)
        sum[0] += sum[k];
    sums[get_global_id(0)] = sum[0];
}
