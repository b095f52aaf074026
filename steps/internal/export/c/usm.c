//@ load_usm
// The loader does not export the functions of cl_intel_unified_shared_memory, so the platform is asked for them.
#define WAIT_LIST cl_uint, const cl_event *, cl_event *
static void *(CL_API_CALL *clHostMemAllocINTEL)(cl_context, const cl_ulong *, size_t, cl_uint, cl_int *);
static void *(CL_API_CALL *clDeviceMemAllocINTEL)(cl_context, cl_device_id, const cl_ulong *, size_t, cl_uint, cl_int *);
static void *(CL_API_CALL *clSharedMemAllocINTEL)(cl_context, cl_device_id, const cl_ulong *, size_t, cl_uint, cl_int *);
static cl_int (CL_API_CALL *clMemFreeINTEL)(cl_context, void *);
static cl_int (CL_API_CALL *clSetKernelArgMemPointerINTEL)(cl_kernel, cl_uint, const void *);
static cl_int (CL_API_CALL *clEnqueueMemcpyINTEL)(cl_command_queue, cl_bool, void *, const void *, size_t, WAIT_LIST);
static cl_int (CL_API_CALL *clEnqueueMemFillINTEL)(cl_command_queue, void *, const void *, size_t, size_t, WAIT_LIST);
static cl_int (CL_API_CALL *clEnqueueMigrateMemINTEL)(cl_command_queue, const void *, size_t, cl_mem_migration_flags, WAIT_LIST);
#define LOAD(function) load(&function, #function)
static void load(void *function, const char *name) {
    cl_platform_id platform;
    CHECK(clGetDeviceInfo(devices[0], CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
    memcpy(function, &address, sizeof address);
}
static void load_usm(void) {
    static char extensions[1 << 16];
    CHECK(clGetDeviceInfo(devices[0], CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    LOAD(clHostMemAllocINTEL), LOAD(clDeviceMemAllocINTEL), LOAD(clSharedMemAllocINTEL), LOAD(clMemFreeINTEL);
    LOAD(clSetKernelArgMemPointerINTEL), LOAD(clEnqueueMemcpyINTEL), LOAD(clEnqueueMemFillINTEL), LOAD(clEnqueueMigrateMemINTEL);
    if (!strstr(extensions, "cl_intel_unified_shared_memory") || !clMemFreeINTEL) skip("the device has no cl_intel_unified_shared_memory");
}
