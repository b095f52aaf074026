// argument-info:refuse fails every build that asks for the kernels' parameters.
#include "layer.h"

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                                void(CL_CALLBACK *notify)(cl_program, void *), void *user)
{
    if (options && strstr(options, "-cl-kernel-arg-info") && due("argument-info", NULL) && is("refuse")) {
        acted();
        return CL_BUILD_PROGRAM_FAILURE;
    }
    return next->clBuildProgram(program, count, devices, options, notify, user);
}
HOOK(clBuildProgram, build)
