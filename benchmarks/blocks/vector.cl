// Vector types and functions named by macros: VECTOR(float, 4) is float4, VECTOR(vload, 4) is vload4.

#ifndef BLOCKS_VECTOR_CL
#define BLOCKS_VECTOR_CL

#define VECTOR_PASTE(name, width) name##width
#define VECTOR(name, width) VECTOR_PASTE(name, width)

// The vector of a type that starts at a global address of any alignment, to read or to assign.
// It stays one access, whereas PoCL takes a vloadn apart and may not put it together again.
#define UNALIGNED(type, address) (((global struct __attribute__((packed, may_alias)) { type lanes; } *)(address))->lanes)

#endif
