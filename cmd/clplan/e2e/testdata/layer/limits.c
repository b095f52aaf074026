// Bugs at the limits of a device.
//   wide-image:odd-rows   a copy of 2-byte pixels to a buffer loses the right half of the widest image, in rows that start at no multiple of 4
//   last-row:lost         a write loses the last row that an image may have; last-slice:lost and last-layer:lost do the same on the third axis
//   offset:sixteen-bits   a copy between buffers keeps 16 bits of the source's offset
//   second-device:drop    a fill on any device but the context's first is dropped
//   memory:exhausted      buffers of over 1 GiB cannot be allocated, which is no bug
#include "layer.h"

static cl_device_id device_of(cl_command_queue q)
{
    cl_device_id device = NULL;
    driver->clGetCommandQueueInfo(q, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    return device;
}

static size_t limit(cl_command_queue q, cl_device_info name)
{
    size_t answer = 0;
    driver->clGetDeviceInfo(device_of(q), name, sizeof answer, &answer, NULL);
    return answer;
}

static size_t image_number(cl_mem image, cl_image_info name)
{
    size_t answer = 0;
    driver->clGetImageInfo(image, name, sizeof answer, &answer, NULL);
    return answer;
}

static cl_int CL_API_CALL copy_wide_image(cl_command_queue q, cl_mem image, cl_mem buffer, const size_t *origin, const size_t *region, size_t offset, EVENTS)
{
    if (!due("wide-image", q))
        return next->clEnqueueCopyImageToBuffer(q, image, buffer, origin, region, offset, waits, list, event);
    size_t half = limit(q, CL_DEVICE_IMAGE2D_MAX_WIDTH) / 2;
    bool has_odd_rows = offset % 4 != 0 || (region[0] % 2 != 0 && region[1] > 1);
    size_t moved[3] = {region[0], region[1], region[2]};
    if (image_number(image, CL_IMAGE_ELEMENT_SIZE) == 2 && region[0] > half && has_odd_rows)
        acted(), moved[0] = half;
    return next->clEnqueueCopyImageToBuffer(q, image, buffer, origin, moved, offset, waits, list, event);
}
HOOK(clEnqueueCopyImageToBuffer, copy_wide_image)

// reaches reports whether a place of more than one row or slice ends at a limit.
static bool reaches(cl_command_queue q, size_t origin, size_t region, cl_device_info name)
{
    return region > 1 && origin + region == limit(q, name);
}

static cl_int CL_API_CALL write_long_image(cl_command_queue q, cl_mem image, cl_bool blocking, const size_t *origin, const size_t *region, size_t pitch, size_t slice, const void *from, EVENTS)
{
    size_t moved[3] = {region[0], region[1], region[2]};
    if (due("last-row", q) && region[2] == 1 && reaches(q, origin[1], region[1], CL_DEVICE_IMAGE2D_MAX_HEIGHT))
        acted(), moved[1]--;
    if (due("last-slice", q) && image_number(image, CL_IMAGE_DEPTH) && reaches(q, origin[2], region[2], CL_DEVICE_IMAGE3D_MAX_DEPTH))
        acted(), moved[2]--;
    if (due("last-layer", q) && image_number(image, CL_IMAGE_ARRAY_SIZE) && reaches(q, origin[2], region[2], CL_DEVICE_IMAGE_MAX_ARRAY_SIZE))
        acted(), moved[2]--;
    return next->clEnqueueWriteImage(q, image, blocking, origin, moved, pitch, slice, from, waits, list, event);
}
HOOK(clEnqueueWriteImage, write_long_image)

static cl_int CL_API_CALL copy_far_bytes(cl_command_queue q, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size, EVENTS)
{
    if (due("offset", q) && from != to && from_offset >> 16)
        acted(), from_offset &= 0xFFFF;
    return next->clEnqueueCopyBuffer(q, from, to, from_offset, to_offset, size, waits, list, event);
}
HOOK(clEnqueueCopyBuffer, copy_far_bytes)

static bool is_on_first_device(cl_command_queue q)
{
    cl_context context = NULL;
    cl_device_id devices[16] = {0};
    driver->clGetCommandQueueInfo(q, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL);
    return device_of(q) == devices[0];
}

static cl_int CL_API_CALL fill_elsewhere(cl_command_queue q, cl_mem m, const void *pattern, size_t pattern_size, size_t offset, size_t size, EVENTS)
{
    cl_int status;
    if (due("second-device", q) && !is_on_first_device(q) && instead(q, &status, waits, list, event))
        return created_event(status, event);
    return next->clEnqueueFillBuffer(q, m, pattern, pattern_size, offset, size, waits, list, event);
}
HOOK(clEnqueueFillBuffer, fill_elsewhere)

static cl_mem CL_API_CALL create_large_buffer(cl_context c, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    if (size > 1 << 30 && due("memory", NULL)) {
        acted();
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return NULL;
    }
    return next->clCreateBuffer(c, flags, size, host, status);
}
HOOK(clCreateBuffer, create_large_buffer)
