// A road map has hundreds of levels with few nodes in each, and a launch for each would be most of
// the time. So narrow.cl takes level after level with a single work-group, and only a frontier with
// many edges gets wide.cl's launch of the whole device. No work-group ever waits for another.
//
// Both kernels wait on memory, so a work-item follows BATCH edges at once. A node with more than
// HEAVY edges is a hub. Its edges are cut into chunks, which are dealt out to teams of work-items.

#include "blocks/inline.cl"
#include "search.cl"

#if HEAVY < BATCH
#error "HEAVY must be at least BATCH"
#endif

#define NO_NODE UINT_MAX
#define TEAM(group_size) ((group_size) % 32 ? 1u : 32u)

// Loads the targets of `count` of a node's edges, a stride apart from the one numbered `first`, and
// NO_NODE past its last.
INLINE void load_batch(uint *batch, int count, global const uint *targets, uint2 node, uint first, uint stride)
{
#pragma unroll
    for (int k = 0; k < count; k++)
        batch[k] = first + k * stride < node.y ? targets[node.x + first + k * stride] : NO_NODE;
}

// Loops over the batches of a hub that fall to one of `items` work-items, which form teams of `size`.
// The first chunk's team depends on the hub alone, so that work-groups agree on it.
#define FOR_BATCHES_OF_HUB(first, count, hub, item, items, size)                                                           \
    for (uint first = ((item) + (hub).x / ((size) * (count)) * (size)) % (items) / (size) * (size) * (count) + (item) % (size); \
         first < (hub).y; first += (items) * (count))

#include "narrow.cl"
#include "wide.cl"
