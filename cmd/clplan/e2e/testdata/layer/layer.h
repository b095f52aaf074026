// A test-only OpenCL layer (OPENCL_LAYERS) that plants one bug under a real driver.
//
//   CLPLAN_BUG=CALL:KIND[:WHEN]
//     CALL  write, read, copy, map (for reading), unmap (after writing), writer or checker
//           (the bundled kernels), kernel (any other), write-rect, read-rect, copy-rect, blocking (any
//           transfer that is), those in fills.c and order.c, or an API function for the kinds that kill, hang or fail.
//           Those kinds also take destructor and atexit, where an error is an exit status of 3
//     KIND  see the .c files
//     WHEN  always (the default), N for only the N-th such call, or N+ for it and all later ones
//   CLPLAN_BUG_LOG=FILE    gets a line each time the bug acts
//   CLPLAN_BUG_PRIVATE=1   plants on clplan's own queue instead of the plan's
//   CLPLAN_BUG_HANDLERS=1  turns SIGTERM and SIGQUIT into an exit status of 1
//   CLPLAN_LIVE_LOG=FILE   gets the number of live objects after each release of a queue or context
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_layer.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const struct _cl_icd_dispatch *next;
extern struct _cl_icd_dispatch own;

// aims reports whether the bug is in a call, without counting it.
bool aims(const char *call);
// due counts a call, and reports whether the bug strikes it. queue may be NULL.
bool due(const char *call, cl_command_queue queue);
bool is(const char *kind);
void acted(void);
// strike kills or hangs the process, or returns an error code, if that is the kind. Else it returns 0.
cl_int strike(void);

// rows is a copy of what a command wrote, tightly packed.
struct rows {
    unsigned char *bytes;
    size_t width, count, pixel; // width is in bytes
};

// mangles reports whether the kind is one of those with which mangle spoils rows.
bool mangles(void);
void mangle(struct rows r);

#define EVENTS cl_uint waits, const cl_event *list, cl_event *event
// instead stands in for a command that is not carried out, or fails. It returns whether it did.
bool instead(cl_command_queue queue, cl_int *status, EVENTS);
// reorder changes a transfer's wait list, with room for a new one, under a bug in ordering.
void reorder(cl_command_queue queue, bool is_write, cl_uint *waits, const cl_event **list, cl_event *room);
// misjudge changes a transfer's error, under a bug in validation.
cl_int misjudge(cl_int status, cl_command_queue queue, cl_event *event);

void plant_bugs(void);
void plant_in_fills_and_views(void);
void plant_in_ordering(void);
void count_objects(void);
// created_event counts an event that the layer hands to the program.
cl_int created_event(cl_int status, const cl_event *event);
