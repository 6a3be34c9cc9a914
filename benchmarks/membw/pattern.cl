// A chunk's contents, which are a harness.Pattern. Word w is a hash of key + w,
// whatever the element's type, so no device can compress it.

#include "blocks/index.cl"

// The hash is one to one, so a word that lands at the wrong address shows. Each step is reversible:
// an odd multiplier carries low bits upwards, and a shift folds high bits down.
#define SCRAMBLE(words) ((words) *= 0x9e3779b1u, (words) ^= (words) >> 16, (words) *= 0x85ebca6bu, (words) ^= (words) >> 13)

// `sums` accumulates elements, and TOTAL adds up its lanes. Their weights differ, so that swapped
// lanes show, and are odd, so that no bit is lost.
#if ELEMENT_BYTES == 16
typedef uint4 sums;
#define LANE_NUMBERS (uint4)(0, 1, 2, 3)
#define TOTAL(s) ((s).x + 3 * (s).y + 5 * (s).z + 7 * (s).w)
#elif ELEMENT_BYTES == 8
typedef uint2 sums;
#define LANE_NUMBERS (uint2)(0, 1)
#define TOTAL(s) ((s).x + 3 * (s).y)
#else
typedef uint sums;
#define LANE_NUMBERS 0
#define TOTAL(s) (s)
#endif

// Returns element i of the chunk with this key.
ELEMENT pattern(uint key, Index i)
{
    const Index byte = i * ELEMENT_BYTES;
    sums words = key + (uint)(byte / sizeof(uint)) + LANE_NUMBERS;
    SCRAMBLE(words);
    return words >> (uint)(byte % sizeof(uint) * CHAR_BIT);
}
