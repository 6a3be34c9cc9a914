// STREAM_STORE(value, address) writes data that will not be read soon. Where the compiler can, the
// store goes around the caches, which saves a CPU from first reading the line that it overwrites.
// Such stores are weakly ordered, so a work-item that made any calls STREAM_FENCE() before it ends.
// That is too dear for a work-item with few stores: PLAIN_STORES=1 turns both off.

#ifndef BLOCKS_STREAM_CL
#define BLOCKS_STREAM_CL

#if defined(__has_builtin) && defined(__x86_64__) && !PLAIN_STORES
#if __has_builtin(__builtin_nontemporal_store) && __has_builtin(__builtin_ia32_sfence)
#define STREAM_STORE(value, address) __builtin_nontemporal_store(value, address)
#define STREAM_FENCE() __builtin_ia32_sfence()
#endif
#endif

#ifndef STREAM_STORE
#define STREAM_STORE(value, address) (*(address) = (value))
#define STREAM_FENCE()
#endif

#endif
