// Sums over a work-group, in plain OpenCL C.
//
// The work-group has one dimension and any size. All its work-items make each call together.
// scratch holds a uint for each of them, and is free again on return. Each function is also a
// barrier for local memory.

#ifndef BLOCKS_GROUP_CL
#define BLOCKS_GROUP_CL

// One work-item adds up a run of this many values. That takes far fewer barriers than a tree, and
// an odd length keeps the runs in different banks of local memory.
#define GROUP_RUN 15u

// Returns the sum of the values of the work-items before this one, and puts the sum of all in total.
uint group_scan(uint value, uint *total, local uint *scratch)
{
    const uint id = get_local_id(0), size = get_local_size(0);
    scratch[id] = value;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint sum = 0;
    for (uint i = id * GROUP_RUN; i < min((id + 1) * GROUP_RUN, size); i++) {
        sum += scratch[i];
        scratch[i] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint before = scratch[id] - value, all = scratch[size - 1];
    for (uint next_run = GROUP_RUN; next_run < size; next_run += GROUP_RUN) {
        const uint run_sum = scratch[next_run - 1];
        before += next_run <= id ? run_sum : 0;
        all += run_sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    *total = all;
    return before;
}

// Returns the sum of all the values to every work-item.
uint group_sum(uint value, local uint *scratch)
{
    uint total;
    group_scan(value, &total, scratch);
    return total;
}

#endif
