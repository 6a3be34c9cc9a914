// Keeps a work-item's loads in flight together. To save registers, NVIDIA's compiler would wait for
// one load and use it before it starts the next.

#ifndef BLOCKS_IN_FLIGHT_CL
#define BLOCKS_IN_FLIGHT_CL

// Returns 0, which the compiler cannot tell. So what uses it comes after every load that has a word
// among `loaded`. `small` is any number below 2³¹ that is known only at run time.
uint zero_after(uint loaded, uint small) { return loaded & small >> 31; }

#endif
