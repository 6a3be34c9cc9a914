// Each core counts its part of the image into a histogram of its own, without atomics. Counts that
// stop at 255 can be merged with saturating adds, so the partial histograms are bytes too.
// Each is padded to whole vectors of 16 bins. The host has checked that every value names a bin.

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void count(global const uint *restrict image, uint n, global uchar16 *restrict partials, uint vectors)
{
    const ulong part = get_global_id(0), parts = get_global_size(0);
    partials += part * vectors;
    for (uint i = 0; i < vectors; i++)
        partials[i] = 0;

    global uchar *mine = (global uchar *)partials;
    const ulong end = n * (part + 1) / parts;
#pragma unroll 4
    for (ulong i = n * part / parts; i < end; i++) {
        const uchar seen = mine[image[i]];
        mine[image[i]] = seen + (seen != UCHAR_MAX);
    }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void merge(global const uchar16 *restrict partials, uint parts, uint bins, global uchar *restrict histogram)
{
    const ulong id = get_global_id(0), vectors = ((ulong)bins + 15) / 16;
    const ulong end = vectors * (id + 1) / get_global_size(0);
    for (ulong i = vectors * id / get_global_size(0); i < end; i++) {
        uchar16 sum = partials[i];
        for (uint part = 1; part < parts; part++)
            sum += min(partials[part * vectors + i], ~sum); // ~sum is the room left below 255
        if (16 * i + 16 <= bins) {
            ((global uchar16 *)histogram)[i] = sum;
        } else {
            uchar last[16];
            vstore16(sum, 0, last);
            for (ulong bin = 16 * i; bin < bins; bin++)
                histogram[bin] = last[bin % 16];
        }
    }
}
