// staging:shared passes the pattern of every fill through one place, with no lock, so that it goes wrong only between threads.
#include "layer.h"
#include <unistd.h>

static cl_int CL_API_CALL fill_buffer(cl_command_queue q, cl_mem m, const void *pattern, size_t pattern_size, size_t offset, size_t size, EVENTS)
{
    static _Alignas(128) char staging[128];
    if (due("staging", q) && is("shared")) {
        memcpy(staging, pattern, pattern_size);
        usleep(100 * 1000);
        if (memcmp(staging, pattern, pattern_size) != 0)
            acted();
        pattern = staging;
    }
    return next->clEnqueueFillBuffer(q, m, pattern, pattern_size, offset, size, waits, list, event);
}
HOOK(clEnqueueFillBuffer, fill_buffer)
