kernel void caxpy(int n, float2 a, global const float2 *x, global float2 *y) {
  int i = get_global_id(0);
  if (i < n) y[i] += (float2)(a.x * x[i].x - a.y * x[i].y, a.x * x[i].y + a.y * x[i].x);
}
