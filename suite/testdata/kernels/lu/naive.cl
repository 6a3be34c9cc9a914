kernel void factorise(global float *a, int n) {
  for (int k = 0; k < n; k++)
    for (int row = k + 1; row < n; row++) {
      a[row * n + k] /= a[k * n + k];
      for (int column = k + 1; column < n; column++) a[row * n + column] -= a[row * n + k] * a[k * n + column];
    }
}
