// NVIDIA's matrix units. One instruction adds a 16 × K by K × 8 product to a tile of sums, and each lane
// of the warp holds a part of all three. A warp keeps ROWS × COLUMNS tiles going, to hide the latency.

#if defined(LIMIT_matrix_fp16)
typedef float Sum;
#define PRODUCT "m16n8k16.row.col.f32.f16.f16.f32"
#define SUM "+f"
#else
typedef int Sum;
#define PRODUCT "m16n8k32.row.col.s32.s8.s8.s32"
#define SUM "+r"
#endif

void multiply_tile(Sum *sums, const uint *a, const uint *b)
{
    asm volatile("mma.sync.aligned." PRODUCT " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : SUM(sums[0]), SUM(sums[1]), SUM(sums[2]), SUM(sums[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

// The steps of a pass take two left operands in turn.
#define LEFT_WORDS (2 * ROWS * 4)
#define WORDS (LEFT_WORDS + COLUMNS * 2)

KERNEL void multiply_matrices(global const uint *operands, uint passes, global uint *checksums)
{
    uint words[WORDS];
#pragma unroll
    for (int k = 0; k < WORDS; k++)
        words[k] = operands[k * STARTS + get_global_id(0) % STARTS];

    Sum sums[ROWS * COLUMNS * 4] = {0};
    for (uint pass = 0; pass < passes; pass++) {
#pragma unroll
        for (int step = 0; step < STEPS; step++) {
#pragma unroll
            for (int tile = 0; tile < ROWS * COLUMNS; tile++)
                multiply_tile(sums + 4 * tile, words + 4 * (step % 2 * ROWS + tile % ROWS), words + LEFT_WORDS + 2 * (tile / ROWS));
        }
    }

    // The weights are odd, so that any one wrong sum shows.
    uint checksum = 0;
#pragma unroll
    for (int k = 0; k < ROWS * COLUMNS * 4; k++)
        checksum += (2 * k + 1) * (uint)(int)sums[k];
    checksums[get_global_id(0)] = checksum;
}
