// The reference. It uses no sampler, so a fault in a device's filtering or clamping cannot reach it.
kernel void blur(read_only image2d_t from, write_only image2d_t to)
{
    const int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            const int2 source = (int2)(clamp(x + dx, 0, get_image_width(from) - 1), clamp(y + dy, 0, get_image_height(from) - 1));
            sum += (float)((2 - dx * dx) * (2 - dy * dy)) * read_imagef(from, source);
        }
    write_imagef(to, (int2)(x, y), sum / 16);
}
