// An OpenCL layer under which every clEnqueueCopyImage takes twice as long,
// or every clEnqueueNDRangeKernel if CLPLAN_SLOW_KERNELS is set.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdlib.h>
#include <time.h>

static const struct _cl_icd_dispatch *next;
static struct _cl_icd_dispatch own;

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
    return linger(queue, start, next->clEnqueueCopyImage(queue, from, to, from_origin, to_origin, region, waits, wait_list, event));
}

static cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                                 const size_t *global, const size_t *local, cl_uint waits, const cl_event *wait_list,
                                 cl_event *event)
{
    double start = now();
    return linger(queue, start, next->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, wait_list, event));
}

CL_API_ENTRY cl_int CL_API_CALL clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_ret)
{
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof(cl_layer_api_version)))
        return CL_INVALID_VALUE;
    if (value)
        *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
    if (size_ret)
        *size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL clInitLayer(cl_uint entries, const struct _cl_icd_dispatch *below, cl_uint *entries_ret,
                                            const struct _cl_icd_dispatch **layer)
{
    (void)entries;
    next = below;
    if (getenv("CLPLAN_SLOW_KERNELS"))
        own.clEnqueueNDRangeKernel = launch;
    else
        own.clEnqueueCopyImage = copy_image;
    *layer = &own;
    *entries_ret = sizeof own / sizeof(void *);
    return CL_SUCCESS;
}
