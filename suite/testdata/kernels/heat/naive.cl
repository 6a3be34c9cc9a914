// No heat leaves the plate: past an edge, a cell is its own neighbour.
kernel void diffuse(global const float *from, global float *to, int n, float rate) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= n || y >= n) return;
  float own = from[y * n + x];
  float around = from[y * n + max(x - 1, 0)] + from[y * n + min(x + 1, n - 1)] + from[max(y - 1, 0) * n + x] + from[min(y + 1, n - 1) * n + x];
  to[y * n + x] = own + rate * (around - 4 * own);
}
