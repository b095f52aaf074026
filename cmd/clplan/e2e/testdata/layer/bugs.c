// The enqueues, and the bugs that change what they are asked to do.
#include "layer.h"

// side is one end of a transfer: an image, a buffer, or host memory if mem is NULL.
struct side {
    cl_mem mem;
    bool image;
    size_t origin[3]; // for a buffer outside a rectangle, its first is the offset
    unsigned char *host;
    size_t pitch, slice_pitch;
};

// transfer counts in pixels if a side is an image, and otherwise in bytes.
struct transfer {
    cl_command_queue queue;
    struct side from, to;
    size_t region[3];
    bool blocking, rect;
};

static size_t image_info(cl_mem image, cl_image_info name)
{
    size_t answer = 0;
    next->clGetImageInfo(image, name, sizeof answer, &answer, NULL);
    return answer;
}

static struct side image(cl_mem mem, const size_t *o) { return (struct side){.mem = mem, .image = true, .origin = {o[0], o[1], o[2]}}; }
static struct side buffer(cl_mem mem, size_t offset) { return (struct side){.mem = mem, .origin = {offset}}; }
static struct side host(const void *p, size_t pitch, size_t slice) { return (struct side){.host = (unsigned char *)p, .pitch = pitch, .slice_pitch = slice}; }
static struct side rectangle(cl_mem mem, const void *p, const size_t *o, size_t pitch, size_t slice)
{ return (struct side){mem, false, {o[0], o[1], o[2]}, (unsigned char *)p, pitch, slice}; }

static size_t pixel_size(struct transfer t)
{
    return t.from.image || t.to.image ? image_info(t.from.image ? t.from.mem : t.to.mem, CL_IMAGE_ELEMENT_SIZE) : 1;
}

static cl_int issue(struct transfer t, EVENTS)
{
    struct side f = t.from, o = t.to;
    if (t.rect && !f.mem)
        return next->clEnqueueWriteBufferRect(t.queue, o.mem, t.blocking, o.origin, f.origin, t.region, o.pitch, o.slice_pitch, f.pitch, f.slice_pitch, f.host, waits, list, event);
    if (t.rect && !o.mem)
        return next->clEnqueueReadBufferRect(t.queue, f.mem, t.blocking, f.origin, o.origin, t.region, f.pitch, f.slice_pitch, o.pitch, o.slice_pitch, o.host, waits, list, event);
    if (t.rect)
        return next->clEnqueueCopyBufferRect(t.queue, f.mem, o.mem, f.origin, o.origin, t.region, f.pitch, f.slice_pitch, o.pitch, o.slice_pitch, waits, list, event);
    if (!f.mem && o.image)
        return next->clEnqueueWriteImage(t.queue, o.mem, t.blocking, o.origin, t.region, f.pitch, f.slice_pitch, f.host, waits, list, event);
    if (!f.mem)
        return next->clEnqueueWriteBuffer(t.queue, o.mem, t.blocking, o.origin[0], t.region[0], f.host, waits, list, event);
    if (!o.mem && f.image)
        return next->clEnqueueReadImage(t.queue, f.mem, t.blocking, f.origin, t.region, o.pitch, o.slice_pitch, o.host, waits, list, event);
    if (!o.mem)
        return next->clEnqueueReadBuffer(t.queue, f.mem, t.blocking, f.origin[0], t.region[0], o.host, waits, list, event);
    if (f.image && o.image)
        return next->clEnqueueCopyImage(t.queue, f.mem, o.mem, f.origin, o.origin, t.region, waits, list, event);
    if (f.image)
        return next->clEnqueueCopyImageToBuffer(t.queue, f.mem, o.mem, f.origin, t.region, o.origin[0], waits, list, event);
    if (o.image)
        return next->clEnqueueCopyBufferToImage(t.queue, f.mem, o.mem, f.origin[0], o.origin, t.region, waits, list, event);
    return next->clEnqueueCopyBuffer(t.queue, f.mem, o.mem, f.origin[0], o.origin[0], t.region[0], waits, list, event);
}

