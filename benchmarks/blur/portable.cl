// A linear sample at a pixel's corner is the mean of the four pixels that meet there. The mean of a
// pixel's four corners has the weights 1 2 1, 2 4 2, 1 2 1, so four reads do the work of nine.
kernel void blur(read_only image2d_t from, write_only image2d_t to, sampler_t linear)
{
    const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    if (pixel.x >= get_image_width(to) || pixel.y >= get_image_height(to))
        return;
    const float2 corner = convert_float2(pixel);
    const float4 upper = read_imagef(from, linear, corner) + read_imagef(from, linear, corner + (float2)(1, 0));
    const float4 lower = read_imagef(from, linear, corner + (float2)(0, 1)) + read_imagef(from, linear, corner + (float2)(1, 1));
    write_imagef(to, pixel, 0.25f * (upper + lower));
}
