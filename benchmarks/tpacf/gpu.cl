// The bins are logarithmic, and so is a floating-point exponent. A pair's gap is 3/4 (1 - cosine):
// at that scale no octave holds more than one edge. So the gap's exponent picks the one edge to
// compare it with, and the pair is counted as above or below that octave's edge, with no search.
//
// Counters are in local memory, with a copy in each bank, so that neighbours never collide.

#include "tiles.cl"

#define SCALE 0.75
#define FIRST_OCTAVE (-25) // that of the first edge's gap
#define OCTAVES 26         // up to the largest gap, 1.5; one more counts what lies outside them
#define SLOTS (2 * (OCTAVES + 1))
#define BANKS 32
#define ROWS (TILE / WGS)

// Smaller gaps wrap around, so they land outside, as negative ones and NaN do. The low 20 bits of
// a double's high word belong to its fraction.
uint octave_of(double gap)
{
    const uint exponent_bias = 1023, sign_and_exponent = (uint)(as_ulong(gap) >> 32) >> 20;
    return min(sign_and_exponent - (exponent_bias + FIRST_OCTAVE), (uint)OCTAVES);
}

double gap_of(double cosine) { return SCALE * (1 - cosine); }

kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void count_pairs(global const double *restrict vectors, uint n, constant double *edges, global ulong *counts)
{
    local double edge_in_octave[OCTAVES + 1];
    local double4 columns[WGS];
    local uint counters[SLOTS * BANKS];
    const uint id = get_local_id(0);
    const task t = group_task(vectors, n);

    for (uint i = id; i < SLOTS * BANKS; i += WGS)
        counters[i] = 0;
    for (uint octave = id; octave <= OCTAVES; octave += WGS)
        edge_in_octave[octave] = INFINITY;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = id; k < EDGES; k += WGS)
        edge_in_octave[octave_of(gap_of(edges[k]))] = gap_of(edges[k]);

    double3 rows[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        rows[r] = load_point(t.rows, r * WGS + id);

    for (uint first = 0; first < t.column_count; first += WGS) {
        columns[id].xyz = load_point(t.columns, first + id);
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint count = min(t.column_count - first, (uint)WGS);
        for (uint c = 0; c < count; c++) {
            const double3 q = columns[c].xyz;
            uint slots[ROWS];
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                const double gap = fma(rows[r].x * q.x + rows[r].y * q.y + rows[r].z * q.z, -SCALE, SCALE);
                const uint octave = octave_of(gap);
                slots[r] = 2 * octave + (gap > edge_in_octave[octave]);
            }
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                atomic_inc(counters + slots[r] * BANKS + id % BANKS);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    // A bin runs from the slot above one edge to the slot below the next.
    for (uint bin = 1 + id; bin <= BINS; bin += WGS) {
        uint pairs = 0;
        for (uint slot = 2 * octave_of(gap_of(edges[bin - 1])) + 1; slot <= 2 * octave_of(gap_of(edges[bin])); slot++)
            for (uint bank = 0; bank < BANKS; bank++)
                pairs += counters[slot * BANKS + (bank + id) % BANKS];
        report_bin(counts, t.kind, bin, pairs / t.repeats);
    }
}
