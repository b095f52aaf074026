// Bugs that only the devices with CLPLAN_BUG_DEVICE in their name have, so that another can be the reference:
//   compiler:replace  builds each source with CLPLAN_BUG_NEW in the place of CLPLAN_BUG_OLD
//   upload:bit        flips a bit in each clEnqueueWriteBuffer of CLPLAN_BUG_SIZE bytes
#include "layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_faulty(cl_context context)
{
    cl_device_id devices[8];
    char name[256] = "";
    const char *faulty = getenv("CLPLAN_BUG_DEVICE");
    driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL);
    driver->clGetDeviceInfo(devices[0], CL_DEVICE_NAME, sizeof name, name, NULL);
    return !faulty || strstr(name, faulty);
}

static cl_program CL_API_CALL create_program(cl_context context, cl_uint count, const char **texts, const size_t *lengths, cl_int *status)
{
    if (count != 1 || !due("compiler", NULL) || !is("replace") || !is_faulty(context))
        return next->clCreateProgramWithSource(context, count, texts, lengths, status);
    const char *old = getenv("CLPLAN_BUG_OLD");
    const char *replacement = getenv("CLPLAN_BUG_NEW");
    char *source = lengths && lengths[0] ? strndup(texts[0], lengths[0]) : strdup(texts[0]);
    char *found = strstr(source, old);
    if (found) {
        acted();
        char *changed = malloc(strlen(source) + strlen(replacement) + 1);
        sprintf(changed, "%.*s%s%s", (int)(found - source), source, replacement, found + strlen(old));
        free(source);
        source = changed;
    }
    cl_program program = next->clCreateProgramWithSource(context, 1, (const char **)&source, NULL, status);
    free(source);
    return program;
}
HOOK(clCreateProgramWithSource, create_program)

static cl_int CL_API_CALL write_buffer(cl_command_queue q, cl_mem to, cl_bool blocking, size_t offset, size_t size, const void *from, EVENTS)
{
    if (!aims("upload") || size != strtoul(getenv("CLPLAN_BUG_SIZE"), NULL, 10))
        return next->clEnqueueWriteBuffer(q, to, blocking, offset, size, from, waits, list, event);
    cl_context context;
    driver->clGetCommandQueueInfo(q, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    if (!is_faulty(context) || !due("upload", q) || !is("bit"))
        return next->clEnqueueWriteBuffer(q, to, blocking, offset, size, from, waits, list, event);
    acted();
    unsigned char *changed = memcpy(malloc(size), from, size);
    changed[size / 8 * 4 + 2] ^= 0x10;
    cl_int status = next->clEnqueueWriteBuffer(q, to, CL_TRUE, offset, size, changed, waits, list, event);
    free(changed);
    return status;
}
HOOK(clEnqueueWriteBuffer, write_buffer)