// exchange_with moves the rows between a side of a transfer and their copy, and waits.
static void exchange_with(struct transfer t, struct side s, struct rows r, bool back)
{
    if (!s.mem) {
        size_t rows = t.region[1], width = r.width * r.count / (rows * t.region[2]);
        size_t pitch = s.pitch ? s.pitch : width, slice = s.slice_pitch ? s.slice_pitch : rows * pitch;
        for (size_t i = 0; i < rows * t.region[2]; i++) {
            unsigned char *there = s.host + s.origin[0] + (s.origin[1] + i % rows) * pitch + (s.origin[2] + i / rows) * slice, *here = r.bytes + i * width;
            memcpy(back ? there : here, back ? here : there, width);
        }
        return;
    }
    t.from = back ? host(r.bytes, 0, 0) : s, t.to = back ? s : host(r.bytes, 0, 0);
    if (!s.image && !t.rect)
        t.region[0] = r.width * r.count;
    issue(t, 0, NULL, NULL);
    driver->clFinish(t.queue);
}

// fetch copies out what a transfer wrote. Plain bytes are taken as rows of 16-byte pixels, if they divide so.
static struct rows fetch(struct transfer t)
{
    size_t pixel = pixel_size(t), count = t.region[1] * t.region[2];
    struct rows r = {malloc(t.region[0] * count * pixel), t.region[0] * pixel, count, pixel};
    if (pixel == 1 && count == 1 && r.width % 64 == 0)
        r.pixel = 16, r.width /= 4, r.count = 4;
    driver->clFinish(t.queue);
    exchange_with(t, t.to, r, false);
    return r;
}

// spoil mangles what a transfer wrote. That counts as acting only if a byte changes.
static void spoil(struct transfer t)
{
    if (!mangles())
        return;
    struct rows r = fetch(t);
    void *before = memcpy(malloc(r.width * r.count), r.bytes, r.width * r.count);
    if (mangle(r), memcmp(before, r.bytes, r.width * r.count) != 0) {
        acted();
        exchange_with(t, t.to, r, true);
    }
    free(before);
    free(r.bytes);
}

bool instead(cl_command_queue queue, cl_int *status, EVENTS)
{
    if ((*status = strike()))
        return true;
    if (is("drop") || is("early")) {
        acted();
        *status = driver->clEnqueueMarkerWithWaitList(queue, waits, list, event);
        return true;
    }
    if (is("failed-event")) {
        acted();
        *event = new_user_event(queue);
        driver->clSetUserEventStatus(*event, CL_OUT_OF_RESOURCES);
        return true;
    }
    return false;
}

// postponed is a command that was reported complete early. It runs after the next one has been waited for.
static struct transfer postponed;
static int postponed_for;

static void catch_up(void)
{
    if (postponed_for > 0 && --postponed_for == 0) {
        issue(postponed, 0, NULL, NULL);
        driver->clFinish(postponed.queue);
    }
}

static bool has_layers_as_rows(struct side s)
{
    return s.image && image_info(s.mem, CL_IMAGE_ARRAY_SIZE) > 0 && image_info(s.mem, CL_IMAGE_HEIGHT) == 0;
}

// distort changes a transfer's arguments, and reports whether the kind is one that does and applies to it.
static bool distort(struct transfer *t)
{
    size_t pixel = pixel_size(*t), width = t->region[0] * pixel;
    struct side *on_host = !t->from.mem ? &t->from : !t->to.mem ? &t->to : NULL;
    bool fits = t->to.image && t->to.origin[0] + t->region[0] < image_info(t->to.mem, CL_IMAGE_WIDTH);
    bool source_fits = t->from.image && t->from.origin[0] + t->region[0] < image_info(t->from.mem, CL_IMAGE_WIDTH);
    if (is("short-row") && t->region[1] > 1)
        t->region[1]--;
    else if (is("half") && t->region[1] > 1)
        t->region[1] /= 2;
    else if (is("source-row") && t->from.image && t->from.origin[1] > 0)
        t->from.origin[1]--;
    else if (is("short-slice") && t->region[2] > 1)
        t->region[2]--;
    else if (is("no-slice") && (t->from.origin[2] > 0 || t->to.origin[2] > 0))
        t->from.origin[2] = t->to.origin[2] = 0;
    else if (is("no-host-pitch") && on_host && on_host->pitch > width && t->region[1] > 1)
        on_host->pitch = on_host->slice_pitch = 0;
    else if (is("no-slice-pitch") && (t->region[2] > 1 || has_layers_as_rows(t->from) || has_layers_as_rows(t->to)) && (t->from.slice_pitch || t->to.slice_pitch))
        t->from.slice_pitch = t->to.slice_pitch = 0;
    else if (is("exchange-pitches") && t->rect && t->region[1] > 1 && t->from.pitch != t->to.pitch) {
        struct side from = t->from;
        t->from.pitch = t->to.pitch, t->from.slice_pitch = t->to.slice_pitch, t->to.pitch = from.pitch, t->to.slice_pitch = from.slice_pitch;
    } else if (is("wrap") && (t->from.origin[0] | t->to.origin[0]) >> 32)
        t->from.origin[0] &= 0xFFFFFFFF, t->to.origin[0] &= 0xFFFFFFFF;
    else if (is("short-column") && t->region[0] > 1) {
        if (on_host && !on_host->pitch)
            on_host->pitch = width;
        t->region[0]--;
    } else if (is("spill") && fits && source_fits)
        t->region[0]++;
    else if (is("source-origin") && source_fits)
        t->from.origin[0]++;
    else if (is("target-origin") && fits)
        t->to.origin[0]++;
    else if (is("no-origin") && t->to.image && t->to.origin[0] > 0)
        t->to.origin[0] = t->to.origin[1] = 0;
    else
        return false;
    return true;
}

