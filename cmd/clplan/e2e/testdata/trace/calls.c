// The traced calls for objects, transfers, fills, mappings and launches.
#include "trace.h"

CREATE(cl_command_queue, clCreateCommandQueue, (cl_context c, cl_device_id d, cl_command_queue_properties p, cl_int *s), (c, d, p, s), p)
CREATE(cl_mem, clCreateBuffer, (cl_context c, cl_mem_flags f, size_t n, void *h, cl_int *s), (c, f, n, h, s), f, n, (uintptr_t)h % 4096, hash(h, n))
CREATE(cl_mem, clCreateSubBuffer, (cl_mem m, cl_mem_flags f, cl_buffer_create_type t, const void *r, cl_int *s), (m, f, t, r, s), id(m), f, hash(r, 16))
CREATE(cl_mem, clCreateImage, (cl_context c, cl_mem_flags f, const cl_image_format *t, const cl_image_desc *d, void *h, cl_int *s), (c, f, t, d, h, s),
       f, hash(t, sizeof *t), d->image_type, hash(&d->image_width, 6 * sizeof(size_t)), d->buffer ? id(d->buffer) : 0, hash(h, d->image_width))
CREATE(cl_event, clCreateUserEvent, (cl_context c, cl_int *s), (c, s), 0)
CREATE(cl_kernel, clCreateKernel, (cl_program p, const char *name, cl_int *s), (p, name, s), hash(name, strlen(name)))
CREATE(cl_sampler, clCreateSampler, (cl_context c, cl_bool n, cl_addressing_mode a, cl_filter_mode f, cl_int *s), (c, n, a, f, s), n, a, f)
CREATE(void *, clSVMAlloc, (cl_context c, cl_svm_mem_flags f, size_t n, cl_uint a), (c, f, n, a), f, n, a)
CALL(clSetUserEventStatus, (cl_event e, cl_int state), (e, state), id(e), state)
CALL(clFlush, (cl_command_queue q), (q), id(q))
CALL(clFinish, (cl_command_queue q), (q), id(q))
CALL(clWaitForEvents, (cl_uint n, const cl_event *e), (n, e), n, id(e[0]), id(e[n - 1]))
CALL(clReleaseMemObject, (cl_mem m), (m), id(m))
CALL(clReleaseCommandQueue, (cl_command_queue q), (q), id(q))
CALL(clReleaseEvent, (cl_event e), (e), id(e))
CALL(clSetKernelArgSVMPointer, (cl_kernel k, cl_uint i, const void *p), (k, i, p), id(k), i, id(p))
// A null buffer may be given as no pointer, or as a pointer to none.
CALL(clSetKernelArg, (cl_kernel k, cl_uint i, size_t n, const void *v), (k, i, n, v), id(k), i, n,
     v && n == sizeof(cl_mem) && *(void *const *)v && id(*(void *const *)v) ? id(*(void *const *)v) : hash(v, n))

ENQUEUE(clEnqueueWriteBuffer, (cl_mem m, cl_bool b, size_t o, size_t s, const void *p, ), (m, b, o, s, p, ), id(m), b, o, s, (uintptr_t)p % 4096, hash(p, s))
ENQUEUE(clEnqueueReadBuffer, (cl_mem m, cl_bool b, size_t o, size_t s, void *p, ), (m, b, o, s, p, ), id(m), b, o, s, (uintptr_t)p % 4096)
ENQUEUE(clEnqueueCopyBuffer, (cl_mem a, cl_mem b, size_t x, size_t y, size_t s, ), (a, b, x, y, s, ), id(a), id(b), x, y, s)
ENQUEUE(clEnqueueWriteImage, (cl_mem m, cl_bool b, vector o, vector r, size_t x, size_t y, const void *p, ), (m, b, o, r, x, y, p, ),
        id(m), b, V(o), V(r), x, y, hash_rows(p, r[0] * pixel_size(m), r, x, y))
