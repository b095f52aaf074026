// Each paragraph goes into a program only if the name after its //@ is used there.
// Conditions on the WITH_ features are resolved as it does. PER_THREAD marks a variable that threads must not share.

//@ V
#define V(...) (size_t[3]){__VA_ARGS__}

//@ failures
#ifdef WITH_THREADS
static _Atomic int failures;
#else
static int failures;
#endif

//@ FAIL
#define FAIL(line, ...) (void)(failures++ < 20 && printf("line %d, loop %zu: ", line, loop) && printf(__VA_ARGS__) && fflush(stdout))

//@ CHECK
// Every call must succeed.
#ifdef WITH_TERMINATION
static int terminated;
#endif
#define CHECK(call) check(call, #call, __LINE__)
static void check(cl_int code, const char *call, int line) {
    if (code == CL_SUCCESS) return;
#ifdef WITH_TERMINATION
    if (terminated) printf("%s: line %d gave %d, as it may once a command has been terminated\n", failures ? "FAIL" : "SKIP", line, code), exit(failures ? 1 : 3);
#endif
    const char *name = strstr(call, "= cl") ? strstr(call, "= cl") + 2 : call;
    printf("line %d, loop %zu: %.*s returned %s (%d)\nFAIL\n", line, loop, (int)strcspn(name, "("), name, status_name(code), code);
    exit(1);
}

//@ REQUIRE
#define REQUIRE(condition, what) (void)((condition) || (FAIL(__LINE__, "%s\nFAIL\n", what), exit(1), 0))

//@ skip
static void skip(const char *reason) { printf("%s: %s\n", failures ? "FAIL" : "SKIP", reason), exit(failures ? 1 : 3); }

//@ EXPECT
// The last call must have returned one of the codes. The steps after it count on its success, or on its failure.
#define EXPECT(succeeds, ...) expect(succeeds, (cl_int[]){__VA_ARGS__, 1}, #__VA_ARGS__, __LINE__)
static void expect(int succeeds, const cl_int *codes, const char *names, int line) {
    while (*codes != 1 && *codes != status) codes++;
    if (*codes == 1) FAIL(line, "the call returned %s (%d), and should return %s\n", status_name(status), status, names);
    if (succeeds ? status != CL_SUCCESS : status == CL_SUCCESS && *codes == 1) puts(failures ? "FAIL" : "PASS, as far as it goes"), exit(failures > 0);
}

//@ open_context
// Takes the device that the first argument numbers, or else the one of the export, the first GPU, or the first of all.
static char device_name[256];
static void open_context(const char *number) {
    cl_platform_id platforms[16], platform = NULL;
    cl_device_id ids[64];
    cl_uint platform_count = 0, count;
    clGetPlatformIDs(16, platforms, &platform_count);
    for (int p = 0, index = 0, best = 0; p < (int)platform_count && p < 16; p++)
        for (int d = 0; !clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, ids, &count) && d < (int)count && d < 64; d++, index++) {
            char name[256] = "";
            cl_device_type type = 0;
            clGetDeviceInfo(ids[d], CL_DEVICE_NAME, sizeof name, name, NULL), clGetDeviceInfo(ids[d], CL_DEVICE_TYPE, sizeof type, &type, NULL);
            int merit = number ? index == atoi(number) : 1 + (type == CL_DEVICE_TYPE_GPU) + 2 * !!strstr(name, DEVICE_NAME);
            if (merit <= best || count < DEVICES) continue;
            best = merit, platform = platforms[p], devices[0] = ids[d], strcpy(device_name, name);
#ifdef WITH_DEVICES
            for (int other = 1; other < DEVICES; other++) devices[other] = ids[other - (other <= d)];
#endif
        }
    if (!platform) skip("no such OpenCL device");
    printf("%s\n", device_name);
    CHECK((context = clCreateContext((cl_context_properties[]){CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0}, DEVICES, devices, NULL, NULL, &status), status));
}

//@ need_format
static void need_format(cl_mem_flags access, cl_mem_object_type type, cl_channel_order order, cl_channel_type channel) {
    cl_image_format formats[1024];
    cl_uint count;
    CHECK(clGetSupportedImageFormats(context, access, type, 1024, formats, &count));
    while (count--) if (formats[count].image_channel_order == order && formats[count].image_channel_data_type == channel) return;
    skip("the device lacks an image format");
}

//@ build
static PER_THREAD char build_log[1 << 16];
static cl_int build(cl_program *program, const char *source, const char *options) {
    CHECK((*program = clCreateProgramWithSource(context, 1, &source, NULL, &status), status));
    cl_int code = clBuildProgram(*program, DEVICES, devices, options, NULL, NULL);
    if (code && !clGetProgramBuildInfo(*program, devices[0], CL_PROGRAM_BUILD_LOG, sizeof build_log, build_log, NULL)) puts(build_log);
    return code;
}

//@ need_extensions
// A failed build is a skip if its log complains of an extension or a limit that the device does not have.
static void need_extension(const char *name) {
    static PER_THREAD char all[1 << 16];
    CHECK(clGetDeviceInfo(devices[0], CL_DEVICE_EXTENSIONS, sizeof all, all, NULL));
    if (!strstr(all, name)) skip("the kernel needs an extension that the device lacks");
}
static void need_extensions(const char *log) {
    char name[100];
    for (const char *at = log; *at; at++)
        if (sscanf(at, "requires cl_%96[a-z0-9_]", name) || sscanf(at, "unsupported OpenCL extension 'cl_%96[a-z0-9_]", name)) need_extension(name);
    if (strstr(log, "'double") || strstr(log, " double'")) need_extension("cl_khr_fp64");
    if (strstr(log, "'half") || strstr(log, " half'")) need_extension("cl_khr_fp16");
    const char *limits[] = {"uses too much ", "parameter space overflowed", "local memory limit exceeded", "exceeds limit"};
    for (int i = 0; i < 4; i++) if (strstr(log, limits[i])) skip("the kernel needs more than the device has");
}

//@ need_features
// Likewise for the optional features of OpenCL C 3.0. A device has one if its answer to the query has any of the bits.
struct feature { const char *complaint, *reason; cl_device_info query; cl_long bits; };
static void need_features(const char *log, const struct feature *f) {
    for (; f->complaint; f++) {
        cl_long answer = 0;
        clGetDeviceInfo(devices[0], f->query, sizeof answer, &answer, NULL);
        if (strstr(log, f->complaint) && !(answer & f->bits)) skip(f->reason);
    }
}

//@ WORDS
#define WORDS(...) (uint32_t[]){__VA_ARGS__}

//@ fit
// Halves a work-group until the device can run it.
static PER_THREAD size_t group[3];
static void fit(cl_kernel kernel, cl_device_id device, const size_t *wanted) {
    size_t most, longest[16];
    CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL));
    CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof longest, longest, NULL));
    for (int axis = 0; axis < 3; axis++) for (group[axis] = wanted[axis]; group[axis] > longest[axis];) group[axis] /= 2;
    while (group[0] * group[1] * group[2] > most) group[group[1] > 1] /= 2;
}

//@ need_group
static void need_group(cl_kernel kernel, cl_device_id device, const size_t *wanted) {
    fit(kernel, device, wanted);
    if (memcmp(group, wanted, sizeof group)) skip("the work-group is too large for the device");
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
    if (needed > most) skip("the kernel needs more local memory than the device has");
}
