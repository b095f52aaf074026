// The calls for USM, indirect pointers and device-side queues.
#include "trace.h"
#include <CL/cl_ext.h>

CREATE(cl_command_queue, clCreateCommandQueueWithProperties, (cl_context c, cl_device_id d, const cl_queue_properties *p, cl_int *s), (c, d, p, s), V(p))
CALL(clSetKernelExecInfo, (cl_kernel k, cl_kernel_exec_info name, size_t size, const void *p), (k, name, size, p), id(k), name, size, p ? id(*(void *const *)p) : 0)

// An extension's functions are not in the layer's table, so they are wrapped as the program asks for them.
#define WRAP(type, name, parameters, arguments, waits, list, made, ...) \
    static name##_fn real_##name;                                       \
    static type CL_API_CALL my_##name parameters                        \
    {                                                                   \
        NOTE(name, waits, list, __VA_ARGS__);                           \
        type result = real_##name arguments;                            \
        if (made) number(made);                                         \
        return result;                                                  \
    }
#define WRAP_ENQUEUE(name, parameters, arguments, ...) \
    WRAP(cl_int, name, (cl_command_queue q, SPREAD parameters, EVENTS), (q, SPREAD arguments, waits, list, event), waits, list, *event, id(q), __VA_ARGS__)
typedef const cl_mem_properties_intel *properties;

WRAP(void *, clHostMemAllocINTEL, (cl_context c, properties p, size_t n, cl_uint a, cl_int *s), (c, p, n, a, s), 0, NULL, result, !p, n, a)
WRAP(void *, clDeviceMemAllocINTEL, (cl_context c, cl_device_id d, properties p, size_t n, cl_uint a, cl_int *s), (c, d, p, n, a, s), 0, NULL, result, !p, n, a)
WRAP(void *, clSharedMemAllocINTEL, (cl_context c, cl_device_id d, properties p, size_t n, cl_uint a, cl_int *s), (c, d, p, n, a, s), 0, NULL, result, !p, n, a)
WRAP(cl_int, clMemFreeINTEL, (cl_context c, void *p), (c, p), 0, NULL, NULL, id(p))
WRAP(cl_int, clSetKernelArgMemPointerINTEL, (cl_kernel k, cl_uint i, const void *p), (k, i, p), 0, NULL, NULL, id(k), i, id(p))
WRAP_ENQUEUE(clEnqueueMemcpyINTEL, (cl_bool b, void *to, const void *from, size_t s), (b, to, from, s), b, s)
WRAP_ENQUEUE(clEnqueueMemFillINTEL, (void *to, const void *p, size_t u, size_t s), (to, p, u, s), hash(p, u), u, s)
WRAP_ENQUEUE(clEnqueueMigrateMemINTEL, (const void *p, size_t s, cl_mem_migration_flags f), (p, s, f), id(p), s, f)

#define OFFER(name) \
    if (real && !strcmp(wanted, #name)) { real_##name = (name##_fn)real; return (void *)my_##name; }
static void *CL_API_CALL find(cl_platform_id platform, const char *wanted)
{
    void *real = next->clGetExtensionFunctionAddressForPlatform(platform, wanted);
    OFFER(clHostMemAllocINTEL) OFFER(clDeviceMemAllocINTEL) OFFER(clSharedMemAllocINTEL) OFFER(clMemFreeINTEL)
    OFFER(clSetKernelArgMemPointerINTEL) OFFER(clEnqueueMemcpyINTEL) OFFER(clEnqueueMemFillINTEL) OFFER(clEnqueueMigrateMemINTEL)
    return real;
}
HOOK(clGetExtensionFunctionAddressForPlatform, find)
