// Which bugs are planted, and when they strike.
#include "layer.h"
#include <signal.h>
#include <unistd.h>

#define MOST_BUGS 8

static struct bug {
    char call[64], kind[64], when[64];
    int calls;
} bugs[MOST_BUGS], *current = bugs;

bool is(const char *kind) { return strcmp(current->kind, kind) == 0; }

bool aims(const char *call)
{
    for (struct bug *b = bugs; b < bugs + MOST_BUGS && b->call[0]; b++) {
        if (strcmp(call, b->call) == 0) {
            current = b;
            return true;
        }
    }
    return false;
}

bool due(const char *call, cl_command_queue queue)
{
    if (!aims(call))
        return false;
    if (queue) {
        cl_command_queue_properties properties = 0;
        driver->clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
        bool private = !(properties & CL_QUEUE_PROFILING_ENABLE);
        if (private != (getenv("CLPLAN_BUG_PRIVATE") != NULL))
            return false;
    }
    current->calls++;
    int first = atoi(current->when);
    return strchr(current->when, '+') ? current->calls >= first : first == 0 || current->calls == first;
}

void acted(void)
{
    FILE *log = getenv("CLPLAN_BUG_LOG") ? fopen(getenv("CLPLAN_BUG_LOG"), "a") : NULL;
    if (log) {
        fprintf(log, "%s:%s %d\n", current->call, current->kind, (int)getpid());
        fclose(log);
    }
}

cl_int strike(void)
{
    if (is("linger")) { // which is no bug: a busy driver may take its time
        acted();
        sleep(2);
    }
    if (!is("error") && !is("segfault") && !is("abort") && !is("exit") && !is("hang"))
        return CL_SUCCESS;
    acted();
    if (is("error"))
        return CL_INVALID_OPERATION;
    fprintf(stderr, "layer: last words in %s\n", current->call);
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

__attribute__((constructor)) static void read_environment(void)
{
    char *text = strdup(getenv("CLPLAN_BUG") ? getenv("CLPLAN_BUG") : "");
    for (struct bug *b = bugs; text && b < bugs + MOST_BUGS; b++)
        sscanf(strsep(&text, ","), "%63[^:]:%63[^:]:%63s", b->call, b->kind, b->when);
    atexit(strike_in_exit_handler);
    if (getenv("CLPLAN_BUG_HANDLERS")) {
        signal(SIGTERM, exit_on_signal);
        signal(SIGQUIT, exit_on_signal);
    }
}
