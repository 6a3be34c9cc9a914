// A work-group takes a row. Subtracting the row's maximum keeps exp from overflowing.
kernel void softmax(int columns, global const float *logits, global float *shares) {
  local float maxima[WGS], sums[WGS];
  const int lane = get_local_id(0);
  logits += get_group_id(0) * columns;
  shares += get_group_id(0) * columns;

  float most = -INFINITY, sum = 0, total = 0;
  for (int j = lane; j < columns; j += WGS) most = fmax(most, logits[j]);
  maxima[lane] = most;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < WGS; k++) most = fmax(most, maxima[k]);

  for (int j = lane; j < columns; j += WGS) sum += exp(logits[j] - most);
  sums[lane] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < WGS; k++) total += sums[k];
  for (int j = lane; j < columns; j += WGS) shares[j] = exp(logits[j] - most) / total;
}
