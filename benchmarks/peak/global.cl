// A copy, in which each work-group takes one tile of WGS * WPT vectors. The buffers do not overlap.

#include "blocks/index.cl"
#include "blocks/stream.cl"

KERNEL void copy(Index count, global const numbers *restrict source, global numbers *restrict target)
{
    const Index first = (Index)get_group_id(0) * (WGS * WPT) + get_local_id(0);
    for (int k = 0; k < WPT && first + k * WGS < count; k++)
        STREAM_STORE(source[first + k * WGS], target + first + k * WGS);
    STREAM_FENCE();
}
