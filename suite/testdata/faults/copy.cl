kernel void copy(global const uint *x, volatile global uint *y)
{
    const size_t i = get_global_id(0);
#if STUCK
    // This is the poison of a round's last execution, so --save has its files before the hang.
    while (i == 1 && y[i] == 0x7F7F7F7F)
        ;
#elif FLOOD
    for (int line = 0; line < 50; line++)
        printf("{\"Refusal\": \"a kernel's chatter, which looks like a reply: %d\"}\n", line);
#endif
    y[i] = x[i];
}
