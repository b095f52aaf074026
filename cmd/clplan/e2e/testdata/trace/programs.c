// The traced calls on programs. A program from source is traced only if it holds the word "traced", since an export shortens the bundled ones.
#include "trace.h"

typedef void(CL_CALLBACK *notify)(cl_program, void *);
#define TEXT(s) s ? hash(s, strlen(s)) : 1

static cl_program followed[64];

static cl_program *place_of(cl_program program)
{
    for (size_t i = 0; i < sizeof followed / sizeof *followed; i++)
        if (followed[i] == program)
            return &followed[i];
    return NULL;
}

static cl_program follow(cl_program program)
{
    if (program && place_of(NULL))
        number(*place_of(NULL) = program);
    return program;
}

static cl_program CL_API_CALL from_source(cl_context c, cl_uint n, const char **s, const size_t *l, cl_int *status)
{
    cl_program program = next->clCreateProgramWithSource(c, n, s, l, status);
    if (!strstr(s[0], "traced"))
        return program;
    // An export ends each source with a newline.
    size_t length = strlen(s[0]);
    NOTE(clCreateProgramWithSource, 0, NULL, hash(s[0], length - (s[0][length - 1] == '\n')));
    return follow(program);
}
HOOK(clCreateProgramWithSource, from_source)

static cl_program CL_API_CALL from_binary(cl_context c, cl_uint n, const cl_device_id *d, const size_t *l, const unsigned char **b, cl_int *each, cl_int *status)
{
    NOTE(clCreateProgramWithBinary, 0, NULL, n, hash(b[0], l[0] < 8 ? l[0] : 8));
    return follow(next->clCreateProgramWithBinary(c, n, d, l, b, each, status));
}
HOOK(clCreateProgramWithBinary, from_binary)

static cl_program CL_API_CALL link_program(cl_context c, cl_uint n, const cl_device_id *d, const char *o, cl_uint k, const cl_program *p, notify f, void *u, cl_int *status)
{
    NOTE(clLinkProgram, 0, NULL, n, TEXT(o), k, k && place_of(p[k - 1]) ? id(p[k - 1]) : 0);
    return follow(next->clLinkProgram(c, n, d, o, k, p, f, u, status));
}
HOOK(clLinkProgram, link_program)

CALL(clCompileProgram, (cl_program p, cl_uint n, const cl_device_id *d, const char *o, cl_uint k, const cl_program *h, const char **names, notify f, void *u),
     (p, n, d, o, k, h, names, f, u), n, TEXT(o), k, k ? hash(names[k - 1], strlen(names[k - 1])) : 0)

static cl_int CL_API_CALL build_program(cl_program p, cl_uint n, const cl_device_id *d, const char *o, notify f, void *u)
{
    if (place_of(p))
        NOTE(clBuildProgram, 0, NULL, id(p), n, TEXT(o));
    return next->clBuildProgram(p, n, d, o, f, u);
}
HOOK(clBuildProgram, build_program)

static cl_int CL_API_CALL release_program(cl_program p)
{
    if (p && place_of(p)) {
        NOTE(clReleaseProgram, 0, NULL, id(p));
        *place_of(p) = NULL;
    }
    return next->clReleaseProgram(p);
}
HOOK(clReleaseProgram, release_program)
