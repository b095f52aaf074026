// self-copy:overlap refuses every rectangular copy within one buffer, even if its two sides share no byte.
#include "layer.h"

static cl_int CL_API_CALL copy_rect(cl_command_queue q, cl_mem from, cl_mem to, const size_t *from_origin, const size_t *to_origin, const size_t *region,
                                    size_t from_pitch, size_t from_slice, size_t to_pitch, size_t to_slice, EVENTS)
{
    if (from == to && due("self-copy", q) && is("overlap")) {
        acted();
        return CL_MEM_COPY_OVERLAP;
    }
    return next->clEnqueueCopyBufferRect(q, from, to, from_origin, to_origin, region, from_pitch, from_slice, to_pitch, to_slice, waits, list, event);
}
HOOK(clEnqueueCopyBufferRect, copy_rect)
