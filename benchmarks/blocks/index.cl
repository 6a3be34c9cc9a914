// Integers that can count the elements of any buffer: Index, and Offset with a sign. They have 64
// bits, except on an embedded device without such integers, whose addresses have 32 bits too.
// A driver passes an Index with Case.Index.

#ifndef BLOCKS_INDEX_CL
#define BLOCKS_INDEX_CL

#ifdef NO_INT64
typedef uint Index;
typedef int Offset;
typedef int4 Offset4;
#else
typedef ulong Index;
typedef long Offset;
typedef long4 Offset4;
#endif

// Returns where a part starts when n things are cut into equal parts: n * part / parts.
Index part_start(Index n, Index part, Index parts)
{
#ifdef NO_INT64
    // This cannot overflow for up to 65535 parts.
    return n / parts * part + n % parts * part / parts;
#else
    return n * part / parts;
#endif
}

#endif
