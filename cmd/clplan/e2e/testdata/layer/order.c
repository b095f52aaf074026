// Bugs in ordering: barrier:drop, wait-list:drop, user-event:drop and out-of-order:stall.
// And in validation: invalid:accept and invalid:wrong-code.
#include "layer.h"
#include <pthread.h>
#include <unistd.h>

cl_event new_user_event(cl_command_queue queue)
{
    cl_context context;
    next->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    return driver->clCreateUserEvent(context, NULL);
}

static void *set_later(void *event)
{
    usleep(30000);
    driver->clSetUserEventStatus(event, CL_COMPLETE);
    return NULL;
}

void set_soon(cl_event event)
{
    pthread_t thread;
    pthread_create(&thread, NULL, set_later, event);
    pthread_detach(thread);
}

void reorder(cl_command_queue queue, bool is_write, cl_uint *waits, const cl_event **list, cl_event *room)
{
    cl_command_queue_properties properties = 0;
    next->clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    if (!(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) || (!aims("barrier") && !aims("wait-list")))
        return;
    if (!is_write) {
        if (*waits > 0 && due("wait-list", queue))
            acted(), *waits = 0, *list = NULL;
        return;
    }
    // Writes are held back a little, as is legal, so that whatever should wait for them is sure to overtake them.
    memcpy(room, *list, *waits * sizeof *room);
    room[*waits] = new_user_event(queue);
    set_soon(room[*waits]);
    *list = room, ++*waits;
}

static cl_int CL_API_CALL barrier(cl_command_queue q, EVENTS)
{
    if (!due("barrier", q) || !is("drop"))
        return created_event(next->clEnqueueBarrierWithWaitList(q, waits, list, event), event);
    acted();
    return created_event(next->clSetUserEventStatus(*event = new_user_event(q), CL_COMPLETE), event);
}

// Under user-event:drop, events are born complete, and a flush runs what is queued.
static cl_event CL_API_CALL create_user_event(cl_context context, cl_int *status)
{
    cl_event event = next->clCreateUserEvent(context, status);
    if (aims("user-event") && is("drop"))
        acted(), driver->clSetUserEventStatus(event, CL_COMPLETE);
    return event;
}

static cl_int CL_API_CALL set_user_event(cl_event event, cl_int state)
{
    return aims("user-event") && is("drop") ? CL_SUCCESS : next->clSetUserEventStatus(event, state);
}

static cl_int CL_API_CALL flush(cl_command_queue q)
{
    if (aims("out-of-order") && is("stall"))
        acted();
    else if (!aims("user-event"))
        return next->clFlush(q);
    return next->clFinish(q);
}

cl_int misjudge(cl_int status, cl_command_queue queue, cl_event *event)
{
    if (status == CL_SUCCESS || !due("invalid", queue))
        return status;
    acted();
    return is("accept") ? next->clEnqueueMarkerWithWaitList(queue, 0, NULL, event) : CL_INVALID_CONTEXT;
}

HOOK(clEnqueueBarrierWithWaitList, barrier)
HOOK(clFlush, flush)
HOOK(clCreateUserEvent, create_user_event)
HOOK(clSetUserEventStatus, set_user_event)
