// A yardstick for the plan overlap: the same loop with the least that a program can do in it.
// It fills with memset, its kernel compares with one value, and its queue has no profiling.
// Usage: overlap PLATFORM DEVICE PASSES
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIZE = 16 << 20, WARMUP = 3, LOOPS = 47, MOST_DEVICES = 64 };

// Adding `zero` to the pointer keeps the compiler from merging the passes.
static const char *source =
    "kernel void check(global const uint4 *data, global uint *wrong, uint want, uint passes, uint zero) {\n"
    "    uint4 difference = 0;\n"
    "    for (uint pass = 0; pass < passes; pass++, data += zero)\n"
    "        difference |= data[get_global_id(0)] ^ want;\n"
    "    if (any(difference != 0))\n"
    "        *wrong = 1;\n"
    "}\n";

static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem buffers[2];

static void require(int succeeded, const char *what) {
    if (succeeded) return;
    fprintf(stderr, "overlap: %s failed\n", what);
    exit(1);
}
#define CALL(call) require((call) == CL_SUCCESS, #call)

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

static int ascending(const void *a, const void *b) { return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b); }

// Fills one buffer while the kernel checks what the last turn put in the other. Before the first turn, that is zeros.
static void take_turn(int serial) {
    static unsigned char turn;
    const size_t items = SIZE / sizeof(cl_uint4);
    const cl_uint want = turn * 0x01010101u;
    CALL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[turn % 2]));
    CALL(clSetKernelArg(kernel, 2, sizeof want, &want));
    turn++;
    void *mapped = clEnqueueMapBuffer(queue, buffers[turn % 2], CL_TRUE, CL_MAP_WRITE, 0, SIZE, 0, NULL, NULL, NULL);
    require(mapped != NULL, "the map");
    CALL(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    CALL(serial ? clFinish(queue) : clFlush(queue));
    memset(mapped, turn, SIZE);
    CALL(clEnqueueUnmapMemObject(queue, buffers[turn % 2], mapped, 0, NULL, NULL));
    CALL(clFinish(queue));
}

int main(int argc, char **argv) {
    require(argc == 4, "reading PLATFORM DEVICE PASSES");
    cl_platform_id platforms[MOST_DEVICES] = {0};
    cl_device_id devices[MOST_DEVICES] = {0};
    CALL(clGetPlatformIDs(MOST_DEVICES, platforms, NULL));
    CALL(clGetDeviceIDs(platforms[(unsigned)atoi(argv[1]) % MOST_DEVICES], CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, NULL));
    cl_device_id device = devices[(unsigned)atoi(argv[2]) % MOST_DEVICES];
    const cl_uint passes = atoi(argv[3]);
    const cl_uint zero = 0;

    // If one of these fails, so does the next call that uses its result.
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    CALL(clBuildProgram(program, 1, &device, "", NULL, NULL));
    kernel = clCreateKernel(program, "check", NULL);
    for (int i = 0; i < 2; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, SIZE, NULL, NULL);
        CALL(clEnqueueFillBuffer(queue, buffers[i], &zero, sizeof zero, 0, SIZE, 0, NULL, NULL));
    }
    cl_uint wrong = 0;
    cl_mem result = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof wrong, &wrong, NULL);
    CALL(clSetKernelArg(kernel, 1, sizeof result, &result));
    CALL(clSetKernelArg(kernel, 3, sizeof passes, &passes));
    CALL(clSetKernelArg(kernel, 4, sizeof zero, &zero));

    for (int serial = 0; serial < 2; serial++) {
        double times[WARMUP + LOOPS];
        for (int loop = 0; loop < WARMUP + LOOPS; loop++) {
            const double start = nanoseconds();
            take_turn(serial);
            take_turn(serial);
            times[loop] = nanoseconds() - start;
        }
        qsort(times + WARMUP, LOOPS, sizeof *times, ascending);
        printf("C %s %.0f\n", serial ? "true" : "false", times[WARMUP + LOOPS / 2]);
    }
    CALL(clEnqueueReadBuffer(queue, result, CL_TRUE, 0, sizeof wrong, &wrong, 0, NULL, NULL));
    require(!wrong, "the check");
    return 0;
}
