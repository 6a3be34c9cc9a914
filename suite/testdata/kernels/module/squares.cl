kernel void squares(int n, global const int *x, global int *y) {
  int i = get_global_id(0);
  if (i < n) y[i] = x[i] * x[i];
}