// repitch redoes a transfer with host memory row by row, with rows one pixel too close.
static bool repitch(struct transfer t)
{
    if (!is("pitch") || t.region[1] == 1 || (t.from.mem && t.to.mem))
        return false;
    struct side *on_host = t.from.mem ? &t.to : &t.from, *on_device = t.from.mem ? &t.from : &t.to;
    size_t rows = t.region[1], pitch = (t.region[0] - 1) * pixel_size(t);
    t.region[1] = 1;
    for (size_t y = 0; y < rows; y++, on_host->host += pitch, on_device->origin[1]++)
        issue(t, 0, NULL, NULL);
    return true;
}

static cl_int transfer(const char *call, struct transfer t, EVENTS)
{
    cl_int status;
    catch_up();
    if (!(t.blocking && due("blocking", t.queue)) && !due(call, t.queue)) {
        cl_event reordered[64];
        reorder(t.queue, t.from.mem == NULL, &waits, &list, reordered);
        return created_event(misjudge(issue(t, waits, list, event), t.queue, event), event);
    }
    if (is("early") && !postponed_for)
        postponed = t, postponed_for = 3;
    if (instead(t.queue, &status, waits, list, event))
        return created_event(status, event);
    if (repitch(t)) {
        acted();
        return created_event(driver->clEnqueueMarkerWithWaitList(t.queue, waits, list, event), event);
    }
    if (distort(&t))
        acted();
    status = issue(t, waits, list, event);
    size_t pixel = pixel_size(t);
    spoil(t);
    if (!t.to.mem && is("gaps") && t.to.pitch > t.region[0] * pixel)
        acted(), driver->clFinish(t.queue), t.to.host[t.region[0] * pixel] ^= 0xFF;
    if (!t.to.mem && (is("overrun") || is("underrun"))) {
        acted(), driver->clFinish(t.queue);
        t.to.host[is("overrun") ? (long)(t.region[0] * t.region[1] * pixel) : -1] ^= 0xFF;
    }
    return created_event(status, event);
}

#define REGION(r) {r[0], r[1], r[2]}

#define TRANSFER(call, ...) { return transfer(call, (struct transfer){.queue = q, __VA_ARGS__}, waits, list, event); }
#define PITCHES size_t ap, size_t as, size_t bp, size_t bs

