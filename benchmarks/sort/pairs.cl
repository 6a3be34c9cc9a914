// Where a pass of a tuned variant finds its pairs, and where it leaves them. The first pass reads
// keys and values, and the last writes them. In between a key lies beside its value, so that a
// pair moves in one access.

#ifndef SORT_PAIRS_CL
#define SORT_PAIRS_CL

typedef struct {
    bool apart;
    global uint *keys, *values;
    global uint2 *joined;
} Pairs;

uint load_key(Pairs from, size_t i) { return from.apart ? from.keys[i] : from.joined[i].x; }

uint2 load_pair(Pairs from, size_t i) { return from.apart ? (uint2)(from.keys[i], from.values[i]) : from.joined[i]; }

void store_pair(uint2 pair, Pairs to, size_t i)
{
    if (to.apart) {
        to.keys[i] = pair.x;
        to.values[i] = pair.y;
    } else {
        to.joined[i] = pair;
    }
}

#endif
