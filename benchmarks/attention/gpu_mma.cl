// gpu.cl's products on the matrix units. The work-group copies slabs of keys and values into a ring of STAGES places in
// local memory, well before their turn. Each team takes KEYS keys of a slab, in RUNS runs of 16, and each of its warps
// takes WARP_HEADS of the heads, which is 8 or 16. So a cache is read once for up to HEADS queries.
//
// Lane 4 · g + t works for the warp's heads g and g + 8. It has their weights for keys 2t, 2t + 1, 2t + 8 and 2t + 9 of
// each run, and their sums in columns 2t and 2t + 1 of each eight.

#include "blocks/async_copy.cl"
#include "blocks/inline.cl"
#include "blocks/loops.cl"
#include "blocks/mma.cl"

#define RUNS (KEYS / 16)
#define LANE_HEADS (WARP_HEADS / 8)
#define TEAM_WARPS (TEAM / 32)

// Local memory is counted in pieces of eight halves. A row there is padded with zeros to a multiple of 16 columns.
#define SIXTEENS ((HEAD_SIZE + 15) / 16)
#define ROW_PIECES (2 * SIXTEENS)
#define SLAB_KEYS (TEAMS * KEYS)
#define SLAB (2 * SLAB_KEYS * ROW_PIECES)
#define QUERY_ROWS (TEAM_WARPS * WARP_HEADS + 16 - WARP_HEADS)
#define STAGED (STAGES * SLAB + QUERY_ROWS * ROW_PIECES)

// The largest weight is 2 to this power, which keeps small ones within the range of halves.
#define WEIGHT_POWER 14

typedef struct {
    uint words[MMA_SCRATCH(WGS)];
} Scratch;

// Returns where a piece lies. Neighbours in a row are swapped about, so that no two of eight rows share banks.
INLINE uint swizzled(uint row, uint piece)
{
    const uint swapped = ROW_PIECES % 8 == 0 ? 8 : ROW_PIECES % 4 == 0 ? 4 : 2;
    return row * ROW_PIECES + piece / swapped * swapped + (piece % swapped ^ row % 8 / (8 / swapped));
}

// Starts the work-group's copy of `room` rows, which are zeros from `count` on.
INLINE void start_rows(local uint4 *to, global const ushort *rows, uint count, uint room)
{
    const uint id = get_local_id(0);
    UNROLL for (uint first = 0; first < room * ROW_PIECES; first += WGS) {
        const bool regular = WGS % ROW_PIECES == 0;
        const uint row = regular ? first / ROW_PIECES + id / ROW_PIECES : (first + id) / ROW_PIECES;
        const uint piece = (regular ? id : first + id) % ROW_PIECES;
        if (first + WGS > room * ROW_PIECES && row >= room)
            continue;
#if HEAD_SIZE % 8 == 0
        global const uint4 *from = (global const uint4 *)rows;
        from = EIGHTS == ROW_PIECES ? from + id + first : from + row * EIGHTS + piece;
        start_copy_or_zeros_at(to, sizeof(uint4) * swizzled(row, piece), from, row < count && piece < EIGHTS);
#else
        to[swizzled(row, piece)] = row < count ? load_eight(rows, row, piece) : 0;
#endif
    }
}

INLINE void start_slab(local uint4 *slab, Job job, uint first)
{
    if (first < job.keys) {
        start_rows(slab, job.k + (Index)first * HEAD_SIZE, job.keys - first, SLAB_KEYS);
        start_rows(slab + SLAB / 2, job.v + (Index)first * HEAD_SIZE, job.keys - first, SLAB_KEYS);
    }
    close_batch();
}

// Reads 16 columns of 16 rows as four blocks of 8 × 8: the upper two, and then the lower two. Of each block a lane gets
// the elements (g, 2t) and (g, 2t + 1), or if they are transposed, (2t, g) and (2t + 1, g).
INLINE uint4 read_blocks(local const uint4 *rows, uint sixteen, bool transposed)
{
    const uint lane = subgroup_lane();
    uint b[4];
#if defined(NVIDIA_SM) && NVIDIA_SM >= 80
    const uint address = (uint)(size_t)rows + sizeof(uint4) * swizzled(lane / 16 * 8 + lane % 8, 2 * sixteen + lane / 8 % 2);
    if (transposed)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3]) : "r"(address) : "memory");
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3]) : "r"(address) : "memory");
#else
    for (uint i = 0; i < 4; i++) {
        b[i] = 0;
        for (uint second = 0; second < 2; second++) {
            const uint g = lane / 4, pair = lane % 4 * 2 + second, column = transposed ? g : pair;
            local const uint4 *piece = rows + swizzled(i / 2 * 8 + (transposed ? pair : g), 2 * sixteen + i % 2);
            b[i] |= (uint)((local const ushort *)piece)[column] << 16 * second;
        }
    }
