kernel void soften(read_only image2d_t picture, write_only image2d_t soft, sampler_t sampler) {
  int2 own = (int2)(get_global_id(0), get_global_id(1));
  if (own.x >= get_image_width(picture) || own.y >= get_image_height(picture)) return;
  float4 sum = 0;
  for (int d = -1; d <= 1; d++) sum += read_imagef(picture, sampler, own + (int2)(d, 0)) + read_imagef(picture, sampler, own + (int2)(0, d));
  write_imagef(soft, own, sum / 6);
}
