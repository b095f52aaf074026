// Prints the median time of a 4-byte write in microseconds, made with clplan's calls.
// Arguments: the device's number, and how many nanoseconds to keep the CPU busy between writes, untimed.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define CHECK(call) do { if (call) { fprintf(stderr, "line %d failed\n", __LINE__); exit(1); } } while (0)

enum { WRITES = 1000 };

static long long now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1000000000LL + t.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    long long difference = *(const long long *)a - *(const long long *)b;
    return (difference > 0) - (difference < 0);
}

static cl_device_id find_device(cl_uint number) {
    cl_platform_id platforms[17] = {0};
    cl_device_id devices[16 * 64];
    cl_uint count = 0, more;
    CHECK(clGetPlatformIDs(16, platforms, NULL));
    for (int p = 0; platforms[p]; p++)
        if (!clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices + count, &more)) count += more;
    CHECK(number >= count);
    return devices[number];
}

int main(int argc, char **argv) {
    CHECK(argc != 3);
    cl_device_id device = find_device(atoi(argv[1]));
    long long gap = atoll(argv[2]);
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK(status);
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
    CHECK(status);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 4, NULL, &status);
    CHECK(status);

    static long long times[2 * WRITES]; // the first half warms up
    for (int i = 0; i < 2 * WRITES; i++) {
        cl_event event;
        cl_ulong stamp;
        long long start = now();
        CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 4, &i, 0, NULL, &event));
        CHECK(clFlush(queue));
        CHECK(clWaitForEvents(1, &event));
        times[i] = now() - start;
        CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL) || status);
        CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof stamp, &stamp, NULL));
        CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof stamp, &stamp, NULL));
        CHECK(clReleaseEvent(event));
        for (long long end = now() + gap; now() < end;) {}
    }
    qsort(times + WRITES, WRITES, sizeof *times, ascending);
    printf("%.1f\n", times[WRITES + WRITES / 2] / 1e3);
}
