// The driver picks the algorithm by the shape.

#if THIN_LANES
#include "thin.cl"
#else
#include "sgemm.cl"
#endif

#if SPLITS > 1
#include "add_parts.cl"
#endif
