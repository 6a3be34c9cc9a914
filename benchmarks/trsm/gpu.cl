// The driver picks the algorithm by the shape.

#if SOLVER == 3
#include "substitute.cl"
#elif SOLVER == 2
#include "steps.cl"
#else
#include "solve.cl"
#endif