static cl_int CL_API_CALL write_image(cl_command_queue q, cl_mem m, cl_bool b, const size_t *o, const size_t *r, size_t pitch, size_t slice, const void *p, EVENTS)
TRANSFER("write", host(p, pitch, slice), image(m, o), REGION(r), b)
static cl_int CL_API_CALL read_image(cl_command_queue q, cl_mem m, cl_bool b, const size_t *o, const size_t *r, size_t pitch, size_t slice, void *p, EVENTS)
TRANSFER("read", image(m, o), host(p, pitch, slice), REGION(r), b)
static cl_int CL_API_CALL write_buffer(cl_command_queue q, cl_mem m, cl_bool b, size_t o, size_t n, const void *p, EVENTS)
TRANSFER("write", host(p, 0, 0), buffer(m, o), {n, 1, 1}, b)
static cl_int CL_API_CALL read_buffer(cl_command_queue q, cl_mem m, cl_bool b, size_t o, size_t n, void *p, EVENTS)
TRANSFER("read", buffer(m, o), host(p, 0, 0), {n, 1, 1}, b)
static cl_int CL_API_CALL copy_image(cl_command_queue q, cl_mem a, cl_mem b, const size_t *ao, const size_t *bo, const size_t *r, EVENTS)
TRANSFER("copy", image(a, ao), image(b, bo), REGION(r))
static cl_int CL_API_CALL copy_to_buffer(cl_command_queue q, cl_mem a, cl_mem b, const size_t *ao, const size_t *r, size_t bo, EVENTS)
TRANSFER("copy", image(a, ao), buffer(b, bo), REGION(r))
static cl_int CL_API_CALL copy_to_image(cl_command_queue q, cl_mem a, cl_mem b, size_t ao, const size_t *bo, const size_t *r, EVENTS)
TRANSFER("copy", buffer(a, ao), image(b, bo), REGION(r))
static cl_int CL_API_CALL copy_buffer(cl_command_queue q, cl_mem a, cl_mem b, size_t ao, size_t bo, size_t n, EVENTS)
TRANSFER("copy", buffer(a, ao), buffer(b, bo), {n, 1, 1})
static cl_int CL_API_CALL write_rect(cl_command_queue q, cl_mem m, cl_bool b, const size_t *ao, const size_t *bo, const size_t *r, PITCHES, const void *p, EVENTS)
TRANSFER("write-rect", rectangle(NULL, p, bo, bp, bs), rectangle(m, NULL, ao, ap, as), REGION(r), b, true)
static cl_int CL_API_CALL read_rect(cl_command_queue q, cl_mem m, cl_bool b, const size_t *ao, const size_t *bo, const size_t *r, PITCHES, void *p, EVENTS)
TRANSFER("read-rect", rectangle(m, NULL, ao, ap, as), rectangle(NULL, p, bo, bp, bs), REGION(r), b, true)
static cl_int CL_API_CALL copy_rect(cl_command_queue q, cl_mem a, cl_mem b, const size_t *ao, const size_t *bo, const size_t *r, PITCHES, EVENTS)
TRANSFER("copy-rect", rectangle(a, NULL, ao, ap, as), rectangle(b, NULL, bo, bp, bs), REGION(r), false, true)

// With a bug in map, unmap or user events, a mapping is a copy, as on a GPU: a read fills it and a write ends it.
static struct mapping {
    struct transfer in;
    bool writes;
} mappings[16];

static bool copies_mappings(void)
{
    return aims("map") || aims("unmap") || aims("user-event");
}

static void *map(struct transfer t, cl_map_flags flags, size_t *pitch, size_t *slice, EVENTS, cl_int *status)
{
    size_t pixel = pixel_size(t), width = t.region[0] * pixel;
    t.to = host(calloc(t.region[1] * t.region[2] + 1, width), 0, 0);
    if (pitch)
        *pitch = width, *slice = image_info(t.from.mem, CL_IMAGE_HEIGHT) ? width * t.region[1] : width;
    struct mapping *m = mappings;
    while (m->in.queue)
        m++;
    *m = (struct mapping){t, flags != CL_MAP_READ};
    if (flags == CL_MAP_READ && aims("map") && is("bad-pointer") && due("map", t.queue)) {
        acted();
        t.to.host = (void *)0x10000;
        *status = created_event(driver->clEnqueueMarkerWithWaitList(t.queue, waits, list, event), event);
    } else
        *status = transfer(flags == CL_MAP_READ ? "map" : "", t, waits, list, event);
    return *status ? NULL : t.to.host;
}

static void *CL_API_CALL map_image(cl_command_queue q, cl_mem m, cl_bool b, cl_map_flags f, const size_t *o, const size_t *r, size_t *pitch, size_t *slice, EVENTS, cl_int *status)
{
    if (copies_mappings())
        return map((struct transfer){.queue = q, .from = image(m, o), .region = REGION(r), .blocking = b}, f, pitch, slice, waits, list, event, status);
    catch_up();
    void *p = next->clEnqueueMapImage(q, m, b, f, o, r, pitch, slice, waits, list, event, status);
    created_event(*status, event);
    return p;
}

