// A test-only OpenCL layer that writes each call which makes, moves or waits for something to CLPLAN_TRACE,
// with its arguments and a hash of its data. Handles are numbered as they are made.
// To trace more calls, put them in a new file in this folder. calls.c has examples.
#include "../chain/chain.h"

// number gives a new handle the next number, and id returns that number, or 0.
void number(const void *handle);
size_t id(const void *handle);
size_t hash(const void *bytes, size_t size);
size_t hash_rows(const uint8_t *first, size_t width, const size_t *region, size_t pitch, size_t slice);
size_t pixel_size(cl_mem image);
// callback_depth is above 0 in an event's callback, whose calls come at any time and so are marked.
extern _Thread_local int callback_depth;
// note writes one line.
void note(const char *name, const size_t *values, size_t count, cl_uint waits, const cl_event *list);

#define NOTE(name, waits, list, ...) note(#name, (size_t[]){__VA_ARGS__}, sizeof (size_t[]){__VA_ARGS__} / sizeof(size_t), waits, list)
#define SPREAD(...) __VA_ARGS__
// V spreads a vector of three, which may be NULL.
#define V(v) v ? v[0] : 0, v ? v[1] : 0, v ? v[2] : 0
// In these, the values to write follow the arguments. CALL is for a call that returns a status, and CREATE for one that returns a handle.
#define CALL(name, parameters, arguments, ...) \
    static cl_int CL_API_CALL my_##name parameters { NOTE(name, 0, NULL, __VA_ARGS__); return next->name arguments; } HOOK(name, my_##name)
#define CREATE(type, name, parameters, arguments, ...) \
    static type CL_API_CALL my_##name parameters { NOTE(name, 0, NULL, __VA_ARGS__); type it = next->name arguments; number(it); return it; } HOOK(name, my_##name)
// ENQUEUE is given only the parameters between the queue and the wait list, each with a comma after it.
// ENQUEUE_AS also takes a result type, and what follows the event.
#define ENQUEUE_AS(type, name, parameters, last, arguments, last_argument, ...)                                              \
    static type CL_API_CALL my_##name(cl_command_queue q, SPREAD parameters cl_uint n, const cl_event *w, cl_event *e SPREAD last) \
    {                                                                                                                        \
        NOTE(name, n, w, id(q), __VA_ARGS__);                                                                                \
        if (n > 0 && e >= w && e < w + n)                                                                                    \
            NOTE(an event that is part of its own wait list, 0, NULL, 0); /* which the specification forbids */              \
        type result = next->name(q, SPREAD arguments n, w, e SPREAD last_argument);                                          \
        number(*e);                                                                                                          \
        return result;                                                                                                       \
    } HOOK(name, my_##name)
#define ENQUEUE(name, parameters, arguments, ...) ENQUEUE_AS(cl_int, name, parameters, (), arguments, (), __VA_ARGS__)
typedef const size_t *vector;
