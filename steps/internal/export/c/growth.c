//@ resident_count
static long long resident[64];
static int resident_count;

//@ sample_memory
#ifdef __GLIBC__
#include <malloc.h>
#else
#define malloc_trim(keep) (void)0
#endif
// Notes the resident memory after some of the loops, less this program's own timings.
static void sample_memory(long long done, long long loops, int most, int restarts) {
    if (restarts) resident_count = 0;
    if (done * most / loops == (done - 1) * most / loops) return;
    long long kib = -1;
    char line[256];
    malloc_trim(0); // what has been freed is no leak
    FILE *file = fopen("/proc/self/status", "r");
    while (file && kib < 0 && fgets(line, sizeof line, file)) sscanf(line, "VmRSS: %lld", &kib);
    if (kib < 0) SKIP("the resident memory cannot be read");
    fclose(file);
    resident[resident_count] = kib * 1024;
#ifdef WITH_TIMING
    for (struct row *r = timings; r->call; r++) resident[resident_count] -= r->count * sizeof *r->ns;
#endif
    resident_count++;
}

//@ MAX_GROWTH
// Only growth that goes on through each of the last three quarters counts, at the pace of the slowest.
#define MAX_GROWTH(limit, allowance) max_growth(limit, allowance, __LINE__)
static void max_growth(long long limit, long long allowance, int line) {
    int last = resident_count - 1;
    for (int i = last; i > 0; i--)
        if (resident[i] < resident[i - 1]) resident[i - 1] = resident[i];
    long long growth = resident[last] - resident[0];
    for (int quarter = 1; quarter < 4; quarter++) {
        int from = quarter * last / 4, to = (quarter + 1) * last / 4;
        long long paced = (resident[to] - resident[from]) * last / (to - from);
        if (paced < growth) growth = paced;
    }
    if (growth - allowance > limit)
        FAIL_AT(line, "the resident memory kept growing, by %lld bytes, and may by %lld", growth, limit);
}
