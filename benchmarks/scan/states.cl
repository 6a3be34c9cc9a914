// How tiles hand their sums on within one launch: Merrill and Garland's decoupled look-back.
//
// A tile publishes its own sum as soon as it has it. It then adds up the states before it, back to
// the nearest that holds a prefix, and publishes its own prefix. Nobody waits for long: after
// PATIENCE looks at an empty state, the reader sums that tile itself. So the scan ends under any
// schedule, even if only one work-group ever runs at a time.
//
// The includer defines TILE, in elements. Volatile accesses are assumed to move 32 bits whole.

#include "blocks/index.cl"

// A state is two words, each with a kind above one half of the sum. It counts only if the kinds
// agree, so it needs neither a fence nor a 64-bit atomic operation.
#ifdef NO_INT64
typedef uint2 State;
#define AS_STATE as_uint2
#else
typedef ulong State;
#define AS_STATE as_ulong
#endif
enum Kind { EMPTY, OWN_SUM, PREFIX };

State make_state(enum Kind kind, uint sum) { return AS_STATE((ushort4)(sum, kind, sum >> 16, kind)); }
uint sum_of(State state) { return upsample(as_ushort4(state).s2, as_ushort4(state).s0); }

enum Kind kind_of(State state)
{
    const ushort4 parts = as_ushort4(state);
    return parts.s1 == parts.s3 ? (enum Kind)parts.s1 : EMPTY;
}

// Returns a state of the tile, which must be a whole one, that is not empty.
State await_state(volatile global State *states, Offset tile, global const uint *values)
{
    if (tile < 0)
        return make_state(PREFIX, 0);
    for (uint look = 0; look < PATIENCE; look++) {
        const State state = states[tile];
        if (kind_of(state) != EMPTY)
            return state;
    }
    uint sum = 0;
    for (uint i = 0; i < TILE; i++)
        sum += values[tile * TILE + i];
    // This may replace a prefix that has just come, which only makes others look further back.
    const State state = make_state(OWN_SUM, sum);
    states[tile] = state;
    return state;
}

kernel void clear_states(global State *states, uint count)
{
    if (get_global_id(0) < count)
        states[get_global_id(0)] = make_state(EMPTY, 0);
}
