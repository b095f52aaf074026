// An OpenCL layer that keeps every out-of-order queue alive until the process ends. The tests put it over Intel's runtime,
// where the deletion of such a queue may deadlock a thread and so hang any later case: see plans/found/short-lived-queue.yaml.
#include "../chain/chain.h"

static bool is_last_reference_to_out_of_order_queue(cl_command_queue queue)
{
    cl_command_queue_properties properties = 0;
    cl_uint references = 0;
    driver->clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    driver->clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof references, &references, NULL);
    bool out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    bool on_device = properties & CL_QUEUE_ON_DEVICE;
    return out_of_order && !on_device && references == 1;
}

static cl_int CL_API_CALL release_queue(cl_command_queue queue)
{
    if (is_last_reference_to_out_of_order_queue(queue))
        return next->clFlush(queue); // as a release would
    return next->clReleaseCommandQueue(queue);
}
HOOK(clReleaseCommandQueue, release_queue)
