// Counts the objects that the program holds, and lets the calls that make and release them go wrong.
#include "layer.h"
#include <pthread.h>
#include <search.h>

// handles is the set of what the program holds, and live is its size.
static void *handles;
static _Atomic long live;
static pthread_mutex_t handles_lock = PTHREAD_MUTEX_INITIALIZER;

static int by_address(const void *a, const void *b) { return (a > b) - (a < b); }

static void count(const void *handle)
{
    pthread_mutex_lock(&handles_lock);
    if (handle && !tfind(handle, &handles, by_address)) {
        tsearch(handle, &handles, by_address);
        live++;
    }
    pthread_mutex_unlock(&handles_lock);
}

// uncount takes one off even for a handle that is not held, so that releasing twice shows.
static void uncount(const void *handle)
{
    pthread_mutex_lock(&handles_lock);
    tdelete(handle, &handles, by_address);
    pthread_mutex_unlock(&handles_lock);
    live--;
}

static cl_int before(const char *call) { return due(call, NULL) ? strike() : CL_SUCCESS; }

cl_int created_event(cl_int status, const cl_event *event)
{
    if (status == CL_SUCCESS && event)
        count(*event);
    return status;
}

static void log_live(void)
{
    FILE *log = getenv("CLPLAN_LIVE_LOG") ? fopen(getenv("CLPLAN_LIVE_LOG"), "a") : NULL;
    if (!log)
        return;
    long pages = 0;
    FILE *memory = fopen("/proc/self/statm", "r");
    if (memory && fscanf(memory, "%*d %ld", &pages) == 1)
        fprintf(log, "%ld %ld\n", live, pages * 4096);
    if (memory)
        fclose(memory);
    fclose(log);
}

#define CREATE(type, name, parameters, arguments) \
    static type CL_API_CALL my_##name parameters  \
    {                                             \
        if ((*status = before(#name)))            \
            return NULL;                          \
        type made = next->name arguments;         \
        count(made);                              \
        return made;                              \
    }                                             \
    HOOK(name, my_##name)

// A handle is uncounted before it is released, since another thread may get the same one at once.
#define RELEASE(type, name, then)                  \
    static cl_int CL_API_CALL my_##name(type held) \
    {                                              \
        cl_int status = before(#name);             \
        uncount(held);                             \
        if (!status)                               \
            status = next->name(held);             \
        if (status)                                \
            count(held);                           \
        then;                                      \
        return status;                             \
    }                                              \
    HOOK(name, my_##name)

#define CALL(name, parameters, arguments)              \
    static cl_int CL_API_CALL my_##name parameters     \
    {                                                  \
        cl_int status = before(#name);                 \
        return status ? status : next->name arguments; \
    }                                                  \
    HOOK(name, my_##name)

typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);

CREATE(cl_context, clCreateContext, (const cl_context_properties *p, cl_uint n, const cl_device_id *d, context_callback f, void *u, cl_int *status), (p, n, d, f, u, status))
CREATE(cl_command_queue, clCreateCommandQueue, (cl_context c, cl_device_id d, cl_command_queue_properties p, cl_int *status), (c, d, p, status))
CREATE(cl_mem, clCreateBuffer, (cl_context c, cl_mem_flags f, size_t n, void *h, cl_int *status), (c, f, n, h, status))
CREATE(cl_mem, clCreateImage, (cl_context c, cl_mem_flags f, const cl_image_format *t, const cl_image_desc *d, void *h, cl_int *status), (c, f, t, d, h, status))
CREATE(cl_mem, clCreateSubBuffer, (cl_mem m, cl_mem_flags f, cl_buffer_create_type t, const void *r, cl_int *status), (m, f, t, r, status))
CREATE(cl_event, clCreateUserEvent, (cl_context c, cl_int *status), (c, status))
CREATE(cl_sampler, clCreateSampler, (cl_context c, cl_bool n, cl_addressing_mode a, cl_filter_mode f, cl_int *status), (c, n, a, f, status))
CREATE(cl_program, clCreateProgramWithSource, (cl_context c, cl_uint n, const char **s, const size_t *l, cl_int *status), (c, n, s, l, status))
CREATE(cl_program, clCreateProgramWithIL, (cl_context c, const void *il, size_t n, cl_int *status), (c, il, n, status))
CREATE(cl_program, clCreateProgramWithBinary, (cl_context c, cl_uint n, const cl_device_id *d, const size_t *l, const unsigned char **b, cl_int *each, cl_int *status), (c, n, d, l, b, each, status))
CREATE(cl_program, clLinkProgram, (cl_context c, cl_uint n, const cl_device_id *d, const char *o, cl_uint k, const cl_program *p, void(CL_CALLBACK *f)(cl_program, void *), void *u, cl_int *status), (c, n, d, o, k, p, f, u, status))
CREATE(cl_kernel, clCreateKernel, (cl_program p, const char *n, cl_int *status), (p, n, status))
RELEASE(cl_context, clReleaseContext, log_live())
RELEASE(cl_command_queue, clReleaseCommandQueue, log_live())
RELEASE(cl_mem, clReleaseMemObject, )
RELEASE(cl_sampler, clReleaseSampler, )
RELEASE(cl_program, clReleaseProgram, )
RELEASE(cl_kernel, clReleaseKernel, )
RELEASE(cl_event, clReleaseEvent, )
CALL(clGetDeviceIDs, (cl_platform_id p, cl_device_type t, cl_uint n, cl_device_id *d, cl_uint *r), (p, t, n, d, r))
CALL(clWaitForEvents, (cl_uint n, const cl_event *e), (n, e))

// With the kind "unfinished", a command is still running after the wait for it.
static cl_int CL_API_CALL my_clGetEventInfo(cl_event e, cl_event_info name, size_t size, void *value, size_t *size_ret)
{
    cl_int status = next->clGetEventInfo(e, name, size, value, size_ret);
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && due("clGetEventInfo", NULL) && is("unfinished"))
        acted(), *(cl_int *)value = CL_RUNNING;
    return status;
}
HOOK(clGetEventInfo, my_clGetEventInfo)

#define RETAIN(type, name)                         \
    static cl_int CL_API_CALL my_##name(type held) \
    {                                              \
        cl_int status = before(#name);             \
        if (!status)                               \
            status = next->name(held);             \
        live += status == CL_SUCCESS;              \
        return status;                             \
    }                                              \
    HOOK(name, my_##name)

RETAIN(cl_command_queue, clRetainCommandQueue)
RETAIN(cl_mem, clRetainMemObject)
RETAIN(cl_program, clRetainProgram)
RETAIN(cl_event, clRetainEvent)
