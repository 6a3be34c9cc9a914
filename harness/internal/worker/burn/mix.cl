// The burn's own load. Each step of a work-item tests one vector of memory, and does arithmetic on
// random numbers while that is under way, so that the memory and the arithmetic and matrix units all
// draw power at once.
//
// Every work-group does the same arithmetic, on other numbers in each execution. So the right answer
// is the one that most groups give, to the bit, and the host needs no reference.

#if FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// A CPU's work-item fills the vector registers itself.
#if WIDTH == 16
typedef uint16 words;
typedef uint16 bits;
typedef float16 floats;
#define WORD_NUMBERS (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define FLOAT_NUMBERS WORD_NUMBERS
#define AS_BITS as_uint16
#define AS_FLOATS as_float16
uint fold(uint16 v)
{
    const uint4 four = v.lo.lo + 3 * v.lo.hi + 5 * v.hi.lo + 7 * v.hi.hi;
    return four.x + 9 * four.y + 11 * four.z + 13 * four.w;
}
#else
typedef uint4 words;
typedef uint bits;
typedef float floats;
#define WORD_NUMBERS (uint4)(0, 1, 2, 3)
#define FLOAT_NUMBERS 0
#define AS_BITS as_uint
#define AS_FLOATS as_float
uint fold(uint v) { return v; }
#endif

#define ODD 0x9e3779b1u
#define SCRAMBLE(x) ((x) *= ODD, (x) ^= (x) >> 16, (x) *= 0x85ebca6bu, (x) ^= (x) >> 13)

// ---- The log. entry.go has the same layout.

enum { MEMORY, FP32_UNITS, FP64_UNITS, MATRIX_UNITS, NOT_RUN };
#define UNIT_BITS 12

typedef struct {
    uint judged, wrong_words, wrong_items, claimed;
    struct { uint kind, unit, place, got, want; } faults[FAULTS];
} Entry;

void note(global Entry *entry, uint kind, uint unit, uint place, uint got, uint want)
{
    const uint i = atomic_inc(&entry->claimed);
    if (i < FAULTS) {
        entry->faults[i].kind = kind;
        entry->faults[i].unit = unit;
        entry->faults[i].place = place;
        entry->faults[i].got = got;
        entry->faults[i].want = want;
    }
}

// The number of the compute unit, from 1, or 0 where a kernel cannot know it.
uint compute_unit(void)
{
#if MATRIX
    uint id;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
    return (id + 1) % (1 << UNIT_BITS);
#else
    return 0;
#endif
}

// ---- Memory

// One formula gives every pattern of march.go: p is (start, mask of noise, mask of address, word).
words pattern(uint4 p, uint vector)
{
    const words place = vector * WIDTH + WORD_NUMBERS, address = place + p.x;
    words noise = address;
    SCRAMBLE(noise);
    return (noise & p.y) ^ (address & p.z) ^ rotate((words)(p.w), place);
}

uint vector_of(uint step, uint descending)
{
    const uint row = get_group_id(0) * STEPS + step, last = get_num_groups(0) * STEPS - 1;
    return (descending ? last - row : row) * get_local_size(0) + get_local_id(0);
}

kernel void fill(global words *memory, uint4 next)
{
    for (uint step = 0; step < STEPS; step++)
        memory[vector_of(step, 0)] = pattern(next, vector_of(step, 0));
}

// Adds a vector's wrong words to a work-item's count, and notes its first.
uint count_wrong(global Entry *entry, uint count, uint vector, words got, words want)
{
    union { words whole; uint each[WIDTH]; } found, wanted;
    found.whole = got;
    wanted.whole = want;
    for (int k = 0; k < WIDTH; k++)
        if (found.each[k] != wanted.each[k] && count++ == 0)
            note(entry, MEMORY, 0, vector * WIDTH + k, found.each[k], wanted.each[k]);
    return count;
}

// ---- Arithmetic

#define CHAINS 8
#define FACTORS 4

// Gives random bits the exponent of ±[0.5, 1). A chain goes on from its own bits, so that an error
// in one of them lasts.
floats normalised(bits x) { return AS_FLOATS((x & 0x807fffffu) | 0x3f000000u); }

bits random_bits(uint *state)
{
    bits x = (*state)++ * 16 + FLOAT_NUMBERS;
    SCRAMBLE(x);
    return x;
}

#if MATRIX
// A warp multiplies 32 × 16 halves by 16 × 32, in 8 tiles of 4 sums for each lane.
#define SUMS 32

uint two_halves(uint x) { return (x & 0x83ff83ffu) | 0x3c003c00u; }

void multiply_tile(float *sums, const uint *a, const uint *b)
{
#if NVIDIA_SM >= 80
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#else
#pragma unroll
    for (int k = 0; k < 2; k++)
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                     : "r"(a[2 * k]), "r"(a[2 * k + 1]), "r"(b[k]));
#endif
}
#endif

