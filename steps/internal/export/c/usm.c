//@ load
// The loader does not export the functions of cl_intel_unified_shared_memory, so the platform is asked for them.
static void load(void *function, const char *name) {
    static char extensions[1 << 16];
    cl_platform_id platform;
    CHECK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!address || !strstr(extensions, "cl_intel_unified_shared_memory")) SKIP("the device has no USM");
    memcpy(function, &address, sizeof address);
}

//@ clHostMemAllocINTEL
static void *(CL_API_CALL *clHostMemAllocINTEL)(cl_context, const cl_ulong *, size_t, cl_uint, cl_int *);

//@ clDeviceMemAllocINTEL
static void *(CL_API_CALL *clDeviceMemAllocINTEL)(
    cl_context, cl_device_id, const cl_ulong *, size_t, cl_uint, cl_int *);

//@ clSharedMemAllocINTEL
static void *(CL_API_CALL *clSharedMemAllocINTEL)(
    cl_context, cl_device_id, const cl_ulong *, size_t, cl_uint, cl_int *);

//@ clMemFreeINTEL
static cl_int(CL_API_CALL *clMemFreeINTEL)(cl_context, void *);

//@ clSetKernelArgMemPointerINTEL
static cl_int(CL_API_CALL *clSetKernelArgMemPointerINTEL)(cl_kernel, cl_uint, const void *);

//@ clEnqueueMemcpyINTEL
static cl_int(CL_API_CALL *clEnqueueMemcpyINTEL)(
    cl_command_queue, cl_bool, void *, const void *, size_t, cl_uint, const cl_event *, cl_event *);

//@ clEnqueueMemFillINTEL
static cl_int(CL_API_CALL *clEnqueueMemFillINTEL)(
    cl_command_queue, void *, const void *, size_t, size_t, cl_uint, const cl_event *, cl_event *);

//@ clEnqueueMigrateMemINTEL
static cl_int(CL_API_CALL *clEnqueueMigrateMemINTEL)(
    cl_command_queue, const void *, size_t, cl_mem_migration_flags, cl_uint, const cl_event *, cl_event *);
