// What all variants share: the state of the search, and the kernel that starts it.
//
// A level reads its frontier from one queue and writes the next frontier to another. Their lengths
// take turns in three counters: a level reads one, adds to the next, and clears the third for the
// level after it. So a level is a single launch, and one that finds its frontier empty does no harm.
// The host launches LEVELS of them before it reads the first counter back.
//
// A node is a pair: its first edge, and how many edges it has.

#define UNREACHED INT_MAX
#define COUNTERS 3

#if LEVELS % (2 * COUNTERS)
#error "LEVELS must be a multiple of 6, which brings the queues and the counters back to the first"
#endif

void start_frontier(global const uint *source, global uint *frontier, global uint *counters)
{
    frontier[0] = *source;
    for (int i = 0; i < COUNTERS; i++)
        counters[i] = i == 0;
}

kernel void start(global const uint *source, uint n, global int *distances, global uint *frontier, global uint *counters)
{
    const uint node = get_global_id(0);
    if (node < n)
        distances[node] = node == *source ? 0 : UNREACHED;
    if (node == 0)
        start_frontier(source, frontier, counters);
}

// Returns the length of this level's frontier.
uint begin_level(global uint *counters, uint turn)
{
    if (get_global_id(0) == 0)
        counters[(turn + 2) % COUNTERS] = 0;
    return counters[turn % COUNTERS];
}

// Returns the first of `count` places in the next frontier.
uint reserve(global uint *counters, uint turn, uint count)
{
    return atomic_add(&counters[(turn + 1) % COUNTERS], count);
}

// Of all who try for a node, exactly one succeeds.
bool claim(global int *distances, uint node, int distance)
{
    return atomic_min(&distances[node], distance) == UNREACHED;
}
