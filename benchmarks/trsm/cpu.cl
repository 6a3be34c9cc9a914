// The driver picks the algorithm by the shape. Either solves L·X = αB for a lower triangular L in one
// launch, in which each core has right-hand sides of its own. Every other form of trsm comes as a view
// of this one, so L's rows or its columns are neighbours in memory, forwards or backwards.

#include "blocks/register_tile.cl"

REAL inverse_of(global const REAL *diagonal, uint unit) { return unit ? 1 : 1 / *diagonal; }

// Returns the even or the odd elements of two vectors. Oclgrind 21.10 crashes on (Lanes)(a.even, b.even).
__attribute__((always_inline)) Lanes every_other(Lanes a, Lanes b, int odd)
{
    union { Lanes vectors[2]; REAL elements[2 * LANES]; } both = {{a, b}};
    union { Lanes vector; REAL elements[LANES]; } picked;
#pragma unroll
    for (int i = 0; i < LANES; i++)
        picked.elements[i] = both.elements[2 * i + odd];
    return picked.vector;
}

// Lines are taken `size` at a time, counted from the last, so that only the first set is short.
// Returns the end of the set that starts at a line.
uint end_of(uint line, uint size, uint n) { return line + (n - line - 1) % size + 1; }

#if IN_BANDS
#include "cpu_bands.cl"
#else
#include "cpu_slivers.cl"
#endif
