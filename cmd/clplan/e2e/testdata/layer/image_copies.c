// Bugs in copies between an image and a buffer, which spare every other copy.
//   to-buffer:odd-width  drops a copy from an image of 2-byte pixels, if its region has an odd width above 100
//   to-image:layers      refuses a copy to more than one row or layer
#include "layer.h"

static cl_int CL_API_CALL to_buffer(cl_command_queue q, cl_mem from, cl_mem to, const size_t *origin, const size_t *region, size_t offset, EVENTS)
{
    size_t pixel = 0;
    driver->clGetImageInfo(from, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);
    if (pixel == 2 && region[0] > 100 && region[0] % 2 == 1 && due("to-buffer", NULL) && is("odd-width")) {
        acted();
        return created_event(driver->clEnqueueMarkerWithWaitList(q, waits, list, event), event);
    }
    return next->clEnqueueCopyImageToBuffer(q, from, to, origin, region, offset, waits, list, event);
}
HOOK(clEnqueueCopyImageToBuffer, to_buffer)

static cl_int CL_API_CALL to_image(cl_command_queue q, cl_mem from, cl_mem to, size_t offset, const size_t *origin, const size_t *region, EVENTS)
{
    if (region[1] > 1 && due("to-image", NULL) && is("layers")) {
        acted();
        return CL_INVALID_VALUE;
    }
    return next->clEnqueueCopyBufferToImage(q, from, to, offset, origin, region, waits, list, event);
}
HOOK(clEnqueueCopyBufferToImage, to_image)
