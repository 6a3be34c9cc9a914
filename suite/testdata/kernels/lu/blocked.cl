// Each pass factorises the B × B block at (first, first), and updates what lies past it.
#define A(row, column) a[(row) * n + (column)]

void eliminate(global float *a, int n, int row, int k, int end) {
  A(row, k) /= A(k, k);
  for (int column = k + 1; column < end; column++) A(row, column) -= A(row, k) * A(k, column);
}

kernel void diagonal(global float *a, int n, int first) {
  for (int k = first; k < first + B; k++)
    for (int row = k + 1; row < first + B; row++) eliminate(a, n, row, k, first + B);
}

// A work-item takes one row below the block and one column beside it.
kernel void perimeter(global float *a, int n, int first) {
  int own = get_global_id(0);
  for (int k = first; k < first + B; k++) {
    eliminate(a, n, own, k, first + B);
    for (int row = k + 1; row < first + B; row++) A(row, own) -= A(row, k) * A(k, own);
  }
}

kernel void interior(global float *a, int n, int first) {
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = first; k < first + B; k++) sum += A(row, k) * A(k, column);
  A(row, column) -= sum;
}
