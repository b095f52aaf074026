//@ timestamps_in_order
// Each event's QUEUED, SUBMIT, START and END are in order, and none ends before the one ahead of it.
static cl_int timestamps_in_order(size_t count, const cl_event *events, int line) {
    cl_ulong t[4], last_end = 0;
    for (size_t i = 0; i < count; i++) {
        for (int stage = 0; stage < 4; stage++) {
            cl_int code =
                clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_QUEUED + stage, sizeof *t, &t[stage], NULL);
            if (code) return code;
        }
        if (t[1] < t[0] || t[2] < t[1] || t[3] < t[2] || t[3] < last_end)
            FAIL_AT(line,
                "event %zu is out of order: QUEUED %llu, SUBMIT %llu, START %llu, END %llu, after an END of %llu", i,
                (unsigned long long)t[0], (unsigned long long)t[1], (unsigned long long)t[2], (unsigned long long)t[3],
                (unsigned long long)last_end);
        last_end = t[3];
    }
    return CL_SUCCESS;
}

//@ callbacks prepare_callback
// A callback may come at any time, on any thread. The first call notes what it is given.
enum { COMPLETES, FAILS, MAY_FAIL };
#ifdef WITH_ACTIONS
struct action {
    enum { SET_EVENT, RELEASE_EVENT, RELEASE_OBJECT } kind;
    void *handle;
    cl_int status;
};
#endif
static struct callback {
    void *handle, *given_handle;
    cl_int wanted, given, refusal;
    int timeout_ms, line, fate, calls, returned;
#ifdef WITH_ACTIONS
    int action_count;
    struct action *actions;
#endif
} callbacks[10000], *prepared;
#define READ(field) __atomic_load_n(&(field), __ATOMIC_SEQ_CST)
static void prepare_callback(size_t n, void *handle, cl_int wanted, int timeout_ms, int line) {
    *(prepared = &callbacks[n]) =
        (struct callback){.handle = handle, .wanted = wanted, .timeout_ms = timeout_ms, .line = line};
}
static void called(struct callback *c, void *handle, cl_int given) {
    if (__atomic_fetch_add(&c->calls, 1, __ATOMIC_SEQ_CST)) return;
    c->given_handle = handle;
    c->given = given;
#ifdef WITH_ACTIONS
    for (int i = 0; i < c->action_count; i++) {
        struct action a = c->actions[i];
        cl_int code = a.kind == SET_EVENT ? clSetUserEventStatus(a.handle, a.status)
            : a.kind == RELEASE_EVENT     ? clReleaseEvent(a.handle)
                                          : clReleaseMemObject(a.handle);
        if (!c->refusal) c->refusal = code;
    }
#endif
    __atomic_store_n(&c->returned, 1, __ATOMIC_SEQ_CST);
}

//@ on_event
static void CL_CALLBACK on_event(cl_event over, cl_int given, void *data) {
    called((struct callback *)data, over, given);
}

//@ on_destruction
static void CL_CALLBACK on_destruction(cl_mem object, void *data) {
    called((struct callback *)data, object, CL_COMPLETE);
}

//@ will
static void will(int kind, void *handle, cl_int to) {
    prepared->actions = realloc(prepared->actions, (prepared->action_count + 1) * sizeof(struct action));
    prepared->actions[prepared->action_count++] = (struct action){kind, handle, to};
}

//@ check_uncalled
static void check_uncalled(size_t n) {
    if (READ(callbacks[n].calls)) FAIL_AT(callbacks[n].line, "the callback was called early");
}

//@ has_returned
// A terminated command need only have its CL_COMPLETE callback called, and a command behind it none.
static int is_optional(struct callback *c) {
    return c->fate == MAY_FAIL || (c->fate == FAILS && c->wanted != CL_COMPLETE);
}
static int has_returned(struct callback *c, double since) {
    while (!READ(c->returned) && now() < since + 1e6 * c->timeout_ms) nanosleep(&(struct timespec){0, 50000}, NULL);
    return READ(c->returned);
}

//@ await_callback
static void await_callback(size_t n) {
    struct callback *c = &callbacks[n];
    if (has_returned(c, now())) {
        CHECK(c->refusal);
        return;
    }
    if (is_optional(c)) SKIP("a callback behind a terminated command was not called");
    FAIL_AT(c->line, "the callback was not called, or did not return");
}

//@ check_callbacks
static void check_callbacks(size_t count) {
    double since = now();
    for (struct callback *c = callbacks; c < callbacks + count; c++)
        if (!is_optional(c) && !has_returned(c, since)) FAIL_AT(c->line, "the callback was not called");
    for (struct callback *c = callbacks; c < callbacks + count; c++) {
        if (!READ(c->returned)) continue;
        int right_status = is_optional(c) || (c->fate == FAILS ? c->given < 0 : c->given >= 0 && c->given <= c->wanted);
        if (READ(c->calls) > 1) FAIL_AT(c->line, "the callback was called %d times", READ(c->calls));
        if (c->given_handle != c->handle)
            FAIL_AT(c->line, "the callback was given another event or object than its own");
        if (!right_status) FAIL_AT(c->line, "the callback was given the status %d", c->given);
    }
}
