// On a CPU, a work-group is one work-item with a core to itself. Each dimension of the launch cuts
// one of the problem into shares, and a share is worked through in blocks that suit the cache.

#ifndef BLOCKS_SHARE_CL
#define BLOCKS_SHARE_CL

#include "blocks/index.cl"

typedef struct {
    uint begin, end;
} Span;

// Returns this work-group's share of one dimension, which is cut between tiles.
Span share_of(uint dimension, uint extent, uint tile)
{
    const uint tiles = (extent + tile - 1) / tile, part = get_group_id(dimension), parts = get_num_groups(dimension);
    return (Span){part_start(tiles, part, parts) * tile, min((uint)part_start(tiles, part + 1, parts) * tile, extent)};
}

// Returns the part of a share that starts at `begin`.
Span block_of(Span share, uint begin, uint size) { return (Span){begin, min(begin + size, share.end)}; }

Index group_index(void) { return (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0); }

#endif
