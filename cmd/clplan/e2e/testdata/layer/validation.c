// bounds:KIND is about the test that a fill lies inside its buffer.
//   off-by-one lets it end one byte too late, and narrow takes only the low 32 bits of its offset.
//   late refuses it rightly, but only after it has filled the first byte of the buffer.
// view-flags:ignored makes a sub-buffer without the flags that it was refused with.
#include "layer.h"

static cl_int CL_API_CALL fill(cl_command_queue q, cl_mem m, const void *pattern, size_t unit, size_t offset, size_t size, EVENTS)
{
    size_t room = 0;
    if (aims("bounds"))
        driver->clGetMemObjectInfo(m, CL_MEM_SIZE, sizeof room, &room, NULL);
    if (room == 0 || offset + size <= room || !due("bounds", q))
        return next->clEnqueueFillBuffer(q, m, pattern, unit, offset, size, waits, list, event);
    if (is("off-by-one") && offset + size == room + 1) {
        acted();
        return created_event(driver->clEnqueueMarkerWithWaitList(q, waits, list, event), event);
    }
    if (is("narrow") && offset > UINT32_MAX) {
        acted();
        offset = (uint32_t)offset;
    }
    if (is("late")) {
        acted();
        driver->clEnqueueFillBuffer(q, m, pattern, 1, 0, 1, 0, NULL, NULL);
        driver->clFinish(q);
    }
    return next->clEnqueueFillBuffer(q, m, pattern, unit, offset, size, waits, list, event);
}
HOOK(clEnqueueFillBuffer, fill)

static cl_mem CL_API_CALL sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *region, cl_int *status)
{
    cl_mem view = next->clCreateSubBuffer(parent, flags, type, region, status);
    if (view || !flags || !due("view-flags", NULL) || !is("ignored"))
        return view;
    acted();
    return next->clCreateSubBuffer(parent, 0, type, region, status);
}
HOOK(clCreateSubBuffer, sub_buffer)
