// A test-only OpenCL layer (OPENCL_LAYERS) that plants bugs under a real driver.
// To add one, put its hooks in a new file in this folder. overlap.c is a short example.
//
//   CLPLAN_BUG=CALL:KIND[:WHEN], or several with commas between them, each in another call
//     CALL  write, read, copy, map (for reading), unmap (after writing), writer or checker
//           (the bundled kernels), kernel (any other), write-rect, read-rect, copy-rect, blocking (any
//           transfer that is), those that the other files name, or an API function for the kinds that kill, hang or fail.
//           Those kinds also take destructor and atexit, where an error is an exit status of 3
//     KIND  see the .c files
//     WHEN  always (the default), N for only the N-th such call, or N+ for it and all later ones
//   CLPLAN_BUG_LOG=FILE    gets a line each time the bug acts
//   CLPLAN_BUG_PRIVATE=1   plants on clplan's own queue instead of the plan's
//   CLPLAN_BUG_HANDLERS=1  turns SIGTERM and SIGQUIT into an exit status of 1
//   CLPLAN_LIVE_LOG=FILE   gets the number of live objects after each release of a queue or context
#include "../chain/chain.h"

// aims reports whether a bug is in a call, without counting it.
bool aims(const char *call);
// due counts a call, and reports whether the bug strikes it. queue may be NULL.
bool due(const char *call, cl_command_queue queue);
// is and acted are about the bug that aims or due last found. acted logs that it has changed something.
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

// instead stands in for a command that is not carried out, or fails. It returns whether it did.
bool instead(cl_command_queue queue, cl_int *status, EVENTS);
// reorder changes a transfer's wait list, with room for a new one, under a bug in ordering.
void reorder(cl_command_queue queue, bool is_write, cl_uint *waits, const cl_event **list, cl_event *room);
// misjudge changes a transfer's error, under a bug in validation.
cl_int misjudge(cl_int status, cl_command_queue queue, cl_event *event);

// new_user_event makes an event that is not counted as the program's. set_soon sets it from another thread, 30 ms later.
cl_event new_user_event(cl_command_queue queue);
void set_soon(cl_event event);

// created_event counts an event that the layer hands to the program. Several hooks may count the same one.
cl_int created_event(cl_int status, const cl_event *event);
