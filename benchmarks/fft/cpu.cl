// A core copies a tile of lines into its cache, transforms them there, and copies them out. Each lane of a vector has a
// line of its own, so the butterflies need no shuffles. A tile is one or more bundles of LANES lines.

#include "blocks/prefetch.cl"
#include "blocks/share.cl"
#include "fft/lanes.cl"
#include "fft/pass.cl"

#define MOST_BUNDLES 4

typedef struct {
    global Complex *points;
    // The twiddle factors between passes. That of point index + r·step is by_index[index] times by_step[r].
    global Complex *by_index, *by_step;
    // Where the lines start in the input, the output, the tables of the chirp and the twiddle factors, and the filter.
    Spread in, out, column, filter;
    // The lanes that have a point in the row where Bluestein's padding starts.
    uint ragged;
} Bundle;

typedef struct {
    global const Pair *from;
    global Pair *to;
    global const Pair *tables;
    global Complex *tile;
} Memory;

#define EACH_BUNDLE for (const Bundle *b = bundles; b < bundles + p->tile_lines / LANES; b++)

INLINE uint place_of(constant Pass *p, uint position) { return position + position / p->stage[0].span * p->digit_pad; }
INLINE uint twiddled_radix(constant Pass *p) { return p->stage[p->in.twiddled || p->convolves ? 0 : p->stages - 1].radix; }

INLINE void prepare(constant Pass *p, const Memory *m, Bundle *b, global Complex *room, uint first_line)
{
    const uint radix = twiddled_radix(p), step = p->length / radix, columns = p->in.stride / p->inner;
    b->points = room;
    b->by_index = room + place_of(p, p->length);
    b->by_step = b->by_index + step;
    b->ragged = 0;
    EACH_LANE {
        const uint line = nearest_line(p, first_line + lane);
        b->in.at[lane] = start_of(&p->in, line);
        b->out.at[lane] = start_of(&p->out, line);
        b->column.at[lane] = line % p->in.stride / p->inner;
        b->filter.at[lane] = line / p->in.stride % p->filter_lines * p->length;
        b->ragged |= (uint)(line % p->in.stride < (p->in.chirped ? p->in.block : p->out.block) % p->in.stride) << lane;
    }
    find_whether_consecutive(&b->in);
    find_whether_consecutive(&b->out);
    find_whether_consecutive(&b->column);
    b->filter.consecutive = false;
    if (!p->in.twiddled && !p->out.twiddled) return;
    b->by_step[0] = from_pair((Pair)(1, 0));
    for (uint row = 0; row < step + radix - 1; row++)
        b->by_index[row + (row >= step)] = gather(m->tables + p->twiddles + row * columns, &b->column, ALL_LANES);
}

INLINE Complex with_factors(constant Pass *p, const Memory *m, constant Side *side, const Bundle *b, uint row, uint lanes,
                            Complex a)
{
    global const Pair *chirp = m->tables + p->chirp;
    if (side->chirped && p->convolves) a = times(a, from_pair(chirp[row]));
    else if (side->chirped) a = times(a, gather(chirp + row * (side->stride / p->inner), &b->column, lanes));
    const uint step = p->length / twiddled_radix(p);
    return side->twiddled ? times(a, times(b->by_index[row % step], b->by_step[row / step])) : a;
}

INLINE void put(constant Pass *p, const Memory *m, const Bundle *b, uint row, uint lanes, Complex a)
{
    b->points[place_of(p, row)] = with_factors(p, m, &p->in, b, row, lanes, swapped_if(INVERSE != p->backward, a));
}

INLINE Complex take(constant Pass *p, const Memory *m, const Bundle *b, uint row, uint lanes)
{
    const Complex a = b->points[place_of(p, p->convolves ? row : position_of(p, row))];
    return swapped_if(INVERSE, with_factors(p, m, &p->out, b, row, lanes, swapped_if(p->convolves || p->backward, a)));
}

// Contiguous lines are transposed a square at a time. The last square is moved back so that it fits.
INLINE bool in_squares(constant Side *side) { return side->stride == 1 && side->block >= VECTOR_POINTS; }
INLINE uint square_at(uint row, uint rows) { return row + VECTOR_POINTS <= rows ? row : rows - VECTOR_POINTS; }

// The hardware does not foresee rows that lie far apart.
INLINE void prefetch_row(global const Pair *row, const Spread *lines)
{
    PREFETCH(row + lines->at[0]);
    PREFETCH(row + lines->at[LANES - 1]);
}

// Nor does it foresee short lines that are taken in turn. So each square asks for its own size of a later tile, in order.
INLINE void prefetch_square(constant Pass *p, constant Side *side, global const Pair *points, const Spread *lines, uint row)
{
    const uint longest = 256, least_ahead = 512, tile = p->tile_lines * side->block;
    if (side->block > longest) return;
    points += lines->at[0] + (tile > least_ahead ? tile : least_ahead) + row * LANES;
    UNROLL EACH_LANE PREFETCH(points + lane * VECTOR_POINTS);
}

INLINE void copy_in(constant Pass *p, const Memory *m, const Bundle *bundles)
{
    const uint stride = p->in.stride, rows = p->in.block / stride;
    if (in_squares(&p->in)) {
        EACH_BUNDLE for (uint next = 0; next < rows; next += VECTOR_POINTS) {
            const uint row = square_at(next, rows);
            prefetch_square(p, &p->in, m->from, &b->in, row);
            Lanes square[LANES];
            UNROLL EACH_LANE square[lane] = UNALIGNED(Lanes, m->from + b->in.at[lane] + row);
            transpose(square);
            UNROLL for (uint i = 0; i < VECTOR_POINTS; i++)
                put(p, m, b, row + i, ALL_LANES, (Complex){square[2 * i], square[2 * i + 1]});
        }
    } else {
        for (uint row = 0; row < rows; row++) EACH_BUNDLE {
            prefetch_row(m->from + (row + p->ahead) * stride, &b->in);
            put(p, m, b, row, ALL_LANES, gather(m->from + row * stride, &b->in, ALL_LANES));
        }
    }
    EACH_BUNDLE {
        for (uint row = rows; row < p->length; row++) b->points[place_of(p, row)] = from_pair(0);
        if (p->in.block % stride != 0) put(p, m, b, rows, b->ragged, gather(m->from + rows * stride, &b->in, b->ragged));
    }
}

