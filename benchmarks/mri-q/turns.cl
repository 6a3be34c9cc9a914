// The sine and cosine of an angle given in turns, by additions and products alone.
// The includer defines REAL as float or as a vector of floats.

// Minimax polynomials for r in [-1/2, 1/2]. With rounding, each errs by less than 2^-20.
REAL sine_of_turn(REAL r)
{
    const REAL s = r * r;
    return r * (6.28318282f + s * (-41.3414214f + s * (81.5961838f + s * (-76.5800998f +
           s * (41.2053922f + s * -12.2712585f)))));
}

REAL cosine_of_turn(REAL r)
{
    const REAL s = r * r;
    return 1.0f + s * (-19.7392045f + s * (64.9391189f + s * (-85.4501646f + s * (60.1678245f +
           s * (-25.9682877f + s * 6.52957652f)))));
}
