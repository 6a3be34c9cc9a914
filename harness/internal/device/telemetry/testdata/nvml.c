// An older NVML, whose handles are the cards' numbers of processes.
#include <string.h>

enum { SUCCESS = 0, NO_PERMISSION = 4, NOT_FOUND = 6, DENIED = -1 };

int nvmlInit_v2(void) { return SUCCESS; }
int nvmlShutdown(void) { return SUCCESS; }

int nvmlDeviceGetHandleByUUID(const char *uuid, long *handle)
{
    *handle = !strcmp(uuid, "GPU-busy") ? 3 : !strcmp(uuid, "GPU-denied") ? DENIED : 0;
    return *handle ? SUCCESS : NOT_FOUND;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, long *handle)
{
    *handle = !strcmp(address, "0000:01:00.0");
    return *handle ? SUCCESS : NOT_FOUND;
}

int nvmlDeviceGetComputeRunningProcesses_v2(long handle, unsigned *count, void *entries)
{
    if (handle == DENIED)
        return NO_PERMISSION;
    memset(entries, 0, 24 * *count);
    *count = handle;
    return SUCCESS;
}
