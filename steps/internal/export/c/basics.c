// Each paragraph goes into a program only if the name after its //@ is used there.
// Conditions on the WITH_ features are resolved as it does. PER_THREAD marks a variable that threads must not share.

//@ speak_alone
// Only the first thread that fails gets to say why.
static void speak_alone(void) {
    static _Atomic int speakers;
    for (int earlier = speakers++; earlier; sched_yield()) continue;
}

//@ loop
static size_t loop = LOOPS; // it has this value outside the loop

//@ FAIL_AT
#ifdef WITH_THREADS
#define FAIL_AT(line, ...) (speak_alone(), printf("line %d: ", line), printf(__VA_ARGS__), puts("\nFAIL"), exit(1))
#elif defined WITH_LOOPS
#define FAIL_AT(line, ...) (printf(loop < LOOPS ? "line %d, loop %zu: " : "line %d: ", line, loop), \
    printf(__VA_ARGS__), puts("\nFAIL"), exit(1))
#else
#define FAIL_AT(line, ...) (printf("line %d: ", line), printf(__VA_ARGS__), puts("\nFAIL"), exit(1))
#endif

//@ FAIL
#if defined WITH_THREADS || defined WITH_LOOPS
#define FAIL(...) FAIL_AT(__LINE__, __VA_ARGS__)
#else
#define FAIL(...) (printf("line %d: ", __LINE__), printf(__VA_ARGS__), puts("\nFAIL"), exit(1))
#endif

//@ SKIP
#define SKIP(reason) (printf("SKIP: %s\n", reason), exit(3))

//@ CHECK
#ifdef WITH_TERMINATION
static int terminated;
#define CHECK(call) do { cl_int error = (call); \
    if (error && terminated) SKIP(#call " failed, as it may once a command has been terminated"); \
    if (error) FAIL("%s is %d, expected 0", #call, error); } while (0)
#else
#define CHECK(call) do { cl_int error = (call); if (error) FAIL("%s is %d, expected 0", #call, error); } while (0)
#endif

//@ WAIT
#define WAIT(e) do { cl_int state; CHECK(clWaitForEvents(1, &e)); \
    CHECK(clGetEventInfo(e, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL)); CHECK(state); } while (0)

//@ devices
#ifdef WITH_DEVICES
static cl_device_id devices[DEVICES];
#else
static cl_device_id *const devices = &device;
#endif

//@ find_other_devices
// Lists the chosen device, and after it others of its platform.
static void find_other_devices(cl_platform_id platform) {
    cl_device_id ids[64];
    cl_uint count;
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 64, ids, &count));
    if (count < DEVICES) SKIP("the platform has too few devices");
    devices[0] = device;
    for (int d = 0, found = 1; found < DEVICES; d++)
        if (ids[d] != device) devices[found++] = ids[d];
}

//@ formats
static cl_image_format formats[1024];

//@ need_format
static void need_format(cl_mem_flags access, cl_mem_object_type type, cl_channel_order order, cl_channel_type channel) {
    cl_image_format known[1024];
    cl_uint count;
    CHECK(clGetSupportedImageFormats(context, access, type, 1024, known, &count));
    while (count--)
        if (known[count].image_channel_order == order && known[count].image_channel_data_type == channel) return;
    SKIP("the device lacks an image format");
}

//@ build_log
static PER_THREAD char build_log[1 << 16];

//@ build
static cl_int build(cl_program *program, const char *source, const char *options) {
    cl_int created;
    *program = clCreateProgramWithSource(context, 1, &source, NULL, &created);
    CHECK(created);
#ifdef WITH_DEVICES
    cl_int code = clBuildProgram(*program, DEVICES, devices, options, NULL, NULL);
#else
    cl_int code = clBuildProgram(*program, 1, &device, options, NULL, NULL);
#endif
    if (code && !clGetProgramBuildInfo(*program, device, CL_PROGRAM_BUILD_LOG, sizeof build_log, build_log, NULL))
        puts(build_log);
    return code;
}

//@ need_extensions
// A failed build is a skip if its log complains of an extension or a limit that the device does not have.
static void need_extension(const char *name) {
    static PER_THREAD char all[1 << 16];
    CHECK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof all, all, NULL));
    if (!strstr(all, name)) SKIP("the kernel needs an extension that the device lacks");
}
static void need_extensions(const char *log) {
    char name[100];
    for (const char *at = log; *at; at++)
        if (sscanf(at, "requires cl_%96[a-z0-9_]", name) ||
            sscanf(at, "unsupported OpenCL extension 'cl_%96[a-z0-9_]", name))
            need_extension(name);
    if (strstr(log, "'double") || strstr(log, " double'")) need_extension("cl_khr_fp64");
    if (strstr(log, "'half") || strstr(log, " half'")) need_extension("cl_khr_fp16");
    const char *limits[] = {
        "uses too much ", "parameter space overflowed", "local memory limit exceeded", "exceeds limit"};
    for (int i = 0; i < 4; i++)
        if (strstr(log, limits[i])) SKIP("the kernel needs more than the device has");
}

//@ need_features
// Likewise for the optional features of OpenCL C 3.0. A device has one if its answer to the query has any of the bits.
struct feature {
    const char *complaint, *reason;
    cl_device_info query;
    cl_long bits;
};
static void need_features(const char *log, const struct feature *f) {
    for (; f->complaint; f++) {
        cl_long answer = 0;
        clGetDeviceInfo(device, f->query, sizeof answer, &answer, NULL);
        if (strstr(log, f->complaint) && !(answer & f->bits)) SKIP(f->reason);
    }
}

//@ fit
// Halves a work-group until the device can run it.
static PER_THREAD size_t group[3];
static void fit(cl_kernel kernel, cl_device_id device, const size_t *wanted) {
    size_t most, longest[16];
    CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL));
    CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof longest, longest, NULL));
    for (int axis = 0; axis < 3; axis++)
        for (group[axis] = wanted[axis]; group[axis] > longest[axis];) group[axis] /= 2;
    while (group[0] * group[1] * group[2] > most) group[group[1] > 1] /= 2;
}

//@ need_group
static void need_group(cl_kernel kernel, cl_device_id device, const size_t *wanted) {
    fit(kernel, device, wanted);
    if (memcmp(group, wanted, sizeof group)) SKIP("the work-group is too large for the device");
}

//@ find_required
// The work-group size that a kernel requires, or NULL.
static PER_THREAD const size_t *required_group;
static void find_required(cl_kernel kernel, cl_device_id device) {
    static PER_THREAD size_t size[3];
    CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof size, size, NULL));
    required_group = size[0] ? size : NULL;
    if (required_group) need_group(kernel, device, required_group);
}

//@ need_local_memory
static void need_local_memory(cl_kernel kernel, cl_device_id device) {
    cl_ulong needed, most;
    CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof needed, &needed, NULL));
    CHECK(clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof most, &most, NULL));
    if (needed > most) SKIP("the kernel needs more local memory than the device has");
}
