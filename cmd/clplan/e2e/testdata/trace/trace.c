// The trace's file, the numbers of handles, and hashes of data.
#include "trace.h"

static FILE *out;
static const void *handles[1 << 20];
static size_t made;

__attribute__((constructor)) static void open_trace(void) { out = fopen(getenv("CLPLAN_TRACE"), "w"); }

void number(const void *handle) { handles[++made] = handle; }

size_t id(const void *handle)
{
    for (size_t i = made; i > 0; i--)
        if (handles[i] == handle)
            return i;
    return 0;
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
    fputs(name, out);
    for (size_t i = 0; i < count; i++)
        fprintf(out, " %zu", values[i]);
    for (cl_uint i = 0; i < waits; i++)
        fprintf(out, " after %zu", id(list[i]));
    fputc('\n', out);
    fflush(out);
}
