// What all variants share. Each set is cut into tiles of TILE unit vectors, and a work-group counts
// the pairs of two tiles. Everything is in double precision: the first edge's cosine is 1 - 4.2e-8,
// which float cannot tell from 1.
//
// A tile holds its x, then its y, then its z. NaN pads a set's last tile, and falls in no bin.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#if TILE % WGS
#error "TILE must be a multiple of WGS"
#endif

#define BINS 20 // bin k, from 1, has the cosines below edge k - 1 and not below edge k
#define EDGES (BINS + 1)
enum { DD, DR, RR, KINDS };

// OpenCL 1.2 has no 64-bit atomics, so whoever wraps a count's low half carries into its high half.
void add_to_count(global ulong *count, uint amount)
{
    global uint *halves = (global uint *)count;
    if (amount > 0 && atomic_add(halves, amount) > UINT_MAX - amount)
        atomic_inc(halves + 1);
}

void report_bin(global ulong *counts, uint kind, uint bin, uint pairs) { add_to_count(counts + (bin - 1) * KINDS + kind, pairs); }

// The launch is a padded set wide, and as high as there are sets.
kernel void prepare(global const double2 *angles, uint n, global double *vectors, global ulong *counts)
{
    const uint i = get_global_id(0), set = get_global_id(1);
    double3 unit = NAN;
    if (i < n) {
        const double2 radians = angles[set * n + i] * (M_PI / 180);
        unit = (double3)(cos(radians.x) * cos(radians.y), sin(radians.x) * cos(radians.y), sin(radians.y));
    }
    global double *tile = vectors + 3 * (set * get_global_size(0) + i / TILE * TILE);
    tile[i % TILE] = unit.x;
    tile[TILE + i % TILE] = unit.y;
    tile[2 * TILE + i % TILE] = unit.z;

    if (set == 0)
        for (uint c = i; c < KINDS * BINS; c += get_global_size(0))
            counts[c] = 0;
}

double3 load_point(global const double *tile, uint i) { return (double3)(tile[i], tile[TILE + i], tile[2 * TILE + i]); }

typedef struct {
    global const double *rows, *columns;
    uint row_count, column_count;
    uint kind;
    // A tile that meets itself sees each pair twice, with the same cosine. It also pairs each point
    // with itself, which is in no bin.
    uint repeats;
} task;

// The launch's x and y pick the two tiles. Its z picks the sets: first the observed set with itself,
// and then each random set with the observed one and with itself.
task group_task(global const double *vectors, uint n)
{
    const uint tiles = get_num_groups(0), row = get_group_id(0), column = get_group_id(1), z = get_group_id(2);
    task t;
    t.kind = z == 0 ? DD : z % 2 ? DR : RR;
    const uint row_set = (z + 1) / 2, column_set = t.kind == DR ? 0 : row_set;
    t.rows = vectors + (ulong)(row_set * tiles + row) * 3 * TILE;
    t.columns = vectors + (ulong)(column_set * tiles + column) * 3 * TILE;
    t.row_count = min(n - row * TILE, (uint)TILE);
    t.column_count = t.kind != DR && column < row ? 0 : min(n - column * TILE, (uint)TILE);
    t.repeats = t.kind != DR && column == row ? 2 : 1;
    return t;
}
