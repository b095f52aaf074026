//@ GUARDED
#define GUARDED(size) (uint8_t *)((uintptr_t)memset(malloc(size + 12288), 0xA5, size + 12288) / 4096 * 4096 + 8192)

//@ allocate_guarded
// Host memory has a guard on each side, to show a stray write. A header lies in front of the first.
enum { GUARD = 4096, MARK = 0xA5 };
struct header {
    void *block;
    size_t size;
    volatile int loans;
};
static struct header *header_of(uint8_t *bytes) { return (struct header *)(bytes - GUARD - (uintptr_t)bytes % 16) - 1; }
static uint8_t *allocate_guarded(size_t size, size_t align, size_t misalign, int touch) {
    uint8_t *block = calloc(1, size + align + misalign + 3 * GUARD);
    if (!block) SKIP("too little host memory");
    uint8_t *bytes = block + 2 * GUARD + (-(uintptr_t)(block + 2 * GUARD) & (align - 1)) + misalign;
    *header_of(bytes) = (struct header){block, size, 0};
    memset(bytes - GUARD, MARK, GUARD);
    memset(bytes + size, MARK, GUARD);
    for (size_t at = 0; touch && at < size; at += 4096) ((volatile uint8_t *)bytes)[at] = 0;
    return bytes;
}

//@ guards_hold
static int guards_hold(uint8_t *bytes) {
    for (int i = 0; i < GUARD; i++)
        if (bytes[-1 - i] != MARK || bytes[header_of(bytes)->size + i] != MARK) return 0;
    return 1;
}

//@ free_guarded
static void free_guarded(uint8_t *bytes) {
    if (!header_of(bytes)->loans) free(header_of(bytes)->block);
}

//@ do_nothing
static void CL_CALLBACK do_nothing(cl_mem object, void *data) { (void)object, (void)data; }

//@ lend
// Memory under a USE_HOST_PTR object may be freed only once that is destroyed.
static void CL_CALLBACK returned(cl_mem object, void *bytes) {
    (void)object;
    header_of(bytes)->loans--;
}
static cl_int lend(uint8_t *bytes, cl_mem object) {
    header_of(bytes)->loans++;
    return clSetMemObjectDestructorCallback(object, returned, bytes);
}

//@ ROWS
// Rows of bytes on the host. The gaps between them are not ours to touch.
struct place {
    uint8_t *start;
    size_t width, rows, slices, pitch, slice_pitch;
};
#define ROWS(...) \
    (struct place) { __VA_ARGS__ }
#define BYTES(start, size) ROWS(start, size, 1, 1, 0, 0)
#define EACH_ROW(p, i) for (size_t i = 0; i < p.rows * p.slices; i++)
#define ROW(p, i) (p.start + i / p.rows * p.slice_pitch + i % p.rows * p.pitch)

//@ copy_rows
static void copy_rows(struct place to, struct place from) {
    EACH_ROW(to, i) memcpy(ROW(to, i), ROW(from, i), to.width);
}
