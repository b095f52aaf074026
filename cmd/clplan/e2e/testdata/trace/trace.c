// The trace's file, the numbers of handles, and hashes of data.
#include "trace.h"
#include <pthread.h>

static FILE *out;
static const void *handles[1 << 20];
static size_t numbers[1 << 20], made, numbered;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// The calls of threads come in no fixed order. So their lines are marked, and all that they make has one number.
enum { MADE_ON_A_THREAD = 1 << 20 };
static pthread_t first_thread;
static bool on_first_thread(void) { return pthread_equal(pthread_self(), first_thread); }

__attribute__((constructor)) static void open_trace(void)
{
    out = fopen(getenv("CLPLAN_TRACE"), "w");
    first_thread = pthread_self();
}

void number(const void *handle)
{
    pthread_mutex_lock(&lock);
    handles[++made] = handle;
    numbers[made] = on_first_thread() ? ++numbered : MADE_ON_A_THREAD;
    pthread_mutex_unlock(&lock);
}

size_t id(const void *handle)
{
    pthread_mutex_lock(&lock);
    size_t i = made;
    while (i > 0 && handles[i] != handle)
        i--;
    pthread_mutex_unlock(&lock);
    return numbers[i];
}

size_t hash(const void *bytes, size_t size)
{
    size_t h = 0;
    for (size_t i = 0; bytes && i < size; i++)
        h = h * 1099511628211u + ((const uint8_t *)bytes)[i];
    return h;
}

size_t hash_rows(const uint8_t *p, size_t width, const size_t *r, size_t pitch, size_t slice)
{
    size_t h = 0;
    pitch = pitch ? pitch : width, slice = slice ? slice : pitch * r[1];
    for (size_t i = 0; i < r[1] * r[2]; i++)
        h = h * 31 + hash(p + i / r[1] * slice + i % r[1] * pitch, width);
    return h;
}

size_t pixel_size(cl_mem image)
{
    size_t size = 0;
    next->clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof size, &size, NULL);
    return size;
}

void note(const char *name, const size_t *values, size_t count, cl_uint waits, const cl_event *list)
{
    flockfile(out);
    fprintf(out, callback_depth ? "callback: %s" : on_first_thread() ? "%s" : "thread: %s", name);
    for (size_t i = 0; i < count; i++)
        fprintf(out, " %zu", values[i]);
    for (cl_uint i = 0; i < waits; i++)
        fprintf(out, " after %zu", id(list[i]));
    fputc('\n', out);
    fflush(out);
    funlockfile(out);
}
