// callback:KIND is about an event's callback, and destruction:KIND about an object's.
//   drop never calls it, early calls it as it is registered, twice calls it twice, and status gives it CL_QUEUED.
//   late is no bug: it calls it 200 ms late, from another thread.
// failure:ignored completes a user event that is set to an error, and failure:unusable refuses every later flush, as a driver may.
// profiling:end gives a marker its queued time for every stage, and profiling:submit gives 0 for every submit time.
#include "layer.h"
#include <pthread.h>
#include <unistd.h>

typedef void(CL_CALLBACK *event_function)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *object_function)(cl_mem, void *);

struct relay {
    event_function function;
    void *data;
    cl_event event;
    bool twice, late;
    cl_int status;
};

static void *call_later(void *data)
{
    struct relay *r = data;
    usleep(200000);
    r->function(r->event, r->status, r->data);
    free(r);
    return NULL;
}

static void CL_CALLBACK relay(cl_event event, cl_int status, void *data)
{
    struct relay *r = data;
    if (r->late) {
        pthread_t thread;
        r->event = event;
        r->status = status;
        pthread_create(&thread, NULL, call_later, r);
        pthread_detach(thread);
        return;
    }
    r->function(event, r->twice ? status : CL_QUEUED, r->data);
    if (r->twice)
        r->function(event, status, r->data);
    free(r);
}

static cl_int CL_API_CALL set_callback(cl_event event, cl_int status, event_function function, void *data)
{
    if (!due("callback", NULL))
        return next->clSetEventCallback(event, status, function, data);
    cl_int refusal = strike();
    if (refusal)
        return refusal;
    acted();
    if (is("early"))
        function(event, status, data);
    if (is("early") || is("drop"))
        return CL_SUCCESS;
    struct relay *r = malloc(sizeof *r);
    *r = (struct relay){.function = function, .data = data, .twice = is("twice"), .late = is("late")};
    return next->clSetEventCallback(event, status, relay, r);
}
HOOK(clSetEventCallback, set_callback)

static cl_int CL_API_CALL set_destructor(cl_mem object, object_function function, void *data)
{
    if (!due("destruction", NULL))
        return next->clSetMemObjectDestructorCallback(object, function, data);
    acted();
    if (is("early"))
        function(object, data);
    return CL_SUCCESS;
}
HOOK(clSetMemObjectDestructorCallback, set_destructor)

static bool unusable;

static cl_int CL_API_CALL set_status(cl_event event, cl_int status)
{
    if (status < 0 && due("failure", NULL)) {
        acted();
        unusable = is("unusable");
        status = is("ignored") ? CL_COMPLETE : status;
    }
    return next->clSetUserEventStatus(event, status);
}
HOOK(clSetUserEventStatus, set_status)

static cl_int CL_API_CALL flush_unless_unusable(cl_command_queue q) { return unusable ? CL_OUT_OF_RESOURCES : next->clFlush(q); }
HOOK(clFlush, flush_unless_unusable)

static cl_int CL_API_CALL release_context(cl_context context)
{
    unusable = false;
    return next->clReleaseContext(context);
}
HOOK(clReleaseContext, release_context)

static cl_int CL_API_CALL profiling(cl_event event, cl_profiling_info name, size_t size, void *value, size_t *size_ret)
{
    cl_command_type type = 0;
    if (aims("profiling"))
        driver->clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    if (type == CL_COMMAND_MARKER && is("end")) {
        acted();
        name = CL_PROFILING_COMMAND_QUEUED;
    }
    cl_int status = next->clGetEventProfilingInfo(event, name, size, value, size_ret);
    if (type && is("submit") && name == CL_PROFILING_COMMAND_SUBMIT) {
        acted();
        *(cl_ulong *)value = 0;
    }
    return status;
}
HOOK(clGetEventProfilingInfo, profiling)
