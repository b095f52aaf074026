// Bugs in fill, fill-image, svm-copy, svm-fill, svm-map, svm-argument, sub-buffer and over-buffer.
#include "layer.h"

// distort changes a linear fill, if the kind is one that does and applies to it.
static void distort(size_t *pattern_size, size_t *offset, size_t *size)
{
    if (is("short") && *size > *pattern_size)
        *size -= *pattern_size;
    else if (is("no-offset") && *offset > 0)
        *offset = 0;
    else if (is("half-pattern") && *pattern_size > 1)
        *pattern_size /= 2;
    else if (is("signed-size") && *size >> 31)
        *size &= 0x7FFFFFFF;
    else
        return;
    acted();
}

static cl_int CL_API_CALL fill_buffer(cl_command_queue q, cl_mem m, const void *pattern, size_t pattern_size, size_t offset, size_t size, EVENTS)
{
    cl_int status;
    if (due("fill", q)) {
        if (instead(q, &status, waits, list, event))
            return created_event(status, event);
        distort(&pattern_size, &offset, &size);
    }
    return created_event(next->clEnqueueFillBuffer(q, m, pattern, pattern_size, offset, size, waits, list, event), event);
}

static cl_int CL_API_CALL fill_image(cl_command_queue q, cl_mem m, const void *colour, const size_t *o, const size_t *r, EVENTS)
{
    cl_int status;
    cl_uint4 c;
    size_t origin[3] = {o[0], o[1], o[2]}, region[3] = {r[0], r[1], r[2]};
    memcpy(&c, colour, sizeof c);
    if (due("fill-image", q)) {
        if (instead(q, &status, waits, list, event))
            return created_event(status, event);
        if (is("exchange-channels"))
            acted(), c = (cl_uint4){{c.s[2], c.s[1], c.s[0], c.s[3]}};
        else if (is("short-slice") && region[2] > 1)
            acted(), region[2]--;
        else if (is("no-origin") && origin[0] > 0)
            acted(), origin[0] = 0;
    }
    return created_event(next->clEnqueueFillImage(q, m, &c, origin, region, waits, list, event), event);
}

static cl_int CL_API_CALL svm_fill(cl_command_queue q, void *to, const void *pattern, size_t pattern_size, size_t size, EVENTS)
{
    cl_int status;
    if (due("svm-fill", q)) {
        if (instead(q, &status, waits, list, event))
            return created_event(status, event);
        distort(&pattern_size, &(size_t){0}, &size);
    }
    return created_event(next->clEnqueueSVMMemFill(q, to, pattern, pattern_size, size, waits, list, event), event);
}

static cl_int CL_API_CALL svm_copy(cl_command_queue q, cl_bool blocking, void *to, const void *from, size_t size, EVENTS)
{
    cl_int status;
    if (due("svm-copy", q)) {
        if (instead(q, &status, waits, list, event))
            return created_event(status, event);
        if (is("short"))
            acted(), size -= 4;
    }
    return created_event(next->clEnqueueSVMMemcpy(q, blocking, to, from, size, waits, list, event), event);
}

static cl_int CL_API_CALL svm_map(cl_command_queue q, cl_bool blocking, cl_map_flags flags, void *at, size_t size, EVENTS)
{
    cl_int status = next->clEnqueueSVMMap(q, blocking, flags, at, size, waits, list, event);
    if (flags == CL_MAP_READ && due("svm-map", q) && is("flip-bit"))
        acted(), driver->clFinish(q), ((unsigned char *)at)[size / 2] ^= 4;
    return created_event(status, event);
}

static cl_int CL_API_CALL svm_unmap(cl_command_queue q, void *at, EVENTS)
{
    if (due("svm-unmap", q) && is("flip-bit"))
        acted(), *(unsigned char *)at ^= 4;
    return created_event(next->clEnqueueSVMUnmap(q, at, waits, list, event), event);
}

static cl_int CL_API_CALL svm_argument(cl_kernel k, cl_uint index, const void *at)
{
    if (due("svm-argument", NULL) && is("offset"))
        acted(), at = (const char *)at + 16;
    return next->clSetKernelArgSVMPointer(k, index, at);
}

// snapshot is a buffer of its own, with what part of another holds now.
static cl_mem snapshot(cl_mem of, size_t offset)
{
    cl_context context;
    cl_device_id device;
    size_t size;
    driver->clGetMemObjectInfo(of, CL_MEM_CONTEXT, sizeof context, &context, NULL);
    driver->clGetMemObjectInfo(of, CL_MEM_SIZE, sizeof size, &size, NULL);
    driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
    cl_command_queue queue = driver->clCreateCommandQueue(context, device, 0, NULL);
    cl_mem copy = driver->clCreateBuffer(context, 0, size, NULL, NULL);
    driver->clEnqueueCopyBuffer(queue, of, copy, offset, offset, size - offset, 0, NULL, NULL);
    driver->clFinish(queue);
    driver->clReleaseCommandQueue(queue);
    acted();
    return copy;
}

static cl_mem CL_API_CALL sub_buffer(cl_mem of, cl_mem_flags flags, cl_buffer_create_type type, const void *info, cl_int *status)
{
    cl_buffer_region region = *(const cl_buffer_region *)info;
    if (due("sub-buffer", NULL)) {
        if (is("no-offset") && region.origin > 0)
            acted(), region.origin = 0;
        else if (is("snapshot"))
            of = snapshot(of, region.origin);
    }
    return next->clCreateSubBuffer(of, flags, type, &region, status);
}

static cl_mem CL_API_CALL create_image(cl_context c, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *given, void *host, cl_int *status)
{
    cl_image_desc description = *given;
    if (description.buffer && due("over-buffer", NULL) && is("snapshot"))
        description.buffer = snapshot(description.buffer, 0);
    if (host && description.image_row_pitch && due("backed-image", NULL) && is("no-host-pitch"))
        acted(), description.image_row_pitch = description.image_slice_pitch = 0;
    return next->clCreateImage(c, flags, format, &description, host, status);
}

HOOK(clEnqueueFillBuffer, fill_buffer)
HOOK(clEnqueueFillImage, fill_image)
HOOK(clEnqueueSVMMemFill, svm_fill)
HOOK(clEnqueueSVMMemcpy, svm_copy)
HOOK(clSetKernelArgSVMPointer, svm_argument)
HOOK(clEnqueueSVMMap, svm_map)
HOOK(clEnqueueSVMUnmap, svm_unmap)
HOOK(clCreateSubBuffer, sub_buffer)
HOOK(clCreateImage, create_image)
