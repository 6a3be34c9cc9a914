// One pass of Stockham's FFT, which joins transforms of length span into ones of twice that length.
kernel void butterflies(int span, global const float2 *from, global float2 *to) {
  const int i = get_global_id(0), k = i & (span - 1);
  const float turn = -(float)k / span, c = cospi(turn), s = sinpi(turn);
  const float2 even = from[i], odd = from[i + get_global_size(0)];
  const float2 turned = (float2)(odd.x * c - odd.y * s, odd.x * s + odd.y * c);
  to[2 * i - k] = even + turned;
  to[2 * i - k + span] = even - turned;
}
