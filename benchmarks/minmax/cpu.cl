// Each work-item reads long runs in vectors of one cache line. It follows STREAMS runs at once,
// because a core's prefetcher fetches more for several streams than for one. That prefetcher stops at
// the end of each page, so the kernel also asks for the line AHEAD lines further on.

#include "blocks/index.cl"
#include "tree.cl"

#if KEY_BYTES == 8
#define WIDTH 8
#else
#define WIDTH 16
#endif
#define KEYS VECTOR(KEY, WIDTH)

// Only a hint, which may lie past the buffer's end.
#if defined(__x86_64__) && defined(__clang__)
#define PREFETCH(address) __builtin_prefetch((const void *)(size_t)(address))
#else
#define PREFETCH(address)
#endif

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void reduce(global const KEY *restrict values, Index n, global KEY *restrict partials)
{
    local KEY lows[WGS], highs[WGS];
    // An odd length keeps the runs in different sets of the cache.
    const Index longest = n / (WIDTH * STREAMS * get_global_size(0)), run = longest ? (longest - 1) | 1 : 0;
    global const KEYS *mine = (global const KEYS *)values + get_global_id(0) * STREAMS * run;

    KEYS low_lanes = KEY_MAX, high_lanes = KEY_MIN;
    for (Index i = 0; i < run; i++) {
#pragma unroll
        for (int s = 0; s < STREAMS; s++) {
            PREFETCH(mine + s * run + i + AHEAD);
            INCLUDE(KEYS, low_lanes, high_lanes, mine[s * run + i]);
        }
    }

    KEY low = KEY_MAX, high = KEY_MIN;
    for (int lane = 0; lane < WIDTH; lane++) {
        low = min(low, ((private KEY *)&low_lanes)[lane]);
        high = max(high, ((private KEY *)&high_lanes)[lane]);
    }
    const Index done = run * WIDTH * STREAMS * get_global_size(0);
    for (Index i = done + get_global_id(0); i < n; i += get_global_size(0))
        INCLUDE(KEY, low, high, values[i]);
    store_partial(low, high, lows, highs, partials);
}
