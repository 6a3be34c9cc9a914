// One launch for each level, in which work-items stride through the frontier.

#include "search.cl"

kernel void expand(global const uint2 *nodes, global const uint *targets, global int *distances,
                   global const uint *frontier, global uint *next, global uint *counters, uint turn)
{
    const uint length = begin_level(counters, turn);
    for (uint i = get_global_id(0); i < length; i += get_global_size(0)) {
        // Others may be trying to claim this node, so even reading its distance is atomic.
        const int distance = atomic_add(&distances[frontier[i]], 0) + 1;
        const uint2 node = nodes[frontier[i]];
        for (uint edge = node.x; edge < node.x + node.y; edge++)
            if (claim(distances, targets[edge], distance))
                next[reserve(counters, turn, 1)] = targets[edge];
    }
}
