// The traced calls that take a reference.
#include "trace.h"

CALL(clRetainMemObject, (cl_mem m), (m), id(m))
CALL(clRetainCommandQueue, (cl_command_queue q), (q), id(q))
CALL(clRetainProgram, (cl_program p), (p), 0)
