// Each work-group takes `span` consecutive elements of a chunk of `count`. A span of the whole
// chunk gives one work-group; short spans give the whole device, moving through memory in order.

#include "blocks/stream.cl"
#include "pattern.cl"

#define KERNEL kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))

ulong first_of_mine(ulong span) { return get_group_id(0) * span + get_local_id(0); }

ulong end_of_span(ulong span, ulong count) { return min((get_group_id(0) + 1) * span, count); }

KERNEL void chunk_copy(ulong count, ulong span, global const ELEMENT *restrict source, global ELEMENT *restrict target)
{
    if (span == WGS) {
        // For one element a work-item, setting up the loop would cost a GPU 1% of its rate.
        const ulong i = get_group_id(0) * WGS + get_local_id(0);
        if (i < count)
            STREAM_STORE(source[i], target + i);
    } else {
        const ulong end = end_of_span(span, count);
        for (ulong i = first_of_mine(span); i < end; i += WGS)
            STREAM_STORE(source[i], target + i);
    }
    STREAM_FENCE();
}

KERNEL void chunk_write(ulong count, ulong span, uint key, global ELEMENT *restrict target)
{
    const ulong end = end_of_span(span, count);
    for (ulong i = first_of_mine(span); i < end; i += WGS)
        STREAM_STORE(pattern(key, i), target + i);
    STREAM_FENCE();
}

// A span's checksum is the TOTAL of its elements, modulo 2^32.
KERNEL void chunk_read(ulong count, ulong span, global const ELEMENT *restrict source, global uint *restrict checksums)
{
    local uint total;
    if (get_local_id(0) == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    sums mine = 0;
    const ulong end = end_of_span(span, count);
    for (ulong i = first_of_mine(span); i < end; i += WGS)
        mine += source[i];
    atomic_add(&total, TOTAL(mine));

    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        checksums[get_group_id(0)] = total;
}
