// The driver picks the algorithm by the shape. Either has a work-group for each core, and the launch's
// dimensions cut C's rows, C's columns and the depth into shares.
//
// A tile that would overhang is moved back, so that every load and store is of whole vectors. The
// driver leaves each share at least a tile, which keeps that overlap inside one work-group.

#include "blocks/register_tile.cl"

// Returns the part of a share that starts at `begin`.
Span block_of(Span share, uint begin, uint size) { return (Span){begin, min(begin + size, share.end)}; }

Index group_index(void) { return (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0); }

#if ALGORITHM == 2
#include "cpu_packed.cl"
#else
#include "cpu_in_place.cl"
#endif

#if SPLITS > 1
#include "add_parts.cl"
#endif