// Expects the memory to hold the pattern `was`, and leaves `next` there. Each work-item's digests are
// those of its fp32, fp64 and matrix results, and a stamp of the execution and the compute unit.
kernel void burn_mix(global words *memory, global uint4 *digests, global Entry *entries, uint entry, uint execution,
                     uint descending, uint4 was, uint4 next)
{
    uint state = execution;
    SCRAMBLE(state);
    state += 32 * get_local_id(0);
    floats x[CHAINS], factors[FACTORS];
#pragma unroll
    for (int k = 0; k < CHAINS; k++)
        x[k] = normalised(random_bits(&state));
#pragma unroll
    for (int k = 0; k < FACTORS; k++)
        factors[k] = normalised(random_bits(&state));
#if FP64
    const double factor = 1 + fold(random_bits(&state)) / 4294967297.0;
    double y = factor;
#endif
#if MATRIX
    uint b[8];
#pragma unroll
    for (int k = 0; k < 8; k++)
        b[k] = two_halves(random_bits(&state));
#endif

    bits fp32_digest = 0;
    uint fp64_digest = 0, matrix_digest = 0, wrong = 0;
#pragma unroll 1
    for (uint step = 0; step < STEPS; step++) {
        const uint vector = vector_of(step, descending);
        const words got = memory[vector];
#if MATRIX
        uint a[CHAINS];
        float sums[SUMS];
#pragma unroll
        for (int k = 0; k < CHAINS; k++)
            a[k] = two_halves(as_uint(x[k]));
#pragma unroll
        for (int k = 0; k < SUMS; k++)
            sums[k] = 0;
        // A lane that noted a fault must have caught up.
        asm volatile("bar.warp.sync -1;" ::: "memory");
#endif
#pragma unroll
        for (int turn = 0; turn < INTENSITY; turn++) {
#pragma unroll
            for (int k = 0; k < FACTORS * CHAINS; k++) {
#if MATRIX
                if (k % 4 == 0)
                    multiply_tile(sums + k, a + k % 8, b + k / 8 * 2);
#endif
                x[k % CHAINS] = x[k % CHAINS] * factors[(k + k / CHAINS) % FACTORS] + x[(k + 1) % CHAINS];
            }
#if FP64
            y = y * factor + factor;
#endif
        }

        fp32_digest *= ODD;
#pragma unroll
        for (int k = 0; k < CHAINS; k++) {
            fp32_digest += AS_BITS(x[k]);
            x[k] = normalised(AS_BITS(x[k]));
        }
#if FP64
        fp64_digest = fp64_digest * ODD + as_uint2(y).x + as_uint2(y).y;
        y = as_double((as_ulong(y) & 0x000fffffffffffffUL) | 0x3ff0000000000000UL);
#endif
#if MATRIX
        matrix_digest *= ODD;
#pragma unroll
        for (int k = 0; k < SUMS; k++)
            matrix_digest += as_uint(sums[k]);
#endif

        const words want = pattern(was, vector);
        if (any(got != want))
            wrong = count_wrong(entries + entry, wrong, vector, got, want);
        memory[vector] = pattern(next, vector);
    }
    if (wrong)
        atomic_add(&entries[entry].wrong_words, wrong);
    digests[get_global_id(0)] = (uint4)(fold(fp32_digest), fp64_digest, matrix_digest, execution << UNIT_BITS | compute_unit());
}

// Holds each work-item's digests against the majority of its twins in the first three groups.
kernel void burn_vote(global const uint4 *digests, global Entry *entries, uint entry, uint execution)
{
    const uint item = get_global_id(0), twin = get_local_id(0), size = get_local_size(0);
    const uint4 a = digests[twin], b = digests[size + twin], c = digests[2 * size + twin];
    const uint4 got = digests[item], want = (a & b) | (a & c) | (b & c);
    const uint unit = got.w % (1 << UNIT_BITS), ran = got.w - unit == execution << UNIT_BITS;
    if (item == 0)
        entries[entry].judged = 1;
    if (ran && got.x == want.x && got.y == want.y && got.z == want.z)
        return;
    atomic_inc(&entries[entry].wrong_items);
    // The matrices come from the fp32 chains, so those are blamed first.
    if (!ran)
        note(entries + entry, NOT_RUN, 0, item, 0, 0);
    else if (got.x != want.x)
        note(entries + entry, FP32_UNITS, unit, item, got.x, want.x);
    else if (got.y != want.y)
        note(entries + entry, FP64_UNITS, unit, item, got.y, want.y);
    else
        note(entries + entry, MATRIX_UNITS, unit, item, got.z, want.z);
}
