// The layer's entry points, and when its bug strikes.
#include "layer.h"
#include <signal.h>
#include <unistd.h>

const struct _cl_icd_dispatch *next;
struct _cl_icd_dispatch own;

static char target[64], kind[64], when[64] = "always";
static int calls;

bool is(const char *name) { return strcmp(kind, name) == 0; }

bool aims(const char *call) { return strcmp(call, target) == 0; }

bool due(const char *call, cl_command_queue queue)
{
    if (!aims(call))
        return false;
    if (queue) {
        cl_command_queue_properties properties = 0;
        next->clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
        bool private = !(properties & CL_QUEUE_PROFILING_ENABLE);
        if (private != (getenv("CLPLAN_BUG_PRIVATE") != NULL))
            return false;
    }
    calls++;
    return strchr(when, '+') ? calls >= atoi(when) : atoi(when) == 0 || calls == atoi(when);
}

void acted(void)
{
    FILE *log = getenv("CLPLAN_BUG_LOG") ? fopen(getenv("CLPLAN_BUG_LOG"), "a") : NULL;
    if (log) {
        fprintf(log, "%s:%s %d\n", target, kind, (int)getpid());
        fclose(log);
    }
}

cl_int strike(void)
{
    if (!is("error") && !is("segfault") && !is("abort") && !is("exit") && !is("hang"))
        return CL_SUCCESS;
    acted();
    if (is("error"))
        return CL_INVALID_OPERATION;
    fprintf(stderr, "layer: last words in %s\n", target);
    if (is("segfault"))
        *(volatile int *)8 = 0;
    if (is("abort"))
        abort();
    if (is("exit"))
        _exit(0);
    for (;;)
        pause();
}

__attribute__((destructor)) static void strike_in_destructor(void)
{
    if (due("destructor", NULL) && strike() != CL_SUCCESS)
        _exit(3);
}

static void strike_in_exit_handler(void)
{
    if (due("atexit", NULL) && strike() != CL_SUCCESS)
        _exit(3);
}

static void exit_on_signal(int number)
{
    (void)number;
    _exit(1);
}

CL_API_ENTRY cl_int CL_API_CALL clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_ret)
{
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof(cl_layer_api_version)))
        return CL_INVALID_VALUE;
    if (value)
        *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
    if (size_ret)
        *size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL clInitLayer(cl_uint entries, const struct _cl_icd_dispatch *below, cl_uint *entries_ret,
                                            const struct _cl_icd_dispatch **layer)
{
    (void)entries;
    next = below;
    if (getenv("CLPLAN_BUG"))
        sscanf(getenv("CLPLAN_BUG"), "%63[^:]:%63[^:]:%63s", target, kind, when);
    atexit(strike_in_exit_handler);
    if (getenv("CLPLAN_BUG_HANDLERS")) {
        signal(SIGTERM, exit_on_signal);
        signal(SIGQUIT, exit_on_signal);
    }
    count_objects();
    plant_bugs();
    plant_in_fills_and_views();
    plant_in_ordering();
    *layer = &own;
    *entries_ret = sizeof own / sizeof(void *);
    return CL_SUCCESS;
}
