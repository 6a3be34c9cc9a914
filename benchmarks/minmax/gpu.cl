// Memory is the limit, so each work-item keeps LOADS loads of 16 bytes in flight. Work-groups take
// tiles in turn, which keeps the whole device reading one moving stretch of memory.
//
// With BY_ATOMICS the groups merge their results straight into the output. An almost empty kernel
// before this one costs less than one after it that has to read and reduce.

#include "blocks/index.cl"
#include "tree.cl"

#if KEY_BYTES == 8
#define WIDTH 2
#else
#define WIDTH 4
#endif
#define KEYS VECTOR(KEY, WIDTH)
#define TILE (WGS * LOADS)

#if BY_ATOMICS
#include "atomics.cl"
#endif

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void reduce(global const KEY *restrict values, Index n, global KEY *restrict results)
{
    local KEY lows[WGS], highs[WGS];
    KEY low = KEY_MAX, high = KEY_MIN;

    const Index tiles = n / (TILE * WIDTH);
    for (Index tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
        global const KEYS *mine = (global const KEYS *)values + tile * TILE + get_local_id(0);
        KEYS loaded[LOADS];
#pragma unroll
        for (int k = 0; k < LOADS; k++)
            loaded[k] = mine[k * WGS];
#pragma unroll
        for (int k = 0; k < LOADS; k++) {
            INCLUDE(KEY, low, high, loaded[k].s0);
            INCLUDE(KEY, low, high, loaded[k].s1);
#if WIDTH == 4
            INCLUDE(KEY, low, high, loaded[k].s2);
            INCLUDE(KEY, low, high, loaded[k].s3);
#endif
        }
    }
    for (Index i = tiles * TILE * WIDTH + get_global_id(0); i < n; i += get_global_size(0))
        INCLUDE(KEY, low, high, values[i]);
#if BY_ATOMICS
    reduce_group(low, high, lows, highs);
    if (get_local_id(0) == 0)
        merge(results, FLIP(lows[0]), FLIP(highs[0]));
#else
    store_partial(low, high, lows, highs, results);
#endif
}
