// Each work-item strides through the values, and each work-group leaves one pair of extremes.

#include "blocks/index.cl"
#include "tree.cl"

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void reduce(global const KEY *values, Index n, global KEY *partials)
{
    local KEY lows[WGS], highs[WGS];
    KEY low = KEY_MAX, high = KEY_MIN;
    for (Index i = get_global_id(0); i < n; i += get_global_size(0))
        INCLUDE(KEY, low, high, values[i]);
    store_partial(low, high, lows, highs, partials);
}
