// Fills the ring by Hopper's tensor memory accelerator (TMA), which copies a box of a matrix with one instruction. It
// swizzles the lines, and gives zeros past the matrix's edges. Warp 0 copies A, and warp 1 copies Bᵀ.
//
// A tensor map describes the matrix. It holds an address, which an OpenCL host does not know, so each work-group
// writes its own maps: of A, of Bᵀ and, with TENSOR_STORES, of C.

#define MAP_WORDS 32
#define OPERANDS 2
#define MAPS (OPERANDS + TENSOR_STORES)

typedef struct {
    uint warp;
    global uint *map, *c_map;
    // Each stage has two counters, which PTX calls mbarriers: of the bytes that have come, and of the warps that have
    // finished reading.
    local ulong *filled, *emptied;
} Copier;

#define COPIER(name)                                                             \
    local uint drafts[MAPS * MAP_WORDS] __attribute__((aligned(4 * MAP_WORDS))); \
    local ulong counters[2 * STAGES];                                            \
    const Copier name = new_copier(a, bt, c, shape, maps, drafts, counters)

#define SET_FIELD(field, value) "tensormap.replace.tile." field ".shared::cta.b1024." value ";"

// Whoever uses a map that a kernel wrote must first take it over.
INLINE void acquire_map(global uint *map)
{
    asm volatile(SM_90A("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;") : : "l"(map) : "memory");
}

INLINE void write_map(global uint *map, local uint *draft, global const ushort *matrix, uint rows, uint columns,
                      uint pitch, uint lines)
{
    draft[lane()] = 0;
    subgroup_barrier();
    // Rank 1 means two dimensions, type 6 is half, and swizzle 3 is that of 128 bytes.
    if (lane() == 0)
        asm volatile(SM_90A(SET_FIELD("global_address", "b64 [%0], %1") SET_FIELD("rank", "b32 [%0], 1")
                            SET_FIELD("global_dim", "b32 [%0], 0, %2") SET_FIELD("global_dim", "b32 [%0], 1, %3")
                            SET_FIELD("global_stride", "b64 [%0], 0, %4")
                            SET_FIELD("box_dim", "b32 [%0], 0, 64") SET_FIELD("box_dim", "b32 [%0], 1, %5")
                            SET_FIELD("element_stride", "b32 [%0], 0, 1") SET_FIELD("element_stride", "b32 [%0], 1, 1")
                            SET_FIELD("elemtype", "b32 [%0], 6") SET_FIELD("swizzle_mode", "b32 [%0], 3"))
                     : : "r"(local_address(draft)), "l"(matrix), "r"(columns), "r"(rows), "l"(2 * (ulong)pitch),
                         "r"(lines) : "memory");
    subgroup_barrier();
    asm volatile(SM_90A("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned "
                        "[%0], [%1], 128;")
                 : : "l"(map), "r"(local_address(draft)) : "memory");
    acquire_map(map);
}

INLINE void start_count(local ulong *counter, uint arrivals)
{
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" : : "r"(local_address(counter)), "r"(arrivals) : "memory");
}

// If the count has not ended after 2³² cycles, the kernel stops with an error, and does not hang the device.
INLINE void await_count(local ulong *counter, uint lap)
{
    asm volatile("{ .reg .pred ended, patient; .reg .u64 now, limit;\n"
                 "mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1; @ended bra done;\n"
                 "mov.u64 limit, %%clock64; add.u64 limit, limit, 0x100000000;\n"
                 "again: mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1; @ended bra done;\n"
                 "mov.u64 now, %%clock64; setp.lt.u64 patient, now, limit; @patient bra again; trap;\n"
                 "done: }"
                 : : "r"(local_address(counter)), "r"(lap % 2) : "memory");
}

// True in one lane of the warp.
INLINE bool elected(void)
{
    uint chosen;
    asm volatile("{ .reg .pred one; elect.sync _|one, 0xffffffff; selp.u32 %0, 1, 0, one; }" : "=r"(chosen));
    return chosen;
}

