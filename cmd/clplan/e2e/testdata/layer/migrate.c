// migrate:lose zeroes the start of the first buffer that a migration should keep.
// marker:early completes a marker at once, and holds copies and writes back a little so that this shows.
#include "layer.h"

static cl_int CL_API_CALL migrate(cl_command_queue q, cl_uint count, const cl_mem *objects, cl_mem_migration_flags flags, EVENTS)
{
    if (!(flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) && due("migrate", q) && is("lose")) {
        acted();
        return created_event(driver->clEnqueueFillBuffer(q, objects[0], &(cl_int){0}, 4, 0, 4, waits, list, event), event);
    }
    return created_event(next->clEnqueueMigrateMemObjects(q, count, objects, flags, waits, list, event), event);
}
HOOK(clEnqueueMigrateMemObjects, migrate)

static cl_int CL_API_CALL marker(cl_command_queue q, EVENTS)
{
    if (due("marker", q) && is("early")) {
        acted();
        return created_event(driver->clSetUserEventStatus(*event = new_user_event(q), CL_COMPLETE), event);
    }
    return created_event(next->clEnqueueMarkerWithWaitList(q, waits, list, event), event);
}
HOOK(clEnqueueMarkerWithWaitList, marker)

// hold_back keeps the next command pending for a while, so that an early marker is sure to overtake it.
static void hold_back(cl_command_queue q)
{
    if (aims("marker") && is("early")) {
        cl_event gate = new_user_event(q);
        driver->clEnqueueBarrierWithWaitList(q, 1, &gate, NULL);
        set_soon(gate);
    }
}

// A reducer turns a copy into a write.
static cl_int CL_API_CALL late_write(cl_command_queue q, cl_mem to, cl_bool blocking, size_t offset, size_t size, const void *from, EVENTS)
{
    hold_back(q);
    return next->clEnqueueWriteBuffer(q, to, blocking, offset, size, from, waits, list, event);
}
HOOK(clEnqueueWriteBuffer, late_write)

static cl_int CL_API_CALL late_copy(cl_command_queue q, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size, EVENTS)
{
    hold_back(q);
    return next->clEnqueueCopyBuffer(q, from, to, from_offset, to_offset, size, waits, list, event);
}
HOOK(clEnqueueCopyBuffer, late_copy)
