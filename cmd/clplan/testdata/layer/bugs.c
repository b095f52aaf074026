// The enqueues, and the bugs that change what they are asked to do.
#include "layer.h"

#define EVENTS cl_uint waits, const cl_event *list, cl_event *event

// side is one end of a transfer: an image, a buffer, or host memory if mem is NULL.
struct side {
    cl_mem mem;
    bool image;
    size_t origin[3]; // for a buffer, its first is the offset
    unsigned char *host;
    size_t pitch;
};

// transfer counts in pixels if a side is an image, and otherwise in bytes.
struct transfer {
    cl_command_queue queue;
    struct side from, to;
    size_t region[3];
};

static size_t image_info(cl_mem image, cl_image_info name)
{
    size_t answer = 0;
    next->clGetImageInfo(image, name, sizeof answer, &answer, NULL);
    return answer;
}

static struct side image(cl_mem mem, const size_t *o) { return (struct side){.mem = mem, .image = true, .origin = {o[0], o[1], o[2]}}; }
static struct side buffer(cl_mem mem, size_t offset) { return (struct side){.mem = mem, .origin = {offset}}; }
static struct side host(const void *p, size_t pitch) { return (struct side){.host = (unsigned char *)p, .pitch = pitch}; }

static size_t pixel_size(struct transfer t)
{
    return t.from.image || t.to.image ? image_info(t.from.image ? t.from.mem : t.to.mem, CL_IMAGE_ELEMENT_SIZE) : 1;
}

static cl_int issue(struct transfer t, EVENTS)
{
    struct side f = t.from, o = t.to;
    if (!f.mem && o.image)
        return next->clEnqueueWriteImage(t.queue, o.mem, 0, o.origin, t.region, f.pitch, 0, f.host, waits, list, event);
    if (!f.mem)
        return next->clEnqueueWriteBuffer(t.queue, o.mem, 0, o.origin[0], t.region[0], f.host, waits, list, event);
    if (!o.mem && f.image)
        return next->clEnqueueReadImage(t.queue, f.mem, 0, f.origin, t.region, o.pitch, 0, o.host, waits, list, event);
    if (!o.mem)
        return next->clEnqueueReadBuffer(t.queue, f.mem, 0, f.origin[0], t.region[0], o.host, waits, list, event);
    if (f.image && o.image)
        return next->clEnqueueCopyImage(t.queue, f.mem, o.mem, f.origin, o.origin, t.region, waits, list, event);
    if (f.image)
        return next->clEnqueueCopyImageToBuffer(t.queue, f.mem, o.mem, f.origin, t.region, o.origin[0], waits, list, event);
    if (o.image)
        return next->clEnqueueCopyBufferToImage(t.queue, f.mem, o.mem, f.origin[0], o.origin, t.region, waits, list, event);
    return next->clEnqueueCopyBuffer(t.queue, f.mem, o.mem, f.origin[0], o.origin[0], t.region[0], waits, list, event);
}

// exchange_with moves the rows between a side and their copy, and waits.
static void exchange_with(cl_command_queue queue, struct side s, struct rows r, bool back)
{
    if (!s.mem) {
        for (size_t y = 0; y < r.count; y++) {
            unsigned char *there = s.host + y * (s.pitch ? s.pitch : r.width), *here = r.bytes + y * r.width;
            memcpy(back ? there : here, back ? here : there, r.width);
        }
        return;
    }
    struct transfer t = {queue, back ? host(r.bytes, 0) : s, back ? s : host(r.bytes, 0), {r.width / r.pixel, r.count, 1}};
    if (!s.image)
        t.region[0] = r.width * r.count;
    issue(t, 0, NULL, NULL);
    next->clFinish(queue);
}

// fetch copies out a region of a side. Plain bytes are taken as rows of 16-byte pixels, if they divide so.
static struct rows fetch(cl_command_queue queue, struct side s, const size_t *region, size_t pixel)
{
    struct rows r = {malloc(region[0] * region[1] * pixel), region[0] * pixel, region[1], pixel};
    if (pixel == 1 && r.width % 64 == 0)
        r.pixel = 16, r.width /= 4, r.count = 4;
    next->clFinish(queue);
    exchange_with(queue, s, r, false);
    return r;
}

