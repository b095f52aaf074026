#include "trace.h"

ENQUEUE(clEnqueueMarkerWithWaitList, (), (), 0)
ENQUEUE(clEnqueueMigrateMemObjects, (cl_uint c, const cl_mem *m, cl_mem_migration_flags f, ), (c, m, f, ), c, c ? id(m[0]) : 0, c ? id(m[c - 1]) : 0, f)
ENQUEUE(clEnqueueSVMMigrateMem, (cl_uint c, const void **p, const size_t *s, cl_mem_migration_flags f, ), (c, p, s, f, ), c, id(p[0]), id(p[c - 1]), !s, f)
