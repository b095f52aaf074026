//@ extensions
static char extensions[1 << 16];

//@ LOAD
#define LOAD(f) do { void *address = clGetExtensionFunctionAddressForPlatform((cl_platform_id)properties[1], #f); \
    if (address) memcpy(&f, &address, sizeof f); else SKIP("the platform lacks " #f); } while (0)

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
