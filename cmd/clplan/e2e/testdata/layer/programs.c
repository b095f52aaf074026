// build:accept reports success for a build that failed, and build:no-log loses its log. build also takes the kinds that kill, hang or fail.
// binary:spoil damages the binaries that a program gives.
// printf:extra prints one more line with a launch.
// arguments:unknown refuses to describe a kernel's parameters.
#include "layer.h"

static cl_int CL_API_CALL build(cl_program p, cl_uint n, const cl_device_id *d, const char *options, void(CL_CALLBACK *f)(cl_program, void *), void *u)
{
    cl_int status = due("build", NULL) ? strike() : CL_SUCCESS;
    if (!status)
        status = next->clBuildProgram(p, n, d, options, f, u);
    if (status && aims("build") && is("accept"))
        acted(), status = CL_SUCCESS;
    return status;
}
HOOK(clBuildProgram, build)

static cl_int CL_API_CALL build_info(cl_program p, cl_device_id d, cl_program_build_info name, size_t size, void *value, size_t *size_ret)
{
    cl_int status = next->clGetProgramBuildInfo(p, d, name, size, value, size_ret);
    if (!status && value && name == CL_PROGRAM_BUILD_LOG && aims("build") && is("no-log"))
        acted(), *(char *)value = 0;
    return status;
}
HOOK(clGetProgramBuildInfo, build_info)

static cl_int CL_API_CALL program_info(cl_program p, cl_program_info name, size_t size, void *value, size_t *size_ret)
{
    cl_int status = next->clGetProgramInfo(p, name, size, value, size_ret);
    if (!status && value && name == CL_PROGRAM_BINARIES && due("binary", NULL) && is("spoil"))
        acted(), memset(*(void **)value, 0, 16);
    return status;
}
HOOK(clGetProgramInfo, program_info)

static cl_int CL_API_CALL printing_launch(cl_command_queue q, cl_kernel k, cl_uint n, const size_t *offset, const size_t *global, const size_t *local, EVENTS)
{
    if (due("printf", q) && is("extra"))
        acted(), printf("item 0\n");
    return next->clEnqueueNDRangeKernel(q, k, n, offset, global, local, waits, list, event);
}
HOOK(clEnqueueNDRangeKernel, printing_launch)

static cl_int CL_API_CALL argument_info(cl_kernel k, cl_uint index, cl_kernel_arg_info name, size_t size, void *value, size_t *size_ret)
{
    if (due("arguments", NULL) && is("unknown"))
        return acted(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    return next->clGetKernelArgInfo(k, index, name, size, value, size_ret);
}
HOOK(clGetKernelArgInfo, argument_info)