static void *CL_API_CALL map_buffer(cl_command_queue q, cl_mem m, cl_bool b, cl_map_flags f, size_t o, size_t n, EVENTS, cl_int *status)
{
    if (copies_mappings())
        return map((struct transfer){.queue = q, .from = buffer(m, o), .region = {n, 1, 1}, .blocking = b}, f, NULL, NULL, waits, list, event, status);
    catch_up();
    void *p = next->clEnqueueMapBuffer(q, m, b, f, o, n, waits, list, event, status);
    created_event(*status, event);
    return p;
}

static cl_int CL_API_CALL unmap(cl_command_queue q, cl_mem mem, void *p, EVENTS)
{
    for (struct mapping *m = mappings; m < mappings + sizeof mappings / sizeof *m; m++) {
        if (!m->in.queue || m->in.to.host != p)
            continue;
        m->in.queue = NULL; // the copy is never freed, since a postponed command may use it
        if (!m->writes)
            return created_event(driver->clEnqueueMarkerWithWaitList(q, waits, list, event), event);
        return transfer("unmap", (struct transfer){.queue = q, m->in.to, m->in.from, REGION(m->in.region)}, waits, list, event);
    }
    return created_event(next->clEnqueueUnmapMemObject(q, mem, p, waits, list, event), event);
}

// Some arguments that were last set: for a bundled kernel, its object and its box.
static cl_mem target;
static cl_uint box[4], slices[4];

static cl_int CL_API_CALL set_argument(cl_kernel k, cl_uint index, size_t size, const void *value)
{
    if (index == 0 && size == sizeof target && value)
        memcpy(&target, value, size);
    if (index == 1 && size == sizeof box && value)
        memcpy(box, value, size);
    if (index == 4 && size == sizeof slices && value)
        memcpy(slices, value, size);
    return next->clSetKernelArg(k, index, size, value);
}

static cl_int CL_API_CALL launch(cl_command_queue q, cl_kernel k, cl_uint n, const size_t *offset, const size_t *global, const size_t *local, EVENTS)
{
    static const size_t one_across[3] = {1};
    char name[64] = "";
    cl_int status;
    catch_up();
    next->clGetKernelInfo(k, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    bool writes = strcmp(name, "write_data") == 0, checks = strcmp(name, "check_data") == 0;
    if (!due(writes ? "writer" : checks ? "checker" : "kernel", q))
        return created_event(next->clEnqueueNDRangeKernel(q, k, n, offset, global, local, waits, list, event), event);
    if (instead(q, &status, waits, list, event))
        return created_event(status, event);
    if (is("offset"))
        acted(), offset = one_across;
    size_t origin[3] = {box[0], box[1], slices[0]};
    struct transfer pixels = {.queue = q, .to = image(target, origin), .region = {box[2], box[3], slices[1]}};
    bool spoils = n >= 2 && (writes || checks);
    // A checker sees spoiled pixels, which are put right after it.
    struct rows right = {0};
    if (checks && spoils) {
        right = fetch(pixels);
        spoil(pixels);
    }
    status = next->clEnqueueNDRangeKernel(q, k, n, offset, global, local, waits, list, event);
    if (right.bytes)
        exchange_with(pixels, pixels.to, right, true);
    else if (spoils)
        spoil(pixels);
    free(right.bytes);
    return created_event(status, event);
}

HOOK(clEnqueueWriteImage, write_image)
HOOK(clEnqueueReadImage, read_image)
HOOK(clEnqueueWriteBuffer, write_buffer)
HOOK(clEnqueueReadBuffer, read_buffer)
HOOK(clEnqueueCopyImage, copy_image)
HOOK(clEnqueueCopyBuffer, copy_buffer)
HOOK(clEnqueueCopyImageToBuffer, copy_to_buffer)
HOOK(clEnqueueCopyBufferToImage, copy_to_image)
HOOK(clEnqueueMapImage, map_image)
HOOK(clEnqueueMapBuffer, map_buffer)
HOOK(clEnqueueUnmapMemObject, unmap)
HOOK(clEnqueueWriteBufferRect, write_rect)
HOOK(clEnqueueReadBufferRect, read_rect)
HOOK(clEnqueueCopyBufferRect, copy_rect)
HOOK(clSetKernelArg, set_argument)
HOOK(clEnqueueNDRangeKernel, launch)
