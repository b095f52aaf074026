// retain:drop takes no reference to a buffer, but says that it has.
// query:size gives a buffer's size one too large, query:silent writes no answer, and query:names lists the kernel "other".
// leak:each keeps a MiB for each buffer that is made, and leak:step keeps 64 MiB at once.
// flush:needed holds every fill back until its queue is flushed by clFlush, which a wait should also do.
#include "layer.h"

static cl_int CL_API_CALL retain(cl_mem object)
{
    if (due("retain", NULL) && is("drop"))
        return acted(), CL_SUCCESS;
    return next->clRetainMemObject(object);
}
HOOK(clRetainMemObject, retain)

static cl_int CL_API_CALL object_info(cl_mem object, cl_mem_info name, size_t size, void *value, size_t *size_ret)
{
    if (name != CL_MEM_SIZE || !size_ret || !due("query", NULL) || is("names"))
        return next->clGetMemObjectInfo(object, name, size, value, size_ret);
    acted();
    size_t truth;
    cl_int status = next->clGetMemObjectInfo(object, name, sizeof truth, &truth, size_ret);
    if (is("size"))
        *(size_t *)value = truth + 1;
    return status;
}
HOOK(clGetMemObjectInfo, object_info)

static cl_int CL_API_CALL program_info(cl_program program, cl_program_info name, size_t size, void *value, size_t *size_ret)
{
    if (name != CL_PROGRAM_KERNEL_NAMES || !aims("query") || !is("names"))
        return next->clGetProgramInfo(program, name, size, value, size_ret);
    acted();
    if (size_ret)
        *size_ret = sizeof "other";
    if (value)
        strcpy(value, "other");
    return CL_SUCCESS;
}
HOOK(clGetProgramInfo, program_info)

static void *volatile leaked;

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    if (due("leak", NULL)) {
        acted();
        size_t lost = is("step") ? 64 << 20 : 1 << 20;
        leaked = memset(malloc(lost), 1, lost);
    }
    return next->clCreateBuffer(context, flags, size, host, status);
}
HOOK(clCreateBuffer, create_buffer)

static cl_event flush_gate;

static cl_int CL_API_CALL held_fill(cl_command_queue q, cl_mem to, const void *pattern, size_t unit, size_t offset, size_t size, EVENTS)
{
    if (aims("flush") && is("needed") && !flush_gate) {
        acted();
        flush_gate = new_user_event(q);
        driver->clEnqueueBarrierWithWaitList(q, 1, &flush_gate, NULL);
    }
    return next->clEnqueueFillBuffer(q, to, pattern, unit, offset, size, waits, list, event);
}
HOOK(clEnqueueFillBuffer, held_fill)

static cl_int CL_API_CALL flush(cl_command_queue q)
{
    if (flush_gate)
        driver->clSetUserEventStatus(flush_gate, CL_COMPLETE);
    flush_gate = NULL;
    return next->clFlush(q);
}
HOOK(clFlush, flush)
