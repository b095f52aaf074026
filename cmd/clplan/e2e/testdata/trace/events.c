// The traced calls for callbacks.
#include "trace.h"

typedef void(CL_CALLBACK *event_function)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *object_function)(cl_mem, void *);

_Thread_local int callback_depth;

struct relay {
    event_function function;
    void *data;
};

static void CL_CALLBACK relay(cl_event event, cl_int status, void *data)
{
    struct relay *r = data;
    callback_depth++;
    r->function(event, status, r->data);
    callback_depth--;
    free(r);
}

static cl_int CL_API_CALL set_callback(cl_event event, cl_int status, event_function function, void *data)
{
    NOTE(clSetEventCallback, 0, NULL, id(event), status);
    struct relay *r = malloc(sizeof *r);
    *r = (struct relay){function, data};
    return next->clSetEventCallback(event, status, relay, r);
}
HOOK(clSetEventCallback, set_callback)

CALL(clSetMemObjectDestructorCallback, (cl_mem m, object_function f, void *data), (m, f, data), id(m))