#endif
    return (uint4)(b[0], b[1], b[2], b[3]);
}

// Returns 16 columns of a warp's queries as the left factor of a product.
INLINE uint4 read_queries(local const uint4 *rows, uint sixteen)
{
    const uint4 blocks = read_blocks(rows, sixteen, false);
    return LANE_HEADS == 1 ? (uint4)(blocks.s0, 0, blocks.s1, 0) : blocks.s0213;
}

// A half has too few bits for a weight. Returns the nearest halves, and the nearest to what they leave.
INLINE uint2 split_in_halves(float2 weights)
{
#if defined(NVIDIA_SM) && NVIDIA_SM >= 80
    uint high, low;
    asm("{ .reg .f16 h0, h1; .reg .f32 f0, f1; cvt.rn.f16x2.f32 %0, %3, %2; mov.b32 {h0, h1}, %0;"
        "cvt.f32.f16 f0, h0; cvt.f32.f16 f1, h1; sub.f32 f0, %2, f0; sub.f32 f1, %3, f1; cvt.rn.f16x2.f32 %1, f1, f0; }"
        : "=&r"(high), "=r"(low) : "f"(weights.s0), "f"(weights.s1));
    return (uint2)(high, low);
#else
    const uint high = pack_halves(weights);
    return (uint2)(high, pack_halves(weights - unpack_halves(high)));
#endif
}

// Like exp2, but it may give 0 in place of a denormal, which saves three instructions of four.
INLINE float weight_of(float power)
{
#if defined(NVIDIA_SM) && NVIDIA_SM >= 80
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(power));
    return power;
#else
    return exp2(power);
#endif
}

// One head's running softmax. Each of four lanes has a part of the total.
typedef struct {
    float largest, total, shrink;
} Softmax;

// Turns a lane's products for one head into weights, and sets the factor by which the earlier sums shrink.
INLINE void soften(Softmax *head, float4 products[RUNS], float scale, local uint *scratch)
{
    float4 each = products[0];
    UNROLL for (uint run = 1; run < RUNS; run++)
        each = fmax(each, products[run]);
    float most = fmax(fmax(each.s0, each.s1), fmax(each.s2, each.s3));
    most = fmax(most, subgroup_swap(most, 1, scratch));
    most = fmax(most, subgroup_swap(most, 2, scratch));
    most = fmax(head->largest, scale * most - WEIGHT_POWER);
    head->shrink = weight_of(head->largest - most), head->largest = most;
    head->total *= head->shrink;
    UNROLL for (uint run = 0; run < RUNS; run++) {
        const float4 p = scale * products[run] - most;
        products[run] = (float4)(weight_of(p.s0), weight_of(p.s1), weight_of(p.s2), weight_of(p.s3));
        head->total += (products[run].s0 + products[run].s1) + (products[run].s2 + products[run].s3);
    }
}

