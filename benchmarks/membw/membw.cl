// Each work-group takes `span` consecutive elements of a chunk of `count`. A span of the whole
// chunk gives one work-group; short spans give the whole device, moving through memory in order.

#include "blocks/stream.cl"
#include "pattern.cl"

#define KERNEL kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))

Index first_of_mine(Index span) { return get_group_id(0) * span + get_local_id(0); }

Index end_of_span(Index span, Index count) { return min(((Index)get_group_id(0) + 1) * span, count); }

KERNEL void chunk_copy(Index count, Index span, global const ELEMENT *restrict source, global ELEMENT *restrict target)
{
    if (span == WGS) {
        // For one element a work-item, setting up the loop would cost a GPU 1% of its rate.
        const Index i = get_group_id(0) * WGS + get_local_id(0);
        if (i < count)
            STREAM_STORE(source[i], target + i);
    } else {
        const Index end = end_of_span(span, count);
        for (Index i = first_of_mine(span); i < end; i += WGS)
            STREAM_STORE(source[i], target + i);
    }
    STREAM_FENCE();
}

KERNEL void chunk_write(Index count, Index span, uint key, global ELEMENT *restrict target)
{
    const Index end = end_of_span(span, count);
    for (Index i = first_of_mine(span); i < end; i += WGS)
        STREAM_STORE(pattern(key, i), target + i);
    STREAM_FENCE();
}

// A span's checksum is the TOTAL of its elements, modulo 2^32.
KERNEL void chunk_read(Index count, Index span, global const ELEMENT *restrict source, global uint *restrict checksums)
{
    local uint total;
    if (get_local_id(0) == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    sums mine = 0;
    const Index end = end_of_span(span, count);
    for (Index i = first_of_mine(span); i < end; i += WGS)
        mine += source[i];
    atomic_add(&total, TOTAL(mine));

    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        checksums[get_group_id(0)] = total;
}
