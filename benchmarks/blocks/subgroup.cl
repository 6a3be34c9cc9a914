// Operations among 32 neighbouring work-items, which are called a sub-group's lanes. On NVIDIA's
// devices they are a few instructions of PTX. Elsewhere they go through local memory.
//
// The work-group has one dimension, and its size is a multiple of 32. The plain bodies hold
// barriers, so all work-items of the work-group, not just of a sub-group, make each call together.
// scratch is a local array of SUBGROUP_SCRATCH(size of the work-group) uints.

#ifndef BLOCKS_SUBGROUP_CL
#define BLOCKS_SUBGROUP_CL

#define SUBGROUP_SIZE 32

uint subgroup_lane(void) { return (uint)get_local_id(0) % SUBGROUP_SIZE; }
uint subgroup_index(void) { return (uint)get_local_id(0) / SUBGROUP_SIZE; }

// Orders the lanes' accesses to local memory.
void subgroup_barrier(void);
// Returns a mask of the lanes whose vote is true.
uint subgroup_ballot(bool vote, local uint *scratch);
// Returns a mask of the lanes that hold the same byte as this one.
uint subgroup_match(uint byte, local uint *scratch);
// Returns the sum of the values up to this lane's, which is included.
uint subgroup_running_sum(uint value, local uint *scratch);
// Returns the sum of all lanes' values.
uint subgroup_sum(uint value, local uint *scratch);

#if defined(NVIDIA_SM) && NVIDIA_SM >= 80

// In the instructions below, -1 is the mask of all lanes.

#define SUBGROUP_SCRATCH(group_size) 1
// For a loop that calls these functions: copies of a barrier would take long to compile.
#define SUBGROUP_UNROLL _Pragma("unroll")

void subgroup_barrier(void) { asm volatile("bar.warp.sync -1;" ::: "memory"); }

uint subgroup_ballot(bool vote, local uint *scratch)
{
    uint mask;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                 : "=r"(mask) : "r"((uint)vote));
    return mask;
}

uint subgroup_agreeing(uint value, int bit)
{
    uint mask;
    asm volatile("{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0;"
                 "  vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
                 : "=r"(mask) : "r"(value), "r"(1u << bit));
    return mask;
}

// A vote on each bit takes the same time on any data. The match instruction takes longer the more
// the lanes differ.
uint subgroup_match(uint byte, local uint *scratch)
{
    uint same = UINT_MAX;
#pragma unroll
    for (int bit = 0; bit < 8; bit += 2) {
        // 0x80 is the truth table of a three-way AND.
        asm volatile("lop3.b32 %0, %0, %1, %2, 0x80;"
                     : "+r"(same) : "r"(subgroup_agreeing(byte, bit)), "r"(subgroup_agreeing(byte, bit + 1)));
    }
    return same;
}

uint subgroup_running_sum(uint value, local uint *scratch)
{
#pragma unroll
    for (uint distance = 1; distance < SUBGROUP_SIZE; distance *= 2)
        asm volatile("{ .reg .pred p; .reg .u32 v; shfl.sync.up.b32 v|p, %0, %1, 0, -1; @p add.u32 %0, %0, v; }"
                     : "+r"(value) : "r"(distance));
    return value;
}

uint subgroup_sum(uint value, local uint *scratch)
{
    uint sum;
    asm volatile("redux.sync.add.u32 %0, %1, -1;" : "=r"(sum) : "r"(value));
    return sum;
}

#else

#define SUBGROUP_SCRATCH(group_size) (group_size)
#define SUBGROUP_UNROLL _Pragma("unroll 1")

void subgroup_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }

// Returns the values of all lanes.
local const uint *subgroup_share(uint value, local uint *scratch)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    return scratch + subgroup_index() * SUBGROUP_SIZE;
}

uint subgroup_ballot(bool vote, local uint *scratch)
{
    return subgroup_sum((uint)vote << subgroup_lane(), scratch);
}

uint subgroup_match(uint byte, local uint *scratch)
{
    local const uint *bytes = subgroup_share(byte, scratch);
    uint same = 0;
    for (uint lane = 0; lane < SUBGROUP_SIZE; lane++)
        same |= (uint)(bytes[lane] == byte) << lane;
    return same;
}

uint subgroup_running_sum(uint value, local uint *scratch)
{
    local const uint *values = subgroup_share(value, scratch);
    uint sum = 0;
    for (uint lane = 0; lane < SUBGROUP_SIZE; lane++)
        sum += lane <= subgroup_lane() ? values[lane] : 0;
    return sum;
}

uint subgroup_sum(uint value, local uint *scratch)
{
    local const uint *values = subgroup_share(value, scratch);
    uint sum = 0;
    for (uint lane = 0; lane < SUBGROUP_SIZE; lane++)
        sum += values[lane];
    return sum;
}

#endif
#endif
