// Two launches, with nothing to clear and no global atomics. Each bin has an owner: a work-group
// that counts its SHARE of the bins in local memory. `deal` groups each tile of the image by owner,
// and `count` has each owner collect its segment of every tile.
//
// Bins are owned in runs of RUN. One run for each owner makes a lap, and each lap starts at another
// owner, so that a crowded region spreads over all of them whatever its shape.
// The host repeats both kernels for each range of OWNERS * SHARE bins.

#if (OWNERS & (OWNERS - 1)) || RUN % 4 || SHARE % RUN || SHARE > 65536 || WGS % TEAM
#error "OWNERS must be a power of two, 4 must divide RUN, RUN must divide SHARE, TEAM must divide WGS, and SHARE is at most 65536"
#endif

#define ITEMS (4 * LOADS)
#define TILE (WGS * ITEMS)
#define NO_BIN UINT_MAX

// Steps of the golden ratio spread any few laps evenly around the owners.
uint first_owner(uint lap)
{
    return mul_hi(lap * 0x9e3779b9u, (uint)OWNERS);
}

uint owner_of(uint bin)
{
    return (bin / RUN + first_owner(bin / (RUN * OWNERS))) % OWNERS;
}

// An entry is a bin's place among its owner's counters.
uint entry_of(uint bin)
{
    return bin / (RUN * OWNERS) * RUN + bin % RUN;
}

uint4 load_four(global const uint *image, ulong at, uint n)
{
    if (at + 4 <= n)
        return *(global const uint4 *)(image + at);
    return (uint4)(at < n ? image[at] : NO_BIN, at + 1 < n ? image[at + 1] : NO_BIN,
                   at + 2 < n ? image[at + 2] : NO_BIN, NO_BIN);
}

// A segment is its start in the tile, in the high half of a word, and its length in the low half.
kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void deal(global const uint *restrict image, uint n, uint first_bin, uint bins,
          global uint4 *restrict entries, global uint *restrict segments)
{
    local uint places[OWNERS], dealt;
    local union { ushort entries[TILE]; uint4 words[TILE / 8]; } grouped;
    const uint id = get_local_id(0);
    const size_t tile = get_group_id(0);

    uint bin[ITEMS], rank[ITEMS];
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        const uint4 four = load_four(image, tile * TILE + 4 * (k * WGS + id), n) - first_bin;
        bin[4 * k] = four.x, bin[4 * k + 1] = four.y, bin[4 * k + 2] = four.z, bin[4 * k + 3] = four.w;
    }
    for (uint owner = id; owner < OWNERS; owner += WGS)
        places[owner] = 0;
    if (id == 0)
        dealt = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        if (bin[k] < bins)
            rank[k] = atomic_inc(&places[owner_of(bin[k])]);
    barrier(CLK_LOCAL_MEM_FENCE);

    // The segments may lie in any order, so no prefix sum is needed.
    for (uint owner = id; owner < OWNERS; owner += WGS) {
        const uint length = places[owner], start = atomic_add(&dealt, length);
        places[owner] = start;
        segments[owner * get_num_groups(0) + tile] = start << 16 | length;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        if (bin[k] < bins)
            grouped.entries[places[owner_of(bin[k])] + rank[k]] = entry_of(bin[k]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint word = id; word < TILE / 8; word += WGS)
        entries[tile * (TILE / 8) + word] = grouped.words[word];
}

// Counts the two entries of a word, which stand at `at` in a segment of some length.
void count_pair(local uint *counts, uint word, uint at, uint length)
{
    if (at < length)
        atomic_inc(&counts[word & 0xffff]);
    if (at + 1 < length)
        atomic_inc(&counts[word >> 16]);
}

// TEAM work-items share a segment, and read it in aligned vectors of 8 entries.
kernel __attribute__((reqd_work_group_size(WGS, 1, 1)))
void count(global const uint4 *restrict entries, global const uint *restrict segments, uint tiles,
           uint first_bin, uint bins, global uchar *restrict histogram)
{
    local union { uint each[SHARE]; uint4 words[SHARE / 4]; } counts;
    const uint id = get_local_id(0), owner = get_group_id(0);
    segments += (size_t)owner * tiles;

    uint next = id / TEAM < tiles ? segments[id / TEAM] : 0;
    for (uint word = id; word < SHARE / 4; word += WGS)
        counts.words[word] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint tile = id / TEAM; tile < tiles; tile += WGS / TEAM) {
        const uint start = next >> 16, length = next & 0xffff;
        if (tile + WGS / TEAM < tiles)
            next = segments[tile + WGS / TEAM];
        for (uint word = start / 8 + id % TEAM; 8 * word < start + length; word += TEAM) {
            const uint4 eight = entries[(size_t)tile * (TILE / 8) + word];
            // Entries before the segment's start wrap around to places past any length.
            const uint at = 8 * word - start;
            count_pair(counts.each, eight.x, at, length);
            count_pair(counts.each, eight.y, at + 2, length);
            count_pair(counts.each, eight.z, at + 4, length);
            count_pair(counts.each, eight.w, at + 6, length);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    histogram += first_bin;
    for (uint word = id; word < SHARE / 4; word += WGS) {
        const uint lap = 4 * word / RUN;
        const uint bin = (lap * OWNERS + (owner - first_owner(lap)) % OWNERS) * RUN + 4 * word % RUN;
        if (bin + 4 <= bins)
            *(global uchar4 *)(histogram + bin) = convert_uchar4_sat(counts.words[word]);
        else
            for (uint k = 0; bin + k < bins; k++)
                histogram[bin + k] = convert_uchar_sat(counts.each[4 * word + k]);
    }
}
