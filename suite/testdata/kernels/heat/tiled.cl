// A work-group reads its tile and a rim of one cell into local memory.
#define SIDE (TILE + 2)

kernel void diffuse(global const float *from, global float *to, int n, float rate) {
  local float tile[SIDE * SIDE];
  int left = get_group_id(0) * TILE - 1, top = get_group_id(1) * TILE - 1;
  for (int i = get_local_id(1) * TILE + get_local_id(0); i < SIDE * SIDE; i += TILE * TILE)
    tile[i] = from[clamp(top + i / SIDE, 0, n - 1) * n + clamp(left + i % SIDE, 0, n - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);
  int x = get_global_id(0), y = get_global_id(1), at = (y - top) * SIDE + x - left;
  if (x < n && y < n) to[y * n + x] = tile[at] + rate * (tile[at - 1] + tile[at + 1] + tile[at - SIDE] + tile[at + SIDE] - 4 * tile[at]);
}
