// Reads each value READS times. The answer stays the same, and the work grows in proportion.

#include "minmax/tree.cl"

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void reduce(global const volatile KEY *values, ulong n, global KEY *partials)
{
    local KEY lows[WGS], highs[WGS];
    KEY low = KEY_MAX, high = KEY_MIN;
    for (ulong i = get_global_id(0); i < n; i += get_global_size(0)) {
#pragma unroll 1
        for (int pass = 0; pass < READS; pass++) {
            const KEY value = values[i];
            INCLUDE(KEY, low, high, value);
        }
    }
    store_partial(low, high, lows, highs, partials);
}
