#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

kernel void turn(read_only image3d_t bytes, write_only image3d_t floats) {
  int4 own = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  write_imagef(floats, own, (float4)(read_imagef(bytes, own.zyxw).y));
}
