// What the test layers (OPENCL_LAYERS) share: hooks that register themselves.
//
// Each .c file that includes this is one link of a chain that ends at the driver, so any number of files
// may hook one call. A file names its hooks with HOOK, and passes calls on through next.
#pragma once
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_layer.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct link {
    struct _cl_icd_dispatch hooks, next;
    struct link *earlier;
};

void add_link(struct link *link);

static struct link this_file;
__attribute__((constructor)) static void add_this_file(void) { add_link(&this_file); }

// next is the rest of the chain. driver goes past every hook, for calls that the layer makes for itself.
static const struct _cl_icd_dispatch *const next __attribute__((unused)) = &this_file.next;
extern const struct _cl_icd_dispatch *driver;

// HOOK makes an OpenCL call go to a function of this file.
#define HOOK(call, function) \
    __attribute__((constructor)) static void hook_##call(void) { this_file.hooks.call = function; }

// EVENTS are the last parameters of an enqueue.
#define EVENTS cl_uint waits, const cl_event *list, cl_event *event