// spoil mangles a region of a side. That counts as acting only if a byte changes.
static void spoil(cl_command_queue queue, struct side s, const size_t *region, size_t pixel)
{
    struct rows r = fetch(queue, s, region, pixel);
    void *before = memcpy(malloc(r.width * r.count), r.bytes, r.width * r.count);
    if (mangle(r) && memcmp(before, r.bytes, r.width * r.count) != 0) {
        acted();
        exchange_with(queue, s, r, true);
    }
    free(before);
    free(r.bytes);
}

// instead stands in for a command that is not carried out, or fails. It returns whether it did.
static bool instead(cl_command_queue queue, cl_int *status, EVENTS)
{
    if ((*status = strike()))
        return true;
    if (is("drop") || is("early")) {
        acted();
        *status = next->clEnqueueMarkerWithWaitList(queue, waits, list, event);
        return true;
    }
    if (is("failed-event")) {
        acted();
        cl_context context;
        next->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
        *event = next->clCreateUserEvent(context, status);
        next->clSetUserEventStatus(*event, CL_OUT_OF_RESOURCES);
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
        next->clFinish(postponed.queue);
    }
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
    else if (is("short-column")) {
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
    if (!due(call, t.queue))
        return created_event(issue(t, waits, list, event), event);
    if (is("early") && !postponed_for)
        postponed = t, postponed_for = 3;
    if (instead(t.queue, &status, waits, list, event))
        return created_event(status, event);
    if (repitch(t)) {
        acted();
        return created_event(next->clEnqueueMarkerWithWaitList(t.queue, waits, list, event), event);
    }
    if (distort(&t))
        acted();
    status = issue(t, waits, list, event);
    size_t pixel = pixel_size(t);
    spoil(t.queue, t.to, t.region, pixel);
    if (!t.to.mem && (is("overrun") || is("underrun"))) {
        acted();
        t.to.host[is("overrun") ? (long)(t.region[0] * t.region[1] * pixel) : -1] ^= 0xFF;
    }
    return created_event(status, event);
}

#define REGION(r) {r[0], r[1], r[2]}

static cl_int CL_API_CALL write_image(cl_command_queue q, cl_mem m, cl_bool, const size_t *o, const size_t *r, size_t pitch, size_t, const void *p, EVENTS)
{ return transfer("write", (struct transfer){q, host(p, pitch), image(m, o), REGION(r)}, waits, list, event); }
static cl_int CL_API_CALL read_image(cl_command_queue q, cl_mem m, cl_bool, const size_t *o, const size_t *r, size_t pitch, size_t, void *p, EVENTS)
{ return transfer("read", (struct transfer){q, image(m, o), host(p, pitch), REGION(r)}, waits, list, event); }
static cl_int CL_API_CALL write_buffer(cl_command_queue q, cl_mem m, cl_bool, size_t o, size_t n, const void *p, EVENTS)
{ return transfer("write", (struct transfer){q, host(p, 0), buffer(m, o), {n, 1, 1}}, waits, list, event); }
static cl_int CL_API_CALL read_buffer(cl_command_queue q, cl_mem m, cl_bool, size_t o, size_t n, void *p, EVENTS)
{ return transfer("read", (struct transfer){q, buffer(m, o), host(p, 0), {n, 1, 1}}, waits, list, event); }
static cl_int CL_API_CALL copy_image(cl_command_queue q, cl_mem a, cl_mem b, const size_t *ao, const size_t *bo, const size_t *r, EVENTS)
{ return transfer("copy", (struct transfer){q, image(a, ao), image(b, bo), REGION(r)}, waits, list, event); }
static cl_int CL_API_CALL copy_to_buffer(cl_command_queue q, cl_mem a, cl_mem b, const size_t *ao, const size_t *r, size_t bo, EVENTS)
{ return transfer("copy", (struct transfer){q, image(a, ao), buffer(b, bo), REGION(r)}, waits, list, event); }
static cl_int CL_API_CALL copy_to_image(cl_command_queue q, cl_mem a, cl_mem b, size_t ao, const size_t *bo, const size_t *r, EVENTS)
{ return transfer("copy", (struct transfer){q, buffer(a, ao), image(b, bo), REGION(r)}, waits, list, event); }
static cl_int CL_API_CALL copy_buffer(cl_command_queue q, cl_mem a, cl_mem b, size_t ao, size_t bo, size_t n, EVENTS)
{ return transfer("copy", (struct transfer){q, buffer(a, ao), buffer(b, bo), {n, 1, 1}}, waits, list, event); }

// With a bug in map or unmap, a mapping is a copy, as on a GPU: a read fills it and a write ends it.
static struct mapping {
    struct transfer in;
    bool writes;
} mappings[16];

static bool copies_mappings(void)
{
    const char *bug = getenv("CLPLAN_BUG");
    return bug && (strncmp(bug, "map:", 4) == 0 || strncmp(bug, "unmap:", 6) == 0);
}

static void *map(struct transfer t, cl_map_flags flags, size_t *pitch, EVENTS, cl_int *status)
{
    size_t pixel = pixel_size(t), width = t.region[0] * pixel;
    t.to = host(calloc(t.region[1] + 1, width), 0);
    if (pitch)
        *pitch = width;
    struct mapping *m = mappings;
    while (m->in.queue)
        m++;
    *m = (struct mapping){t, flags != CL_MAP_READ};
    if (flags == CL_MAP_READ && is("bad-pointer") && due("map", t.queue)) {
        acted();
        t.to.host = (void *)0x10000;
        *status = created_event(next->clEnqueueMarkerWithWaitList(t.queue, waits, list, event), event);
    } else
        *status = transfer(flags == CL_MAP_READ ? "map" : "", t, waits, list, event);
    return *status ? NULL : t.to.host;
}

static void *CL_API_CALL map_image(cl_command_queue q, cl_mem m, cl_bool b, cl_map_flags f, const size_t *o, const size_t *r, size_t *pitch, size_t *slice, EVENTS, cl_int *status)
{
    if (copies_mappings())
        return map((struct transfer){.queue = q, .from = image(m, o), .region = REGION(r)}, f, pitch, waits, list, event, status);
    catch_up();
    void *p = next->clEnqueueMapImage(q, m, b, f, o, r, pitch, slice, waits, list, event, status);
    created_event(*status, event);
    return p;
}

static void *CL_API_CALL map_buffer(cl_command_queue q, cl_mem m, cl_bool b, cl_map_flags f, size_t o, size_t n, EVENTS, cl_int *status)
{
    if (copies_mappings())
        return map((struct transfer){.queue = q, .from = buffer(m, o), .region = {n, 1, 1}}, f, NULL, waits, list, event, status);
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
            return created_event(next->clEnqueueMarkerWithWaitList(q, waits, list, event), event);
        return transfer("unmap", (struct transfer){q, m->in.to, m->in.from, REGION(m->in.region)}, waits, list, event);
    }
    return created_event(next->clEnqueueUnmapMemObject(q, mem, p, waits, list, event), event);
}

