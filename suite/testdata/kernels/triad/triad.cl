kernel void triad(global T *a, global const T *b, global const T *c, T s) {
  int i = get_global_id(0);
  if (i < COUNT) a[i] = b[i] + s * c[i];
}
