kernel void clean(global float *x, int n) { x[get_global_id(0)] = n; }

#define EACH(i) _Pragma("unroll") for (int i = 0; i < VALUES; i++)

// More values are live across the loop than a work-item has registers.
kernel void spills(volatile global float16 *x, int n)
{
    float16 held[VALUES];
    EACH(i) held[i] = x[get_global_id(0) + i];
    for (int pass = 0; pass < n; pass++)
        x[0].s0 = pass;
    EACH(i) x[get_global_id(0) + i] = held[i];
}

kernel void indexes(global float *x, int n)
{
    float table[1024];
#pragma unroll 1
    for (int i = 0; i < n; i++)
        table[i] = x[i];
    x[get_global_id(0)] = table[(int)x[get_global_id(0)]];
}

#if MISTAKE == 1
kernel void mistyped(global float *x, int n) { x[0] = undeclared; }
#elif MISTAKE == 2
float elsewhere(int n);
kernel void unlinked(global float *x, int n) { x[0] = elsewhere(n); }
#elif MISTAKE == 3
kernel void greedy(global float *x, int n)
{
    local float table[20000];
    table[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = table[n];
}
#endif
