#if WAVE
#undef cl_intel_required_subgroup_size
#endif
#if BARE
#undef cl_intel_subgroups
#undef cl_khr_subgroup_ballot
#undef cl_khr_subgroup_shuffle
#endif

#include "blocks/subgroup.cl"

#if OFFERED && SUBGROUP_SIZE >= 8 && !defined(SUBGROUP_BUILTIN)
#error "the runtime's own functions are not used"
#endif

#if WAVE
__attribute__((intel_reqd_sub_group_size(WAVE)))
#endif
SUBGROUP_KERNEL __attribute__((reqd_work_group_size(WGS, 1, 1)))
void operate(global const uint *values, global ulong *results)
{
    local uint scratch[SUBGROUP_SCRATCH(WGS)];
    const uint i = get_group_id(0) * WGS + subgroup_item(), value = values[i];
    results[5 * i] = subgroup_ballot(value % 3 == 0, scratch);
    results[5 * i + 1] = subgroup_match(value % 256, scratch);
    results[5 * i + 2] = subgroup_running_sum(value, scratch);
    results[5 * i + 3] = subgroup_sum(value, scratch);
    results[5 * i + 4] = subgroup_swap(value >> 8, 37 % SUBGROUP_SIZE, scratch);
}