// The first two arguments that were last set: for a bundled kernel, its object and its box.
static cl_mem target;
static cl_uint box[4];

static cl_int CL_API_CALL set_argument(cl_kernel k, cl_uint index, size_t size, const void *value)
{
    if (index == 0 && size == sizeof target && value)
        memcpy(&target, value, size);
    if (index == 1 && size == sizeof box && value)
        memcpy(box, value, size);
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
    size_t origin[3] = {box[0], box[1]}, region[3] = {box[2], box[3], 1};
    struct side pixels = image(target, origin);
    size_t pixel = n == 2 && (writes || checks) ? image_info(target, CL_IMAGE_ELEMENT_SIZE) : 0;
    // A checker sees spoiled pixels, which are put right after it.
    struct rows right = {0};
    if (checks && pixel) {
        right = fetch(q, pixels, region, pixel);
        spoil(q, pixels, region, pixel);
    }
    status = next->clEnqueueNDRangeKernel(q, k, n, offset, global, local, waits, list, event);
    if (right.bytes)
        exchange_with(q, pixels, right, true);
    else if (pixel)
        spoil(q, pixels, region, pixel);
    free(right.bytes);
    return created_event(status, event);
}

void plant_bugs(void)
{
    own.clEnqueueWriteImage = write_image, own.clEnqueueReadImage = read_image;
    own.clEnqueueWriteBuffer = write_buffer, own.clEnqueueReadBuffer = read_buffer;
    own.clEnqueueCopyImage = copy_image, own.clEnqueueCopyBuffer = copy_buffer;
    own.clEnqueueCopyImageToBuffer = copy_to_buffer, own.clEnqueueCopyBufferToImage = copy_to_image;
    own.clEnqueueMapImage = map_image, own.clEnqueueMapBuffer = map_buffer, own.clEnqueueUnmapMemObject = unmap;
    own.clSetKernelArg = set_argument, own.clEnqueueNDRangeKernel = launch;
}
