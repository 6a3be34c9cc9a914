// For frontiers whose edges make at most NARROW_BATCHES batches. One work-group takes level after
// level, with only a barrier between them. Along a path, one work-item goes on without even that.
//
// The frontiers hold nodes and not their numbers. A node is fetched while it is being claimed, so
// that a level waits for memory twice and not three times. The first NARROW nodes of a frontier lie
// in local memory, and the rest in `spill`.

#define MOST_HUBS (NARROW_BATCHES * BATCH / HEAVY + 1)
// A level reads one of these, fills the next, and clears the one after.
#define TURNS 4
// What a work-item has in flight from a hub or a long frontier. The longest then takes one turn.
#define LONG_BATCH (BATCH > 6 ? BATCH : 6)

typedef struct {
    // Each node has one batch, and those with many edges have some extra ones.
    uint length, extra_batches, hubs;
    int distance;
} __attribute__((aligned(16))) Level;

#define EMPTY_LEVEL ((Level){0, 0, 0, 0})

typedef struct {
    local Level *level;
    local uint2 *nodes, *hubs;
    global uint2 *spill;
} Frontier;

typedef struct {
    global const uint2 *nodes;
    global const uint *targets;
    global int *distances;
    global uint *queue;
    local uint *recent;
} Search;

// Where a batch of edges comes from.
enum Origin { FEW_NODES, MANY_NODES, HUB };

// Most edges lead to a node that was met a moment ago. A hash table of RECENT nodes, in which a
// newcomer evicts the old entry, spares those edges a trip to global memory. A hub's lead all over.
//
// Of many nodes, hundreds may lead to the same one, and exchanges would take turns. So those race for
// the entry. That can only miss a meeting, since whoever writes a node goes on to claim it.
INLINE bool met_recently(local uint *recent, uint node, enum Origin origin)
{
    const uint golden_ratio = 0x9e3779b9;
    volatile local uint *entry = &recent[mul_hi(node * golden_ratio, (uint)RECENT)];
    if (origin != MANY_NODES)
        return origin == FEW_NODES && atomic_xchg(entry, node) == node;
    const bool met = *entry == node;
    *entry = node;
    return met;
}

// Enters what few nodes need. Whatever finds no room belongs to a frontier that is too wide for this kernel.
INLINE void enter_rarities(Frontier frontier, uint place, uint2 node)
{
    if (place >= NARROW && place < NARROW_BATCHES)
        frontier.spill[place] = node;
    if (node.y > BATCH)
        atomic_add(&frontier.level->extra_batches, min((node.y - 1) / BATCH, (uint)NARROW_BATCHES));
    if (node.y > HEAVY) {
        const uint hub = atomic_inc(&frontier.level->hubs);
        if (hub < MOST_HUBS)
            frontier.hubs[hub] = node;
    }
}

// Given a bound that is an argument, AMD's compiler unrolls a loop only in part, and puts its arrays in scratch memory.
#ifdef __AMDGCN__
#define FOR_BATCH(k, count) _Pragma("unroll") for (int k = 0; k < LONG_BATCH; k++) if (k < count)
#else
#define FOR_BATCH(k, count) _Pragma("unroll") for (int k = 0; k < count; k++)
#endif

// Claims a batch of `count` nodes, and enters the new ones in the next frontier.
INLINE void visit(Search search, const uint *batch, int count, enum Origin origin, int distance, Frontier next)
{
    uint2 fetched[LONG_BATCH];
    int old[LONG_BATCH];
    FOR_BATCH(k, count) {
        old[k] = 0;
        if (batch[k] != NO_NODE && !met_recently(search.recent, batch[k], origin)) {
            old[k] = atomic_min(&search.distances[batch[k]], distance);
            fetched[k] = search.nodes[batch[k]];
        }
    }
    FOR_BATCH(k, count) {
        if (old[k] == UNREACHED) {
            const uint place = atomic_inc(&next.level->length);
            search.queue[place] = batch[k];
            if (place < NARROW)
                next.nodes[place] = fetched[k];
            if (place >= NARROW || fetched[k].y > BATCH)
                enter_rarities(next, place, fetched[k]);
        }
    }
}

INLINE void follow_node(Search search, uint2 node, uint first, int distance, Frontier next)
{
    uint batch[BATCH];
    load_batch(batch, BATCH, search.targets, node, first, 1);
    visit(search, batch, BATCH, FEW_NODES, distance, next);
}

// Goes on from a frontier of one node for as long as the next is one node too, and no hub. Returns
// the last such node, and moves `distance`, which is that of its neighbours.
INLINE uint2 walk_path(Search search, uint2 node, int *distance)
{
    while (node.y <= BATCH) {
        uint found = 0, target = 0;
        uint2 next = 0;
#pragma unroll 1
        for (uint edge = node.x; edge < node.x + node.y; edge++) {
            const uint neighbour = search.targets[edge];
            const uint2 fetched = search.nodes[neighbour];
            const bool fresh = search.distances[neighbour] == UNREACHED;
            found += fresh;
            target = fresh ? neighbour : target;
            next = fresh ? fetched : next;
        }
        if (found != 1 || next.y > HEAVY)
            break;
        search.distances[target] = (*distance)++;
        node = next;
    }
    return node;
}

