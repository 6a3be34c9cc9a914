// One pass: a work-group holds a tile in registers, learns the sum of all before it from the tiles'
// states, and writes the tile out. Tiles are large, so that few of them start during one trip to
// memory, and a look at one state for each lane nearly always finds a prefix.
//
// A tile cannot go on before the slowest load of any earlier tile has come. So each tile asks the
// cache for the one that lies AHEAD_KIB further on, which makes loads short and even.
//
// Each sub-group owns ROWS consecutive rows, and a row is one vector of four for each lane.

#include "blocks/index.cl"
#include "blocks/prefetch.cl"
#include "blocks/subgroup.cl"

#define AHEAD (AHEAD_KIB * 1024 / sizeof(uint))
#define ROW (4 * SUBGROUP_SIZE)
#define SUBGROUPS (WGS / SUBGROUP_SIZE)
#define TILE (SUBGROUPS * ROWS * ROW)

#include "states.cl"

#if WGS % SUBGROUP_SIZE
#error "WGS must be a multiple of SUBGROUP_SIZE"
#endif

// These two serve the last tile, where a vector may reach past the end.
uint4 load_clipped(global const uint *from, int count)
{
    return (uint4)(count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, count > 3 ? from[3] : 0);
}

void store_clipped(uint4 vector, global uint *to, int count)
{
    if (count > 0) to[0] = vector.x;
    if (count > 1) to[1] = vector.y;
    if (count > 2) to[2] = vector.z;
    if (count > 3) to[3] = vector.w;
}

// Returns the sum of the tiles before this one. The first sub-group fetches a window of states,
// nearest first, and every sub-group adds it up for itself.
uint look_back(volatile global State *states, Offset tile, global const uint *values, global uint *fell_back,
               local State *window, local uint *scratch)
{
    const uint lane = subgroup_lane();
    uint sum = 0;
    Lanes prefixes = 0;
    for (Offset nearest = tile - 1; !prefixes; nearest -= SUBGROUP_SIZE) {
        if (subgroup_index() == 0)
            window[lane] = await_state(states, nearest - lane, values, fell_back);
        barrier(CLK_LOCAL_MEM_FENCE);
        const State state = window[lane];
        barrier(CLK_LOCAL_MEM_FENCE);
        prefixes = subgroup_ballot(kind_of(state) == PREFIX, scratch);
        const bool covered = prefixes & lanes_before(lane);
        sum += subgroup_sum(covered ? 0 : sum_of(state), scratch);
    }
    return sum;
}

SUBGROUP_KERNEL __attribute__((reqd_work_group_size(WGS, 1, 1)))
void scan_tiles(global const uint *restrict values, Index n, volatile global State *states, global uint *restrict sums,
                global uint *fell_back)
{
    local uint subgroup_totals[SUBGROUPS], scratch[SUBGROUP_SCRATCH(WGS)];
    local State window[SUBGROUP_SIZE];
    const uint lane = subgroup_lane(), subgroup = subgroup_index();
    const Index tile = get_group_id(0);
    const int count = min(n - tile * TILE, (Index)TILE), mine = subgroup * ROWS * ROW + 4 * lane;
    global const uint *from = values + tile * TILE + mine;
    global uint *to = sums + tile * TILE + mine;

    uint4 rows[ROWS];
    if (count == TILE) {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            rows[r] = *(global const uint4 *)(from + r * ROW);
    } else {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            rows[r] = load_clipped(from + r * ROW, count - mine - r * ROW);
    }
    if (get_local_id(0) == 0 && (tile + 1) * TILE + AHEAD <= n)
        prefetch_block(values + tile * TILE + AHEAD, TILE);

    uint subgroup_total = 0;
    SUBGROUP_UNROLL
    for (int r = 0; r < ROWS; r++) {
        const uint4 v = rows[r];
        const uint own = v.x + v.y + v.z + v.w;
        const uint before = subgroup_total + subgroup_running_sum(own, scratch) - own;
        rows[r] = before + (uint4)(0, v.x, v.x + v.y, v.x + v.y + v.z);
        subgroup_total += subgroup_sum(own, scratch);
    }
    if (lane == 0)
        subgroup_totals[subgroup] = subgroup_total;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint part = 0, earlier_part = 0;
    for (uint first = 0, s = lane; first < SUBGROUPS; first += SUBGROUP_SIZE, s += SUBGROUP_SIZE) {
        const uint total = s < SUBGROUPS ? subgroup_totals[s] : 0;
        part += total;
        earlier_part += s < subgroup ? total : 0;
    }
    const uint tile_total = subgroup_sum(part, scratch);
    if (get_local_id(0) == 0)
        states[tile] = make_state(OWN_SUM, tile_total);
    const uint earlier_tiles = look_back(states, tile, values, fell_back, window, scratch);
    if (get_local_id(0) == 0)
        states[tile] = make_state(PREFIX, earlier_tiles + tile_total);
    const uint carry = earlier_tiles + subgroup_sum(earlier_part, scratch);

    if (count == TILE) {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            *(global uint4 *)(to + r * ROW) = rows[r] + carry;
    } else {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            store_clipped(rows[r] + carry, to + r * ROW, count - mine - r * ROW);
    }
}