ENQUEUE(clEnqueueReadImage, (cl_mem m, cl_bool b, vector o, vector r, size_t x, size_t y, void *p, ), (m, b, o, r, x, y, p, ), id(m), b, V(o), V(r), x, y)
ENQUEUE(clEnqueueCopyImage, (cl_mem a, cl_mem b, vector x, vector y, vector r, ), (a, b, x, y, r, ), id(a), id(b), V(x), V(y), V(r))
ENQUEUE(clEnqueueCopyImageToBuffer, (cl_mem a, cl_mem b, vector x, vector r, size_t y, ), (a, b, x, r, y, ), id(a), id(b), V(x), V(r), y)
ENQUEUE(clEnqueueCopyBufferToImage, (cl_mem a, cl_mem b, size_t x, vector y, vector r, ), (a, b, x, y, r, ), id(a), id(b), x, V(y), V(r))
ENQUEUE(clEnqueueWriteBufferRect, (cl_mem m, cl_bool b, vector o, vector h, vector r, size_t x, size_t y, size_t u, size_t v, const void *p, ),
        (m, b, o, h, r, x, y, u, v, p, ), id(m), b, V(o), V(h), V(r), x, y, u, v, h[0] || h[1] || h[2] ? 0 : hash_rows(p, r[0], r, u, v))
ENQUEUE(clEnqueueReadBufferRect, (cl_mem m, cl_bool b, vector o, vector h, vector r, size_t x, size_t y, size_t u, size_t v, void *p, ),
        (m, b, o, h, r, x, y, u, v, p, ), id(m), b, V(o), V(h), V(r), x, y, u, v)
ENQUEUE(clEnqueueCopyBufferRect, (cl_mem a, cl_mem b, vector o, vector h, vector r, size_t x, size_t y, size_t u, size_t v, ),
        (a, b, o, h, r, x, y, u, v, ), id(a), id(b), V(o), V(h), V(r), x, y, u, v)
ENQUEUE(clEnqueueFillBuffer, (cl_mem m, const void *p, size_t u, size_t o, size_t s, ), (m, p, u, o, s, ), id(m), hash(p, u), u, o, s)
ENQUEUE(clEnqueueFillImage, (cl_mem m, const void *p, vector o, vector r, ), (m, p, o, r, ), id(m), hash(p, 16), V(o), V(r))
ENQUEUE(clEnqueueUnmapMemObject, (cl_mem m, void *p, ), (m, p, ), id(m))
ENQUEUE(clEnqueueSVMMemcpy, (cl_bool b, void *to, const void *from, size_t s, ), (b, to, from, s, ), b, s)
ENQUEUE(clEnqueueSVMMemFill, (void *to, const void *p, size_t u, size_t s, ), (to, p, u, s, ), hash(p, u), u, s)
ENQUEUE(clEnqueueSVMMap, (cl_bool b, cl_map_flags f, void *p, size_t s, ), (b, f, p, s, ), b, f, s)
ENQUEUE(clEnqueueSVMUnmap, (void *p, ), (p, ), 0)
ENQUEUE(clEnqueueBarrierWithWaitList, (), (), 0)
ENQUEUE(clEnqueueNDRangeKernel, (cl_kernel k, cl_uint d, vector o, vector g, vector l, ), (k, d, o, g, l, ), id(k), d, hash(o, 8 * d), hash(g, 8 * d), hash(l, 8 * d))
ENQUEUE_AS(void *, clEnqueueMapBuffer, (cl_mem m, cl_bool b, cl_map_flags f, size_t o, size_t s, ), (, cl_int *c), (m, b, f, o, s, ), (, c), id(m), b, f, o, s)
ENQUEUE_AS(void *, clEnqueueMapImage, (cl_mem m, cl_bool b, cl_map_flags f, vector o, vector r, size_t *x, size_t *y, ), (, cl_int *c),
           (m, b, f, o, r, x, y, ), (, c), id(m), b, f, V(o), V(r))
