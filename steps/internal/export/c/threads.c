//@ RUN_THREADS
// Runs each function on a thread of its own, all starting together. round_number counts how often they have run.
typedef void (*thread_function)(void);
static size_t round_number;
static _Atomic size_t absent_threads;
static void *start_thread(void *function) {
    for (absent_threads--; absent_threads > 0;) sched_yield();
    (*(thread_function *)function)();
    return NULL;
}
#define RUN_THREADS(round, ...) \
    run_threads( \
        round, (thread_function[]){__VA_ARGS__}, sizeof(thread_function[]){__VA_ARGS__} / sizeof(thread_function))
static void run_threads(size_t round, thread_function *functions, size_t count) {
    pthread_t threads[count];
    round_number = round;
    absent_threads = count;
    for (size_t t = 0; t < count; t++)
        if (pthread_create(&threads[t], NULL, start_thread, &functions[t])) SKIP("too few threads");
    for (size_t t = 0; t < count; t++) pthread_join(threads[t], NULL);
}