INLINE void copy_out(constant Pass *p, const Memory *m, const Bundle *bundles)
{
    const uint stride = p->out.stride, rows = p->out.block / stride;
    if (in_squares(&p->out)) {
        EACH_BUNDLE for (uint next = 0; next < rows; next += VECTOR_POINTS) {
            const uint row = square_at(next, rows);
            if (!p->streams) prefetch_square(p, &p->out, m->to, &b->out, row);
            Lanes square[LANES];
            UNROLL for (uint i = 0; i < VECTOR_POINTS; i++) {
                const Complex a = take(p, m, b, row + i, ALL_LANES);
                square[2 * i] = a.re, square[2 * i + 1] = a.im;
            }
            transpose(square);
            UNROLL EACH_LANE store_vector(square[lane], m->to + b->out.at[lane] + row, p->streams);
        }
    } else {
        for (uint row = 0; row < rows; row++) EACH_BUNDLE {
            if (!p->streams) prefetch_row(m->to + (row + p->ahead) * stride, &b->out);
            scatter(take(p, m, b, row, ALL_LANES), m->to + row * stride, &b->out, ALL_LANES, p->streams);
        }
    }
    if (p->out.block % stride != 0) {
        EACH_BUNDLE scatter(take(p, m, b, rows, b->ragged), m->to + rows * stride, &b->out, b->ragged, false);
    }
}

INLINE void twiddle(Complex *v, uint radix, global const Pair *powers)
{
    UNROLL for (uint r = 1; r < radix; r++) v[r] = times(v[r], from_pair(powers[r - 1]));
}

// Runs the first stage, or a later one on the part that starts at a position.
INLINE void run_stage(constant Pass *p, const Memory *m, const Bundle *b, uint s, bool returning, uint part)
{
    constant Stage *stage = p->stage + s;
    const uint radix = stage->radix, span = stage->span, step = span + (s == 0 ? p->digit_pad : 0);
    global Complex *start = b->points + place_of(p, part);
    for (uint block = 0; block < (s == 0 ? p->length : p->stage[0].span); block += radix * span) {
        for (uint offset = 0; offset < span; offset++) {
            global Complex *points = start + block + offset;
            global const Pair *powers = m->tables + stage->twiddles + offset / stage->inner * (radix - 1);
            Complex v[MOST_POINTS];
            UNROLL for (uint r = 0; r < radix; r++) v[r] = points[r * step];
            if (returning) twiddle(v, radix, powers);
            butterfly(v, radix);
            if (!returning && span > stage->inner) twiddle(v, radix, powers);
            if (p->convolves && s == p->stages - 1) {
                global const Pair *filter = m->tables + p->filter + frequency_at(p, part + block);
                UNROLL for (uint r = 0; r < radix; r++, filter += stage->weight) {
                    const Complex factor = p->filter_lines > 1 ? gather(filter, &b->filter, ALL_LANES) : from_pair(*filter);
                    v[r] = swapped_if(true, times(v[r], factor));
                }
                butterfly(v, radix);
            }
            UNROLL for (uint r = 0; r < radix; r++) points[r * step] = v[r];
        }
    }
}

#define THERE(p, s) if (s < STAGES) run_stage(&p, &m, b, s, false, part);
#define BACK(p, s) if (CONVOLVES && s + 1 < STAGES) run_stage(&p, &m, b, s, true, part);

// The first stage leaves independent parts. Each takes all further stages while it is in the first-level cache.
#define TRANSFORM(p)                                                \
    run_stage(&p, &m, b, 0, false, 0);                              \
    for (uint part = 0; part < p.length; part += p.stage[0].span) { \
        LATER_STAGES(THERE, p)                                      \
        LATER_STAGES_BACK(BACK, p)                                  \
    }                                                               \
    if (CONVOLVES && STAGES > 1) run_stage(&p, &m, b, 0, true, 0);

#define KERNEL(number, stages, convolves, group_size, tile_points)                                          \
    constant Pass P##number = PASS_##number;                                                                \
    kernel void pass_##number(global const Pair *from, global Pair *to, global const Pair *restrict tables, \
                              global REAL *scratch, Index each)                                             \
    {                                                                                                       \
        enum { STAGES = stages, CONVOLVES = convolves };                                                    \
        constant Pass *p = &P##number;                                                                      \
        const Memory m = {from, to, tables, (global Complex *)(scratch + group_index() * each)};            \
        const Span share = share_of(0, p->lines, p->tile_lines);                                            \
        for (uint line = share.begin; line < share.end; line += p->tile_lines) {                            \
            Bundle bundles[MOST_BUNDLES];                                                                   \
            for (uint i = 0; i < p->tile_lines / LANES; i++)                                                \
                prepare(p, &m, bundles + i, m.tile + i * p->line_pitch, line + i * LANES);                  \
            copy_in(p, &m, bundles);                                                                        \
            EACH_BUNDLE { TRANSFORM(P##number) }                                                            \
            copy_out(p, &m, bundles);                                                                       \
        }                                                                                                   \
        STREAM_FENCE();                                                                                     \
    }

KERNELS
