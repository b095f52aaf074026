//@ memory
// Host memory, or a mapping.
struct memory { uint8_t *bytes, *base; size_t size, pitch, slice_pitch; };

//@ allocate
// Host memory has a guard on each side, to show a driver writing outside it.
enum { GUARD = 4096, MARK = 0xA5 };
static struct memory allocate(size_t size, size_t align, size_t misalign, int touch) {
    struct memory m = {.base = calloc(1, size + align + misalign + 3 * GUARD), .size = size};
    if (!m.base) skip("too little host memory");
    m.bytes = m.base + 2 * GUARD + (-(uintptr_t)(m.base + 2 * GUARD) & (align - 1)) + misalign;
    for (size_t at = 0; touch && at < size; at += 4096) ((volatile uint8_t *)m.bytes)[at] = 0;
    return memset(m.bytes - GUARD, MARK, GUARD), memset(m.bytes + size, MARK, GUARD), m;
}

//@ INTACT
#define INTACT(m) for (int g = 0; g < GUARD; g++) REQUIRE(m.bytes[-1 - g] == MARK && m.bytes[m.size + g] == MARK, "something wrote outside host memory")

//@ lend
// Memory under a USE_HOST_PTR object may be freed only once that is destroyed.
static void CL_CALLBACK returned(cl_mem object, void *loans) { (void)object, --*(volatile int *)loans; }
static void lend(struct memory m, cl_mem object) { ++*(volatile int *)m.base, CHECK(clSetMemObjectDestructorCallback(object, returned, m.base)); }

//@ FREE
#ifdef WITH_LOANS
#define FREE(m) do { INTACT(m); if (!*(volatile int *)m.base) free(m.base); } while (0)
#else
#define FREE(m) do { INTACT(m); free(m.base); } while (0)
#endif

//@ ROWS
// Rows of bytes on the host. The gaps between them are not ours to touch.
struct place { uint8_t *start; size_t width, rows, slices, pitch, slice_pitch; };
#define ROWS(...) (struct place){__VA_ARGS__}
#define MAPPED(m, ...) ROWS(m.bytes, __VA_ARGS__, m.pitch, m.slice_pitch)
#define BYTES(start, size) ROWS(start, size, 1, 1, 0, 0)
#define ALL(m) BYTES(m.bytes, m.size)
#define EACH_ROW(p, i) for (size_t i = 0; i < p.rows * p.slices; i++)
#define ROW(p, i) (p.start + i / p.rows * p.slice_pitch + i % p.rows * p.pitch)

//@ copy_rows
static void copy_rows(struct place to, struct place from) { EACH_ROW(to, i) memcpy(ROW(to, i), ROW(from, i), to.width); }
