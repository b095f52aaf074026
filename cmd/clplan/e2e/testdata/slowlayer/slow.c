// An OpenCL layer under which every clEnqueueCopyImage takes twice as long,
// or every clEnqueueNDRangeKernel if CLPLAN_SLOW_KERNELS is set.
#include "../chain/chain.h"
#include <time.h>

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec / 1e9;
}

// Doing the work twice would take less than twice the time, since it would find the caches warm.
static cl_int linger(cl_command_queue queue, double start, cl_int status)
{
    next->clFinish(queue);
    for (double end = 2 * now() - start; now() < end;)
        ;
    return status;
}

static cl_int CL_API_CALL copy_image(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                                     const size_t *to_origin, const size_t *region, cl_uint waits,
                                     const cl_event *wait_list, cl_event *event)
{
    double start = now();
    cl_int status = next->clEnqueueCopyImage(queue, from, to, from_origin, to_origin, region, waits, wait_list, event);
    return getenv("CLPLAN_SLOW_KERNELS") ? status : linger(queue, start, status);
}
HOOK(clEnqueueCopyImage, copy_image)

static cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                                 const size_t *global, const size_t *local, cl_uint waits, const cl_event *wait_list,
                                 cl_event *event)
{
    double start = now();
    cl_int status = next->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, wait_list, event);
    return getenv("CLPLAN_SLOW_KERNELS") ? linger(queue, start, status) : status;
}
HOOK(clEnqueueNDRangeKernel, launch)