INLINE void attend_in_teams(Job job, local float4 *of_teams, local Scratch *shared)
{
    local uint *scratch = shared->words;
    local uint4 *ring = (local uint4 *)of_teams, *query_rows = ring + STAGES * SLAB;
    const uint team = subgroup_index() / TEAM_WARPS, first_head = subgroup_index() % TEAM_WARPS * WARP_HEADS;
    const uint g = subgroup_lane() / 4, t = subgroup_lane() % 4;
    start_rows(query_rows, job.q, job.heads, QUERY_ROWS);
#pragma unroll 1
    for (uint stage = 0; stage < STAGES - 1; stage++)
        start_slab(ring + stage * SLAB, job, stage * SLAB_KEYS);
    AWAIT_BATCHES_BUT(STAGES - 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint4 queries[SIXTEENS];
    UNROLL for (uint i = 0; i < SIXTEENS; i++)
        queries[i] = read_queries(query_rows + first_head * ROW_PIECES, i);

    float2 sums[LANE_HEADS][ROW_PIECES] = {{0}};
    Softmax heads[2] = {{NO_LARGEST, 0, 0}, {NO_LARGEST, 0, 0}};
    const float no_product = NO_SCORE / job.scale;
    uint place = 0, spare = (STAGES - 1) * SLAB;
#pragma unroll 1
    for (uint done = 0; done < job.keys; done += SLAB_KEYS) {
        start_slab(ring + spare, job, done + (STAGES - 1) * SLAB_KEYS);
        local const uint4 *keys = ring + place + team * KEYS * ROW_PIECES, *values = keys + SLAB / 2;

        float4 products[2 * RUNS] = {0};
        MMA_UNROLL for (uint i = 0; i < SIXTEENS * RUNS; i++) {
            const uint run = i % RUNS;
            const uint4 blocks = read_blocks(keys + 16 * run * ROW_PIECES, i / RUNS, false);
            products[2 * run] = mma(queries[i / RUNS], blocks.lo, products[2 * run], scratch);
            products[2 * run + 1] = mma(queries[i / RUNS], blocks.hi, products[2 * run + 1], scratch);
        }
        if (done + SLAB_KEYS > job.keys)
            UNROLL for (uint i = 0; i < 2 * RUNS; i++) {
                const int4 real = done + KEYS * team + 8 * i + 2 * t + (uint4)(0, 1, 0, 1) < job.keys;
                products[i] = select((float4)no_product, products[i], real);
            }

        // A head's weights in a run are two words of the nearest halves, each followed by a word of what they leave.
        uint4 weights[2][RUNS];
        MMA_UNROLL for (uint h = 0; h < LANE_HEADS; h++) {
            float4 own[RUNS];
            UNROLL for (uint run = 0; run < RUNS; run++) {
                const float8 both = (float8)(products[2 * run], products[2 * run + 1]);
                own[run] = h == 0 ? both.s0145 : both.s2367;
            }
            soften(heads + h, own, job.scale, scratch);
            UNROLL for (uint run = 0; run < RUNS; run++)
                weights[h][run] = (uint4)(split_in_halves(own[run].lo), split_in_halves(own[run].hi));
        }

        MMA_UNROLL for (uint i = 0; i < SIXTEENS; i++) {
            float4 added[2] = {0};
            MMA_UNROLL for (uint run = 0; run < RUNS; run++) {
                const uint4 blocks = read_blocks(values + 16 * run * ROW_PIECES, i, true);
                MMA_UNROLL for (uint side = 0; side < 2; side++) {
                    const uint2 eight = side == 0 ? blocks.even : blocks.odd;
#if LANE_HEADS == 1
                    // The product's rows g + 8 are free for what the halves leave.
                    added[side] = mma(weights[0][run], eight, added[side], scratch);
#else
                    const uint8 both = (uint8)(weights[0][run], weights[1][run]);
                    added[side] = mma(both.s0426, eight, mma(both.s1537, eight, added[side], scratch), scratch);
#endif
                }
            }
            UNROLL for (uint side = 0; side < 2; side++) {
                if (LANE_HEADS == 1)
                    added[side].lo += added[side].hi;
                UNROLL for (uint h = 0; h < LANE_HEADS; h++)
                    sums[h][2 * i + side] = heads[h].shrink * sums[h][2 * i + side] + (h == 0 ? added[side].lo : added[side].hi);
            }
        }

        // After this barrier the next slab has arrived, and nobody reads this one any more.
        AWAIT_BATCHES_BUT(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        spare = place;
        place = place == (STAGES - 1) * SLAB ? 0 : place + SLAB;
    }

    MMA_UNROLL for (uint h = 0; h < LANE_HEADS; h++) {
        heads[h].total += subgroup_swap(heads[h].total, 1, scratch);
        heads[h].total += subgroup_swap(heads[h].total, 2, scratch);
    }
    UNROLL for (uint h = 0; h < LANE_HEADS; h++) {
        const uint head = first_head + 8 * h + g;
        if (head >= HEADS)
            continue;
        local float4 *part = of_teams + (team * HEADS + head) * PART;
        if (t == 0)
            part[FOURS] = (float4)(heads[h].largest, heads[h].total, 0, 0);
        UNROLL for (uint i = 0; i < EIGHTS; i++)
            ((local float2 *)part)[4 * i + t] = sums[h][i];
    }
}
