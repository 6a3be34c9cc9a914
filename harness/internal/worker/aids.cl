// The kernels that run before a sample. Each has a store that depends on all its work and all but
// never happens, so that the compiler can drop nothing.

#define UNLIKELY 0x9e3779b9u

uint scramble(uint x)
{
    return (x ^ (x >> 15)) * 0x85ebca6bu + 1;
}

// Hardware may compress constant data, which would then push less out of the cache.
kernel void scatter_noise(global uint4 *memory)
{
    const uint a = scramble(scramble(get_global_id(0))), b = scramble(a), c = scramble(b);
    memory[get_global_id(0)] = (uint4)(a, b, c, scramble(c));
}

// Reading leaves the cache clean. Writing would leave the sample to pay for the write-back.
kernel void sweep(global uint4 *memory)
{
    const uint4 words = memory[get_global_id(0)];
    if ((words.x ^ words.y) == UNLIKELY && (words.z ^ words.w) == UNLIKELY)
        memory[get_global_id(0)] = 0;
}

kernel void spin(global uint *sink, uint turns)
{
    uint x = turns;
    for (uint turn = 0; turn < turns; turn++)
        x = scramble(x);
    if (x == UNLIKELY)
        *sink = x;
}