// The launch and BAND are even, so all of a work-group's tiles have the same first row of A.
INLINE uint first_row(void) { return get_group_id(0) % ROW_STRIDE; }

INLINE Copier new_copier(global const ushort *a, global const ushort *bt, global const ushort *c, Shape shape,
                         global uint *maps, local uint *drafts, local ulong *counters)
{
    const uint group = get_group_id(1) * get_num_groups(0) + get_group_id(0), own = uniform_warp();
    maps += group * MAPS * MAP_WORDS;
    const Copier copier = {own, maps + own * MAP_WORDS, maps + OPERANDS * MAP_WORDS, counters, counters + STAGES};
    if (own < OPERANDS) {
        write_map(copier.map, drafts + own * MAP_WORDS, own ? bt : a + first_row() * shape.a_pitch,
                  own ? shape.n : rows_from(first_row(), shape), shape.k,
                  own ? shape.b_pitch : ROW_STRIDE * shape.a_pitch, own ? TILE_COLUMNS : A_LINES);
    } else if (own < MAPS) {
        write_map(copier.c_map, drafts + own * MAP_WORDS, c + first_row() * shape.n, rows_from(first_row(), shape),
                  shape.n, ROW_STRIDE * shape.n, FRAGMENT_ROWS);
    } else if (own == MAPS && elected()) {
        UNROLL for (int stage = 0; stage < STAGES; stage++) {
            start_count(copier.filled + stage, OPERANDS);
            start_count(copier.emptied + stage, WARPS);
        }
        show_to_async_units();
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (TENSOR_STORES)
        acquire_map(copier.c_map);
    return copier;
}

// Only the copying warps wait for the others, so that warpgroups may drift apart and keep the matrix units busy.
INLINE void free_stage(Copier copier, Place place)
{
    if (elected())
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];"
                     : : "r"(local_address(copier.emptied + place.stage)) : "memory");
}

INLINE void start_slab(Copier copier, local Piece *ring, Place place, Shape shape, Corner corner, uint first_step)
{
    const bool of_a = copier.warp == 0;
    if (copier.warp >= OPERANDS)
        return;
    // The stages that are filled before the loop have no reader to wait for, and so count one lap less.
    await_count(copier.emptied + place.stage, place.lap - (place.stage < SLABS_AHEAD));
    if (!elected())
        return;
    const uint filled = local_address(copier.filled + place.stage), bytes = 2 * DEPTH * (of_a ? A_LINES : TILE_COLUMNS);
    local Piece *to = ring + place.stage * SLAB_PIECES + (of_a ? 0 : A_LINES * LINE_PIECES);
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" : : "r"(filled), "r"(bytes) : "memory");
    const int step = first_step - first_row() * PIECE_HALVES, row = of_a ? corner.top / ROW_STRIDE : corner.left;
    UNROLL for (int panel = 0; panel < PANELS; panel++)
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
                     "[%0], [%1, {%2, %3}], [%4];"
                     : : "r"(local_address(to + panel * PANEL_PIECES)), "l"(copier.map),
                         "r"(step + panel * LINE_HALVES), "r"(row), "r"(filled) : "memory");
}

INLINE void close_slab(void) {}

INLINE void await_slab(Copier copier, Place place) { await_count(copier.filled + place.stage, place.lap); }

// Starts the copy of a warp's staged chunk to C. The TMA leaves out what lies past C's edges.
INLINE void start_store(Copier copier, local const Piece *staged, Corner corner)
{
    if (elected())
        asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                     "cp.async.bulk.commit_group;"
                     : : "l"(copier.c_map), "r"(corner.left), "r"(corner.top / ROW_STRIDE), "r"(local_address(staged))
                     : "memory");
}

// Returns once the TMA has read the chunk, which may then be overwritten.
INLINE void await_store(void) { asm volatile("cp.async.bulk.wait_group.read 0;" : : : "memory"); }
