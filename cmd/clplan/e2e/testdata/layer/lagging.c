// blocking-write:lag makes a blocking write to a buffer return before its data has arrived, as older specifications allow.
//
// The write is held back until a little after the program has asked for its status, so that the answer does not depend on timing.
#include "layer.h"

static cl_event held, gate;

static cl_int CL_API_CALL write_buffer(cl_command_queue q, cl_mem m, cl_bool blocking, size_t offset, size_t size, const void *from, EVENTS)
{
    if (!blocking || waits > 0 || !due("blocking-write", q) || !is("lag"))
        return next->clEnqueueWriteBuffer(q, m, blocking, offset, size, from, waits, list, event);
    acted();
    void *copy = memcpy(malloc(size), from, size); // never freed, since the write outlives this call
    gate = new_user_event(q);
    cl_int status = next->clEnqueueWriteBuffer(q, m, CL_FALSE, offset, size, copy, 1, &gate, event);
    held = *event;
    return status;
}
HOOK(clEnqueueWriteBuffer, write_buffer)

static cl_int CL_API_CALL event_info(cl_event event, cl_event_info name, size_t size, void *value, size_t *size_ret)
{
    cl_int status = next->clGetEventInfo(event, name, size, value, size_ret);
    if (event == held && name == CL_EVENT_COMMAND_EXECUTION_STATUS) {
        held = NULL;
        set_soon(gate);
    }
    return status;
}
HOOK(clGetEventInfo, event_info)
