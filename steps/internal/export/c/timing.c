//@ now
static double now(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_sec * 1e9 + t.tv_nsec; }

//@ sample
static void sample(int row, double ns) {
    if (row < 0 || !timed) return;
    if (rows[row].count % 1024 == 0) rows[row].ns = realloc(rows[row].ns, (rows[row].count + 1024) * sizeof(double));
    rows[row].ns[rows[row].count++] = ns / rows[row].launches;
}

//@ TIME
#define TIME(row, ...) do { double began = now(); __VA_ARGS__; sample(row, now() - began); } while (0)

//@ ENQUEUE
// A command is timed from its enqueue to the end of its flush, or of its own wait. A blocking one has no queue to flush.
static struct { int row, timed; double start, end; } command[EVENTS];
// behind is set while a blocking write that returned early may hold up the next command. Neither of them has a rate.
static PER_THREAD int latest_row, behind;
static void give_no_rate(void) { if (timed && latest_row >= 0) rows[latest_row].bytes = 0; }
#define BEGIN(e, r) (command[e].row = latest_row = r, behind ? give_no_rate() : (void)0, command[e].timed = timed, command[e].start = now())
#define SUBMIT(e, queue, call) (CHECK(call), (queue) ? CHECK(clFlush(queue)) : (void)0, command[e].end = now())
#define ENQUEUE(e, row, queue, call) (BEGIN(e, row), SUBMIT(e, queue, call))

//@ WAIT
#define WAIT(e) (CHECK(clWaitForEvents(1, &event[e])), command[e].end = now(), behind = 0)

//@ outcome
static void outcome(cl_event over, int waited, int line) {
    cl_int state;
    CHECK(clGetEventInfo(over, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    check(state < 0 || waited ? state : CL_SUCCESS, "the command's event", line);
}

//@ RETIRE
// Takes the status and the time of a command that is over.
#define RETIRE(e, waited) (outcome(event[e], waited, __LINE__), sample(command[e].timed ? command[e].row : -1, command[e].end - command[e].start))

//@ FORGET
#define FORGET(e) CHECK(clReleaseEvent(event[e]))

//@ AWAIT
// For the commands that only put data in place, or fetch it to be checked.
static PER_THREAD cl_event own;
#define AWAIT(call) (CHECK(call), CHECK(clWaitForEvents(1, &own)), outcome(own, 1, __LINE__), CHECK(clReleaseEvent(own)))

//@ note_lag
// Older specifications let a blocking write return before its data has arrived.
static PER_THREAD cl_event lagging;
static void note_lag(cl_event write) {
    cl_int state;
    CHECK(clGetEventInfo(write, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    behind = state > 0;
    if (behind) give_no_rate();
    if (state > 0 && lagging) CHECK(clReleaseEvent(lagging));
    if (state > 0) CHECK(clRetainEvent(lagging = write));
}

//@ catch_up
static void catch_up(void) {
    behind = 0;
    if (lagging) CHECK(clWaitForEvents(1, &lagging)), CHECK(clReleaseEvent(lagging)), lagging = NULL;
}

//@ median
static int ascending(const void *a, const void *b) { return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b); }
static double median(struct row r) { return r.count ? qsort(r.ns, r.count, sizeof *r.ns, ascending), (r.ns[r.count / 2] + r.ns[(r.count - 1) / 2]) / 2 : 0; }

//@ BUDGET
#define BUDGET(ns, most_ns) (void)((ns) > (most_ns) && (FAIL(__LINE__, "slow: %.0f ns, with a budget of %.0f\n", ns, (double)(most_ns)), 0))

//@ conclude
static int conclude(void) {
    for (struct row *r = rows; r->call; r++) {
        printf("%-30s %-28s %12.1f us", r->step, r->call, median(*r) / 1e3);
        printf(r->bytes && r->count && !failures ? " %10.2f GB/s\n" : "\n", r->bytes / median(*r));
    }
    return puts(failures ? "FAIL" : "PASS"), failures > 0;
}
