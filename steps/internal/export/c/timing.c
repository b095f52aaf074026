//@ now
static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e9 + t.tv_nsec;
}

//@ timed
// This is 0 during the warm-up.
static int timed = 1;

//@ sample
static void sample(int row, double ns) {
    if (!timed) return;
    struct row *r = &timings[row];
    if (r->count % 1024 == 0) r->ns = realloc(r->ns, (r->count + 1024) * sizeof(double));
    r->ns[r->count++] = ns / r->launches;
}

//@ TIME
#define TIME(row, ...) \
    do { \
        double began = now(); \
        __VA_ARGS__; \
        sample(row, now() - began); \
    } while (0)

//@ behind
// Set while a blocking write that returned early may hold up the next command.
static PER_THREAD int behind;

//@ no_rate_if_behind
static void no_rate_if_behind(int row) {
    if (behind && timed) timings[row].bytes = 0;
}

//@ start_clock
// A command is timed from its enqueue to the end of its flush, or of its own wait. There is a clock for each event.
static struct {
    int row, timed;
    double start, end;
} clocks[EVENTS];
static void start_clock(int e, int row) {
#ifdef WITH_LAG
    no_rate_if_behind(row);
#endif
    clocks[e].row = row;
    clocks[e].timed = timed;
    clocks[e].start = now();
}

//@ stop_clock
static void stop_clock(int e) { clocks[e].end = now(); }

//@ stop_clock_after_wait
static void stop_clock_after_wait(int e) {
    clocks[e].end = now();
#ifdef WITH_LAG
    behind = 0;
#endif
}

//@ read_clock
static void read_clock(int e) {
    if (clocks[e].timed) sample(clocks[e].row, clocks[e].end - clocks[e].start);
}

//@ lagging
// Older specifications let a blocking write return before its data has arrived.
static PER_THREAD cl_event lagging;

//@ note_lag
static void note_lag(cl_event write) {
    cl_int state;
    CHECK(clGetEventInfo(write, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
#ifdef WITH_TIMING
    behind = state > 0;
#endif
    if (state <= 0) return;
    if (lagging) CHECK(clReleaseEvent(lagging));
    CHECK(clRetainEvent(write));
    lagging = write;
}

//@ catch_up
static void catch_up(void) {
#ifdef WITH_TIMING
    behind = 0;
#endif
    if (!lagging) return;
    CHECK(clWaitForEvents(1, &lagging));
    CHECK(clReleaseEvent(lagging));
    lagging = NULL;
}

//@ median
static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}
static double median(struct row r) {
    if (!r.count) return 0;
    qsort(r.ns, r.count, sizeof *r.ns, ascending);
    return (r.ns[r.count / 2] + r.ns[(r.count - 1) / 2]) / 2;
}

//@ print_times
static void print_times(void) {
    for (struct row *r = timings; r->call; r++) {
        printf("%-30s %-28s %12.1f us", r->step, r->call, median(*r) / 1e3);
        printf(r->bytes && r->count ? " %10.2f GB/s\n" : "\n", r->bytes / median(*r));
    }
}