// For more nodes than work-items. Each takes all of its nodes at once, and a batch is an edge of each.
INLINE void follow_many(Search search, uint length, int distance, Frontier now, Frontier next)
{
    for (uint first = get_local_id(0); first < length; first += LONG_BATCH * NARROW_WGS) {
        uint2 nodes[LONG_BATCH];
        uint most_edges = 0;
#pragma unroll
        for (int k = 0; k < LONG_BATCH; k++) {
            const uint i = first + k * NARROW_WGS;
            nodes[k] = i >= length ? (uint2)0 : i < NARROW ? now.nodes[i] : now.spill[i];
        }
#pragma unroll
        for (int k = 0; k < LONG_BATCH; k++) {
            nodes[k].y = nodes[k].y > HEAVY ? 0 : nodes[k].y;
            most_edges = max(most_edges, nodes[k].y);
        }
#pragma unroll 1
        for (uint edge = 0; edge < most_edges; edge++) {
            uint batch[LONG_BATCH];
#pragma unroll
            for (int k = 0; k < LONG_BATCH; k++)
                batch[k] = edge < nodes[k].y ? search.targets[nodes[k].x + edge] : NO_NODE;
            visit(search, batch, LONG_BATCH, MANY_NODES, distance, next);
        }
    }
}

// Follows a frontier of any kind. Work-item 0 gets the distance of the next.
INLINE int follow_level(Search search, Level level, int distance, Frontier now, Frontier next)
{
    const uint id = get_local_id(0);
    if (level.length > min(NARROW_WGS, NARROW)) {
        follow_many(search, level.length, distance, now, next);
    } else if (id < level.length) {
        uint2 node = now.nodes[id];
        if (level.length == 1)
            node = walk_path(search, node, &distance);
#pragma unroll 1
        for (uint first = 0; first < node.y && node.y <= HEAVY; first += BATCH)
            follow_node(search, node, first, distance, next);
    }
    for (uint i = 0; i < level.hubs; i++) {
        const uint2 hub = now.hubs[i];
        FOR_BATCHES_OF_HUB(first, LONG_BATCH, hub, id, NARROW_WGS, TEAM(NARROW_WGS)) {
            uint batch[LONG_BATCH];
            load_batch(batch, LONG_BATCH, search.targets, hub, first, TEAM(NARROW_WGS));
            visit(search, batch, LONG_BATCH, HUB, distance, next);
        }
    }
    return distance;
}

// Most levels of a road map lie in local memory, and have one batch for each node.
bool is_plain(Level level) { return level.length > 1 && level.length <= NARROW && level.extra_batches == 0; }

// Leaves the first frontier that is empty or too wide where it found the first one.
kernel __attribute__((reqd_work_group_size(NARROW_WGS, 1, 1)))
void search_narrow(global const uint2 *restrict nodes, global const uint *restrict targets, global int *restrict distances,
                   global uint *restrict queue, global uint *restrict counters, global uint2 *restrict spill)
{
    local uint2 frontiers[2 * NARROW], hubs[2 * MOST_HUBS];
    local Level levels[TURNS];
    local uint recent[RECENT];
#define FRONTIER(turn) \
    ((Frontier){levels + (turn) % TURNS, frontiers + (turn) % 2 * NARROW, hubs + (turn) % 2 * MOST_HUBS, spill + (turn) % 2 * NARROW_BATCHES})

    const Search search = {nodes, targets, distances, queue, recent};
    const uint id = get_local_id(0), length = counters[0];
    if (length == 0 || length > NARROW)
        return;

    for (uint i = id; i < RECENT; i += NARROW_WGS)
        recent[i] = NO_NODE;
    if (id == 0) {
        levels[0] = (Level){length, 0, 0, distances[queue[0]]};
        levels[1] = EMPTY_LEVEL;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = id; i < length; i += NARROW_WGS) {
        frontiers[i] = nodes[queue[i]];
        enter_rarities(FRONTIER(0), i, frontiers[i]);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    Level level = levels[0];
    for (uint turn = 0; level.length > 0 && level.length + level.extra_batches <= NARROW_BATCHES;) {
        int distance = level.distance + 1;
        if (!is_plain(level)) {
            distance = follow_level(search, level, distance, FRONTIER(turn), FRONTIER(turn + 1));
            if (id == 0) {
                levels[(turn + 1) % TURNS].distance = distance;
                levels[(turn + 2) % TURNS] = EMPTY_LEVEL;
            }
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            level = levels[++turn % TURNS];
            continue;
        }
        // Each instruction of a level shows in the time, so this loop does nothing that it can spare.
        do {
            if (id == 0)
                levels[(turn + 2) % TURNS] = EMPTY_LEVEL;
#pragma unroll 1
            for (uint i = id; i < level.length; i += NARROW_WGS)
                follow_node(search, FRONTIER(turn).nodes[i], 0, distance, FRONTIER(turn + 1));
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            level = levels[++turn % TURNS];
            level.distance = distance++;
        } while (is_plain(level));
    }
    if (id == 0)
        counters[0] = level.length;
}
