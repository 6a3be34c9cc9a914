// Every sample sits exactly on a cell, so gridding is a sum of the samples in each cell, followed by
// a convolution of those sums with the window. Each core owns whole planes, so nothing is atomic.
//
// A cell is (re, im, count, unused), and a vector is four cells of a row. There are margins of
// REACH empty rows and planes.

#include "blocks/index.cl"
#include "blocks/vector.cl"
#include "sample.cl"

#define MARGIN_VECTORS ((REACH + 3) / 4)

Offset row_vectors(int4 size) { return ((Offset)size.x + 3) / 4; }

Offset plane_vectors(int4 size) { return row_vectors(size) * ((Offset)size.y + 2 * REACH); }

// Returns where this work-item's part of n things starts, or with next = 1 where it ends.
Offset part_of(Offset n, int next) { return part_start(n, get_global_id(0) + next, get_global_size(0)); }

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void accumulate(global const float *restrict samples, uint n, constant float *geometry, int4 size,
                global float16 *restrict cells)
{
    const Offset planes = (Offset)size.z + 2 * REACH, first = part_of(planes, 0), end = part_of(planes, 1);
    for (Offset i = first * plane_vectors(size); i < end * plane_vectors(size); i++)
        cells[i] = 0;

    for (size_t i = 0; i < n; i++) {
        global const float *sample = samples + SAMPLE_FLOATS * i;
        const Offset z = coordinate(sample, geometry, 2) + (Offset)REACH;
        if (z < first || z >= end || is_skipped(sample))
            continue;
        const Offset y = coordinate(sample, geometry, 1) + (Offset)REACH;
        global float4 *row = (global float4 *)(cells + z * plane_vectors(size) + y * row_vectors(size));
        row[coordinate(sample, geometry, 0)] += (float4)(signal_of(sample), 1, 0);
    }
}

// Counts pass through the convolution with a weight of 1.
float16 lane_weights(float weight)
{
    const float4 cell = (float4)(weight, weight, 1, 0);
    return (float16)(cell, cell, cell, cell);
}

// Sums the rows around one row into REACH + 1 lines: line dx has the weights for an offset of ±dx.
void fold_rows(global const float16 *restrict row, int4 size, constant float *window,
               global float16 *restrict lines, Offset line_vectors)
{
    for (Offset i = 0; i < row_vectors(size); i++) {
        float16 sums[REACH + 1];
        OVER_WINDOW for (int dx = 0; dx <= REACH; dx++)
            sums[dx] = 0;
        OVER_WINDOW for (int k = 0; k < (REACH + 1) * (REACH + 1); k++) {
            const int dy = k % (REACH + 1), dz = k / (REACH + 1);
            const Offset across = dy * row_vectors(size), up = dz * plane_vectors(size);
            float16 ring = row[i + across + up];
            if (dy > 0)
                ring += row[i - across + up];
            if (dz > 0)
                ring += dy > 0 ? row[i + across - up] + row[i - across - up] : row[i - up];
            OVER_WINDOW for (int dx = 0; dx <= REACH; dx++)
                if (dx * dx + dy * dy + dz * dz < DISTANCES)
                    sums[dx] += lane_weights(window[dx * dx + dy * dy + dz * dz]) * ring;
        }
        OVER_WINDOW for (int dx = 0; dx <= REACH; dx++)
            lines[dx * line_vectors + i] = sums[dx];
    }
}

float16 four_cells_at(global const float16 *line, Offset x)
{
    return UNALIGNED(float16, (global const float4 *)line + x);
}

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void convolve(global const float16 *restrict cells, int4 size, constant float *window,
              global float16 *restrict lines, global float *restrict grid, global float *restrict density)
{
    const Offset line_vectors = row_vectors(size) + 2 * MARGIN_VECTORS, rows = (Offset)size.y * size.z;
    lines += get_global_id(0) * (REACH + 1) * line_vectors;
    for (Offset i = 0; i < (REACH + 1) * line_vectors; i++)
        lines[i] = 0;
    lines += MARGIN_VECTORS;

    for (Offset row = part_of(rows, 0); row < part_of(rows, 1); row++) {
        const Offset y = row % size.y + REACH, z = row / size.y + REACH;
        fold_rows(cells + z * plane_vectors(size) + y * row_vectors(size), size, window, lines, line_vectors);

        for (Offset x = 0; x < size.x; x += 4) {
            float16 sum = four_cells_at(lines, x);
            OVER_WINDOW for (int dx = 1; dx <= REACH; dx++)
                sum += four_cells_at(lines + dx * line_vectors, x - dx) + four_cells_at(lines + dx * line_vectors, x + dx);
            // Lanes 0 and 1 of each cell are its signal, and lane 2 is its count.
            const float8 signals = sum.s014589cd;
            const float4 counts = sum.s26ae < LARGEST_DENSITY ? sum.s26ae : (float4)LARGEST_DENSITY;
            const Offset cell = row * size.x + x;
            if (x + 4 <= size.x) {
                UNALIGNED(float8, grid + 2 * cell) = signals;
                UNALIGNED(float4, density + cell) = counts;
                continue;
            }
            float last_signals[8], last_counts[4];
            vstore8(signals, 0, last_signals);
            vstore4(counts, 0, last_counts);
            for (int k = 0; k < size.x - x; k++) {
                vstore2(vload2(k, last_signals), cell + k, grid);
                density[cell + k] = last_counts[k];
            }
        }
    }
}
