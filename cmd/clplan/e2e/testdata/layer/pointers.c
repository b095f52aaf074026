// usm-copy:short and usm-fill:short leave out the end of a copy or a fill of USM. usm-copy also takes the kinds of strike.
// svm-argument:base passes the start of the last SVM of 512 bytes, in place of a pointer into it.
// svm-pointer:shifted moves the second address in each copy of 48 bytes to SVM, by 4 bytes.
// exec-info takes the kinds of strike, and device-queue:not-default makes a device-side queue that is not the default one.
#include "layer.h"
#include <CL/cl_ext.h>

static clEnqueueMemcpyINTEL_fn real_copy;
static clEnqueueMemFillINTEL_fn real_fill;

static cl_int CL_API_CALL copy(cl_command_queue q, cl_bool blocking, void *to, const void *from, size_t size, EVENTS)
{
    if (due("usm-copy", q)) {
        cl_int status = strike();
        if (status)
            return status;
        if (is("short")) {
            acted();
            size--;
        }
    }
    return created_event(real_copy(q, blocking, to, from, size, waits, list, event), event);
}

static cl_int CL_API_CALL fill(cl_command_queue q, void *to, const void *pattern, size_t unit, size_t size, EVENTS)
{
    if (due("usm-fill", q) && is("short")) {
        acted();
        size -= unit;
    }
    return created_event(real_fill(q, to, pattern, unit, size, waits, list, event), event);
}

// An extension's functions are not in the layer's table, so they are wrapped as the program asks for them.
static void *CL_API_CALL find(cl_platform_id platform, const char *name)
{
    void *real = next->clGetExtensionFunctionAddressForPlatform(platform, name);
    if (real && !strcmp(name, "clEnqueueMemcpyINTEL")) {
        real_copy = (clEnqueueMemcpyINTEL_fn)real;
        return (void *)copy;
    }
    if (real && !strcmp(name, "clEnqueueMemFillINTEL")) {
        real_fill = (clEnqueueMemFillINTEL_fn)real;
        return (void *)fill;
    }
    return real;
}
HOOK(clGetExtensionFunctionAddressForPlatform, find)

enum { WATCHED_SIZE = 512 };
static const char *watched;

static void *CL_API_CALL allocate(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    void *memory = next->clSVMAlloc(context, flags, size, alignment);
    if (size == WATCHED_SIZE)
        watched = memory;
    return memory;
}
HOOK(clSVMAlloc, allocate)

static cl_int CL_API_CALL argument(cl_kernel kernel, cl_uint index, const void *pointer)
{
    uintptr_t offset = (uintptr_t)pointer - (uintptr_t)watched;
    if (offset > 0 && offset < WATCHED_SIZE && due("svm-argument", NULL) && is("base")) {
        acted();
        pointer = watched;
    }
    return next->clSetKernelArgSVMPointer(kernel, index, pointer);
}
HOOK(clSetKernelArgSVMPointer, argument)

static cl_int CL_API_CALL shift(cl_command_queue q, cl_bool blocking, void *to, const void *from, size_t size, EVENTS)
{
    static uint64_t table[6];
    if (size == sizeof table && due("svm-pointer", q) && is("shifted")) {
        acted();
        from = memcpy(table, from, size);
        table[1] += 4;
    }
    return next->clEnqueueSVMMemcpy(q, blocking, to, from, size, waits, list, event);
}
HOOK(clEnqueueSVMMemcpy, shift)

static cl_int CL_API_CALL exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value)
{
    cl_int status = due("exec-info", NULL) ? strike() : CL_SUCCESS;
    return status ? status : next->clSetKernelExecInfo(kernel, name, size, value);
}
HOOK(clSetKernelExecInfo, exec_info)

static cl_command_queue CL_API_CALL device_queue(cl_context context, cl_device_id device, const cl_queue_properties *properties, cl_int *status)
{
    cl_queue_properties changed[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE, 0};
    if (due("device-queue", NULL) && is("not-default")) {
        acted();
        properties = changed;
    }
    return next->clCreateCommandQueueWithProperties(context, device, properties, status);
}
HOOK(clCreateCommandQueueWithProperties, device_queue)
