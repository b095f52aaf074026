// The recording layer logs a program's OpenCL calls, and saves the data that they move. log.go describes the log.
//
// There are two ways in. A loader that knows layers calls clInitLayer. For any other, this library is given the name
// libOpenCL.so.1, and passes the calls on to the loader that CLPLAN_RECORD_LOADER names.
//
// It needs no OpenCL headers. Every argument of OpenCL is an integer or a pointer, so on 64-bit Linux one function
// type fits all calls, and FUNCTIONS says what each argument means.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

typedef unsigned long word;
_Static_assert(sizeof(word) == 8, "recording needs a 64-bit system");

#define LOG_VERSION 1
#define MOST_ARGUMENTS 14
#define PARAMETERS word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l, word m, word n
#define ARGUMENTS ((word[MOST_ARGUMENTS]){a, b, c, d, e, f, g, h, i, j, k, l, m, n})
typedef word (*entry_point)(PARAMETERS);

// ---- The calls ----

// A signature names the arguments. A letter after a colon says how one is logged; with none, it is one word.
//   u  32 bits       n  32 bits, the length of the lists after it   l  a list of words   3  three words
//   t  text          b  as many bytes as the argument "bytes" says  p  a property list
//   f  an image format    d  an image's description    e  the event that comes back
//   s  the status that comes back, from a function that returns an object        -  not logged
#define WAITS " count:n wait-for:l event:e"
#define RECT "queue object blocking:u origin:3 host-origin:3 region:3 row slice host-row host-slice host" WAITS
#define IMAGE "queue object blocking:u origin:3 region:3 host-row host-slice host" WAITS
#define LINEAR "queue object blocking:u offset size host" WAITS
#define MEMCPY "queue blocking:u to from size" WAITS
#define POINTER_FILL "queue to pattern:b bytes size" WAITS
#define FOREIGN "queue -:- -:-" WAITS

// FUNCTIONS is in the order of the loader's dispatch table. Each has its signature, and what to do before and after it.
// PASS is for the calls that change nothing, and NAME for those that are only counted.
#define PASS(X, name) X(name, NULL, NULL, NULL)
#define NAME(X, name) X(name, "", NULL, NULL)
#define FUNCTIONS(X) \
	PASS(X, clGetPlatformIDs) \
	PASS(X, clGetPlatformInfo) \
	PASS(X, clGetDeviceIDs) \
	PASS(X, clGetDeviceInfo) \
	X(clCreateContext, "-:- -:- -:- -:- -:- status:s", NULL, NULL) \
	X(clCreateContextFromType, "-:- -:- -:- -:- status:s", NULL, NULL) \
	PASS(X, clRetainContext) \
	X(clReleaseContext, "context", release_own_queue, NULL) \
	PASS(X, clGetContextInfo) \
	X(clCreateCommandQueue, "context device flags status:s", describe_device, NULL) \
	X(clRetainCommandQueue, "handle", NULL, NULL) \
	X(clReleaseCommandQueue, "handle", NULL, NULL) \
	PASS(X, clGetCommandQueueInfo) \
	NAME(X, clSetCommandQueueProperty) \
	X(clCreateBuffer, "context flags size host status:s", NULL, created_memory) \
	X(clCreateImage2D, "context flags format:f width height host-row host status:s", NULL, created_memory) \
	X(clCreateImage3D, "context flags format:f width height depth host-row host-slice host status:s", NULL, created_memory) \
	X(clRetainMemObject, "handle", retain, NULL) \
	X(clReleaseMemObject, "handle", release, NULL) \
	PASS(X, clGetSupportedImageFormats) \
	X(clGetMemObjectInfo, "object name:u room answer:- -:-", NULL, answered) \
	X(clGetImageInfo, "object name:u room answer:- -:-", NULL, answered) \
	X(clCreateSampler, "context normalized:u address:u filter:u status:s", NULL, NULL) \
	PASS(X, clRetainSampler) \
	PASS(X, clReleaseSampler) \
	PASS(X, clGetSamplerInfo) \
	X(clCreateProgramWithSource, "context count:n strings:- lengths:- status:s", take_source, NULL) \
	X(clCreateProgramWithBinary, "context count:n -:- lengths:- binaries:- -:- status:s", take_binary, NULL) \
	PASS(X, clRetainProgram) \
	PASS(X, clReleaseProgram) \
	X(clBuildProgram, "program -:- -:- options:t", prepare_build, NULL) \
	PASS(X, clUnloadCompiler) \
	X(clGetProgramInfo, "program name:u room answer:- -:-", NULL, gave_binary) \
	PASS(X, clGetProgramBuildInfo) \
	X(clCreateKernel, "program -:- status:s", NULL, created_kernel) \
	X(clCreateKernelsInProgram, "program room:u kernels:- made:-", count_kernels, created_kernels) \
	X(clRetainKernel, "handle", retain, NULL) \
	X(clReleaseKernel, "handle", release, NULL) \
	X(clSetKernelArg, "kernel index:u bytes value:b", NULL, set_argument) \
	PASS(X, clGetKernelInfo) \
	PASS(X, clGetKernelWorkGroupInfo) \
	X(clWaitForEvents, "count:n wait-for:l", NULL, waited) \
	X(clGetEventInfo, NULL, NULL, polled) \
	X(clRetainEvent, "handle", NULL, NULL) \
	X(clReleaseEvent, "handle", NULL, NULL) \
	X(clGetEventProfilingInfo, NULL, NULL, waited) \
	X(clFlush, "queue", NULL, NULL) \
	X(clFinish, "queue", NULL, waited) \
	X(clEnqueueReadBuffer, LINEAR, prepare_read, enqueued) \
	X(clEnqueueWriteBuffer, LINEAR, prepare_write, enqueued) \
	X(clEnqueueCopyBuffer, "queue from to from-offset to-offset size" WAITS, NULL, NULL) \
	X(clEnqueueReadImage, IMAGE, prepare_read, enqueued) \
	X(clEnqueueWriteImage, IMAGE, prepare_write, enqueued) \
	X(clEnqueueCopyImage, "queue from to from-origin:3 to-origin:3 region:3" WAITS, NULL, NULL) \
	X(clEnqueueCopyImageToBuffer, "queue from to from-origin:3 region:3 to-offset" WAITS, NULL, NULL) \
	X(clEnqueueCopyBufferToImage, "queue from to from-offset to-origin:3 region:3" WAITS, NULL, NULL) \
	X(clEnqueueMapBuffer, "queue object blocking:u flags offset size" WAITS " status:s", NULL, mapped) \
	X(clEnqueueMapImage, "queue object blocking:u flags origin:3 region:3 row:- slice:-" WAITS " status:s", NULL, mapped) \
	X(clEnqueueUnmapMemObject, "queue object pointer" WAITS, prepare_unmap, NULL) \
	X(clEnqueueNDRangeKernel, "queue kernel dimensions:n offset:l global:l local:l" WAITS, prepare_launch, launched) \
	X(clEnqueueTask, "queue kernel" WAITS, prepare_launch, launched) \
	X(clEnqueueNativeKernel, "queue -:- -:- -:- -:- -:- -:-" WAITS, NULL, NULL) \
	X(clEnqueueMarker, "queue event:e", NULL, NULL) \
	X(clEnqueueWaitForEvents, "queue count:n wait-for:l", NULL, NULL) \
	X(clEnqueueBarrier, "queue", NULL, NULL) \
	PASS(X, clGetExtensionFunctionAddress) \
	NAME(X, clCreateFromGLBuffer) \
	NAME(X, clCreateFromGLTexture2D) \
	NAME(X, clCreateFromGLTexture3D) \
	NAME(X, clCreateFromGLRenderbuffer) \
	PASS(X, clGetGLObjectInfo) \
	PASS(X, clGetGLTextureInfo) \
	X(clEnqueueAcquireGLObjects, FOREIGN, NULL, NULL) \
	X(clEnqueueReleaseGLObjects, FOREIGN, NULL, NULL) \
	PASS(X, clGetGLContextInfoKHR) \
	PASS(X, clGetDeviceIDsFromD3D10KHR) \
	PASS(X, clCreateFromD3D10BufferKHR) \
	PASS(X, clCreateFromD3D10Texture2DKHR) \
	PASS(X, clCreateFromD3D10Texture3DKHR) \
	PASS(X, clEnqueueAcquireD3D10ObjectsKHR) \
	PASS(X, clEnqueueReleaseD3D10ObjectsKHR) \
	X(clSetEventCallback, "handle when:u function:- context:-", wrap_callback, NULL) \
	X(clCreateSubBuffer, "parent flags -:- region:- status:s", describe_region, created_memory) \
	X(clSetMemObjectDestructorCallback, "object", NULL, NULL) \
	X(clCreateUserEvent, "context status:s", NULL, created_user_event) \
	X(clSetUserEventStatus, "handle value:u", NULL, set_user_event) \
	X(clEnqueueReadBufferRect, RECT, prepare_read, enqueued) \
	X(clEnqueueWriteBufferRect, RECT, prepare_write, enqueued) \
	X(clEnqueueCopyBufferRect, "queue from to from-origin:3 to-origin:3 region:3 from-row from-slice to-row to-slice" WAITS, NULL, NULL) \
	NAME(X, clCreateSubDevicesEXT) \
	PASS(X, clRetainDeviceEXT) \
	PASS(X, clReleaseDeviceEXT) \
	NAME(X, clCreateEventFromGLsyncKHR) \
	NAME(X, clCreateSubDevices) \
	PASS(X, clRetainDevice) \
	PASS(X, clReleaseDevice) \
	X(clCreateImage, "context flags format:f description:d host status:s", NULL, created_memory) \
	NAME(X, clCreateProgramWithBuiltInKernels) \
	X(clCompileProgram, "program -:- -:- options:t count:n headers:l names:-", prepare_compile, NULL) \
	X(clLinkProgram, "context -:- -:- options:t count:n programs:l -:- -:- status:s", NULL, NULL) \
	PASS(X, clUnloadPlatformCompiler) \
	PASS(X, clGetKernelArgInfo) \
	X(clEnqueueFillBuffer, "queue object pattern:b bytes offset size" WAITS, NULL, NULL) \
	X(clEnqueueFillImage, "queue object colour:- origin:3 region:3" WAITS, take_colour, NULL) \
	X(clEnqueueMigrateMemObjects, "queue length:n objects:l flags" WAITS, NULL, NULL) \
	X(clEnqueueMarkerWithWaitList, "queue" WAITS, NULL, NULL) \
	X(clEnqueueBarrierWithWaitList, "queue" WAITS, NULL, NULL) \
	PASS(X, clGetExtensionFunctionAddressForPlatform) \
	NAME(X, clCreateFromGLTexture) \
	PASS(X, clGetDeviceIDsFromD3D11KHR) \
	PASS(X, clCreateFromD3D11BufferKHR) \
	PASS(X, clCreateFromD3D11Texture2DKHR) \
	PASS(X, clCreateFromD3D11Texture3DKHR) \
	PASS(X, clCreateFromDX9MediaSurfaceKHR) \
	PASS(X, clEnqueueAcquireD3D11ObjectsKHR) \
	PASS(X, clEnqueueReleaseD3D11ObjectsKHR) \
	PASS(X, clGetDeviceIDsFromDX9MediaAdapterKHR) \
	PASS(X, clEnqueueAcquireDX9MediaSurfacesKHR) \
	PASS(X, clEnqueueReleaseDX9MediaSurfacesKHR) \
	NAME(X, clCreateFromEGLImageKHR) \
	X(clEnqueueAcquireEGLObjectsKHR, FOREIGN, NULL, NULL) \
	X(clEnqueueReleaseEGLObjectsKHR, FOREIGN, NULL, NULL) \
	NAME(X, clCreateEventFromEGLSyncKHR) \
	X(clCreateCommandQueueWithProperties, "context device properties:p status:s", describe_device, NULL) \
	NAME(X, clCreatePipe) \
	PASS(X, clGetPipeInfo) \
	X(clSVMAlloc, "context flags size alignment:u", NULL, allocated) \
	X(clSVMFree, "context pointer", forget_allocation, NULL) \
	X(clEnqueueSVMFree, "queue length:n pointers:l function -:-" WAITS, forget_allocations, NULL) \
	X(clEnqueueSVMMemcpy, MEMCPY, prepare_memcpy, enqueued) \
	X(clEnqueueSVMMemFill, POINTER_FILL, prepare_pointer_fill, enqueued) \
	X(clEnqueueSVMMap, "queue blocking:u flags pointer size" WAITS, NULL, mapped) \
	X(clEnqueueSVMUnmap, "queue pointer" WAITS, prepare_unmap, NULL) \
	X(clCreateSamplerWithProperties, "context properties:p status:s", NULL, NULL) \
	X(clSetKernelArgSVMPointer, "kernel index:u pointer", NULL, set_argument) \
	X(clSetKernelExecInfo, "kernel name:u bytes value:b", NULL, set_indirect) \
	PASS(X, clGetKernelSubGroupInfoKHR) \
	X(clCloneKernel, "kernel status:s", NULL, created_kernel) \
	X(clCreateProgramWithIL, "context data:b bytes status:s", NULL, NULL) \
	X(clEnqueueSVMMigrateMem, "queue length:n pointers:l sizes:l flags" WAITS, NULL, NULL) \
	PASS(X, clGetDeviceAndHostTimer) \
	PASS(X, clGetHostTimer) \
	PASS(X, clGetKernelSubGroupInfo) \
	NAME(X, clSetDefaultDeviceCommandQueue) \
	NAME(X, clSetProgramReleaseCallback) \
	NAME(X, clSetProgramSpecializationConstant) \
	X(clCreateBufferWithProperties, "context properties:p flags size host status:s", NULL, created_memory) \
	X(clCreateImageWithProperties, "context properties:p flags format:f description:d host status:s", NULL, created_memory) \
	NAME(X, clSetContextDestructorCallback)

// EXTENSIONS are reached through clGetExtensionFunctionAddress. Calls to any others are counted.
#define EXTENSIONS(X) \
	X(clCreateCommandQueueWithPropertiesKHR, "context device properties:p status:s", describe_device, NULL) \
	X(clCreateProgramWithILKHR, "context data:b bytes status:s", NULL, NULL) \
	X(clHostMemAllocINTEL, "context properties:p size alignment:u status:s", NULL, allocated_shared) \
	X(clDeviceMemAllocINTEL, "context device properties:p size alignment:u status:s", NULL, allocated) \
	X(clSharedMemAllocINTEL, "context device properties:p size alignment:u status:s", NULL, allocated_shared) \
	X(clMemFreeINTEL, "context pointer", forget_allocation, NULL) \
	X(clMemBlockingFreeINTEL, "context pointer", forget_allocation, waited) \
	X(clSetKernelArgMemPointerINTEL, "kernel index:u pointer", NULL, set_argument) \
	X(clEnqueueMemcpyINTEL, MEMCPY, prepare_memcpy, enqueued) \
	X(clEnqueueMemFillINTEL, POINTER_FILL, prepare_pointer_fill, enqueued) \
	X(clEnqueueMemsetINTEL, "queue to value:u size" WAITS, prepare_pointer_fill, enqueued) \
	X(clEnqueueMigrateMemINTEL, "queue pointer size flags" WAITS, NULL, NULL) \
	X(clEnqueueMemAdviseINTEL, "queue -:- -:- -:-" WAITS, NULL, NULL)

// The constants of cl.h that the layer uses.
enum {
	PLATFORM_NAME = 0x902, DEVICE_NAME = 0x102B, DRIVER_VERSION = 0x102D, DEVICE_PLATFORM = 0x1031, CONTEXT_DEVICES = 0x1081,
	MEM_READ_ONLY = 1 << 2, MEM_HOST_WRITE_ONLY = 1 << 7, MEM_HOST_NO_ACCESS = 1 << 9, MEM_SVM_FINE_GRAIN_BUFFER = 1 << 10,
	MAP_READ = 1, MAP_WRITE_INVALIDATE = 4,
	OBJECT_BUFFER = 0x10F0, OBJECT_IMAGE2D, OBJECT_IMAGE3D, OBJECT_IMAGE2D_ARRAY, OBJECT_IMAGE1D, OBJECT_IMAGE1D_ARRAY,
	IMAGE_ELEMENT_SIZE = 0x1111, ORDER_DEPTH = 0x10BD, PROGRAM_BINARY_SIZES = 0x1165, PROGRAM_BINARIES = 0x1166,
	KERNEL_FUNCTION_NAME = 0x1190, KERNEL_NUM_ARGS = 0x1191, EXEC_INFO_SVM_PTRS = 0x11B6, EXEC_INFO_USM_PTRS = 0x4203,
	ARG_ADDRESS_QUALIFIER = 0x1196, ARG_ACCESS_QUALIFIER, ARG_TYPE_NAME, ARG_TYPE_QUALIFIER, ARG_NAME,
	ADDRESS_GLOBAL = 0x119B, ACCESS_READ_ONLY = 0x11A0, ACCESS_NONE = 0x11A3, TYPE_CONST = 1,
	EVENT_COMMAND_EXECUTION_STATUS = 0x11D3, COMPLETE = 0,
	INVALID_VALUE = -30, INVALID_OPERATION = -59, LAYER_API_VERSION = 0x4240,
};

struct image_description {
	uint32_t type;
	word width, height, depth, layers, row, slice;
	uint32_t levels, samples;
	word parent;
};

#define INDEX(name, ...) INDEX_##name,
enum { FUNCTIONS(INDEX) FUNCTION_COUNT };

// next is what lies below the layer. The layer's own calls go there, and so are not logged.
static entry_point next[FUNCTION_COUNT];

static word invoke(entry_point function, const word *a) {
	if (!function)
		return (word)INVALID_OPERATION;
	return function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]);
}

static int32_t as_status(word result) { return (int32_t)result; }

#define CREATE(name, ...) invoke(next[INDEX_##name], (word[MOST_ARGUMENTS]){__VA_ARGS__})
#define CALL(name, ...) as_status(CREATE(name, __VA_ARGS__))

// ---- The log ----

// state is a file that clplan has made, and all recorded processes map. It can be written when the disk is full.
static struct {
	word most_bytes, snapshots;
	// stopped is an errno, or PAST_LIMIT.
	word bytes, stopped;
} *state;
#define PAST_LIMIT ((word)-1)

static char *folder;
static int log_file = -1;
static word log_size;
// lock guards the layer's lists. It is never held across a call to the driver, which may call back.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;

static bool recording(void) { return state && !__atomic_load_n(&state->stopped, __ATOMIC_RELAXED); }

static void stop(word reason) {
	word none = 0;
	__atomic_compare_exchange_n(&state->stopped, &none, reason, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

static void *allocate(word size) {
	void *memory = calloc(size ? size : 1, 1);
	if (!memory) {
		fputs("clplan: the recording layer is out of memory\n", stderr);
		abort();
	}
	return memory;
}

// append adds to a file that has this many bytes so far.
static bool append(int file, word so_far, const char *bytes, word size) {
	static word most;
	struct rlimit limit;
	if (!most && !getrlimit(RLIMIT_FSIZE, &limit))
		most = limit.rlim_cur;
	if (so_far + size > most) { // the system would kill the program
		stop(EFBIG);
		return false;
	}
	while (size > 0) {
		ssize_t written = write(file, bytes, size);
		if (written < 0 && errno == EINTR)
			continue;
		if (written < 0) {
			stop(errno);
			return false;
		}
		bytes += written;
		size -= written;
	}
	return true;
}

static void open_log(void) {
	char text[4200];
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	snprintf(text, sizeof text, "%s/%016lx-%d.log", folder, now.tv_sec * 1000000000UL + now.tv_nsec, getpid());
	log_file = open(text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (log_file < 0) {
		stop(errno);
		return;
	}
	int length = snprintf(text, sizeof text, "process 0 version=%x id=%x name=x", LOG_VERSION, getpid());
	for (int i = 0; i < 64 && program_invocation_short_name[i]; i++)
		length += sprintf(text + length, "%02x", (unsigned char)program_invocation_short_name[i]);
	text[length++] = '\n';
	append(log_file, 0, text, length);
	log_size = length;
}

struct line {
	FILE *out;
	char *text;
	size_t length;
};

static void begin(struct line *line, const char *kind, word number) {
	line->out = open_memstream(&line->text, &line->length);
	if (!line->out)
		abort();
	fprintf(line->out, "%s %lx", kind, number);
}

// end writes the line at once, so that it outlives the process.
static void end(struct line *line) {
	fputc('\n', line->out);
	fclose(line->out);
	pthread_mutex_lock(&log_lock);
	if (log_file < 0 && recording())
		open_log();
	if (recording())
		append(log_file, log_size, line->text, line->length);
	log_size += line->length;
	pthread_mutex_unlock(&log_lock);
	free(line->text);
}

static void put(struct line *line, const char *key, word value) { fprintf(line->out, " %s=%lx", key, value); }

static void put_list(struct line *line, const char *key, const word *values, word count) {
	if (!values || !count)
		return;
	put(line, key, values[0]);
	for (word i = 1; i < count; i++)
		fprintf(line->out, ",%lx", values[i]);
}

// ---- Data ----

static word mix(word x) {
	x = (x ^ x >> 32) * 0x9E3779B97F4A7C15;
	x = (x ^ x >> 29) * 0xBF58476D1CE4E5B9;
	return x ^ x >> 32;
}

// absorb is one-to-one in the lane and in the block, so contents that differ in one word never share a name.
static inline void absorb(word lanes[4], const char *block) {
#pragma GCC unroll 4
	for (int i = 0; i < 4; i++) {
		word value;
		memcpy(&value, block + 8 * i, 8);
		value = (lanes[i] ^ value) * 0x9FB21C651E98DF25;
		lanes[i] = (value ^ value >> 31) * 0xD6E8FEB86659FD93;
		lanes[i] ^= lanes[i] >> 32;
	}
}

static void name_by_content(char name[25], const char *bytes, word size) {
	word lanes[4] = {1, 2, 3, 4};
	word at = 0;
	for (; at + 32 <= size; at += 32)
		absorb(lanes, bytes + at);
	char rest[32] = {0};
	memcpy(rest, bytes + at, size - at);
	absorb(lanes, rest);
	word forward = size;
	word backward = ~size;
	for (int i = 0; i < 4; i++) {
		forward = mix(forward + lanes[i]);
		backward = mix(backward + lanes[3 - i]);
	}
	snprintf(name, 25, "%016lx%08lx", forward, backward >> 32);
}

static void save(const char *name, const char *bytes, word size) {
	char path[4200];
	char partial[4200];
	snprintf(path, sizeof path, "%s/%s", folder, name);
	if (!access(path, F_OK))
		return;
	if (__atomic_add_fetch(&state->bytes, size, __ATOMIC_RELAXED) > state->most_bytes) {
		stop(PAST_LIMIT);
		return;
	}
	snprintf(partial, sizeof partial, "%s/%ld.partial", folder, syscall(SYS_gettid));
	int file = open(partial, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	if (file < 0) {
		stop(errno);
		return;
	}
	bool whole = append(file, 0, bytes, size);
	if (close(file) || (whole && rename(partial, path)))
		stop(errno);
}

// put_bytes puts short data in the line, and other data in a file.
static void put_bytes(struct line *line, const char *key, const void *bytes, word size) {
	if (!bytes || !recording())
		return;
	if (size <= 64) {
		fprintf(line->out, " %s=x", key);
		for (const unsigned char *byte = bytes; size > 0; size--, byte++) {
			fputc_unlocked("0123456789abcdef"[*byte >> 4], line->out);
			fputc_unlocked("0123456789abcdef"[*byte & 15], line->out);
		}
		return;
	}
	char name[25];
	name_by_content(name, bytes, size);
	save(name, bytes, size);
	fprintf(line->out, " %s=@%s", key, name);
}

static void put_text(struct line *line, const char *key, const char *text) { put_bytes(line, key, text, text ? strlen(text) : 0); }

// A span is rows of host memory. One with no start is empty.
struct span {
	char *start;
	word width, rows, slices, row_pitch, slice_pitch;
};

static struct span stretch(word start, word size) { return (struct span){(char *)start, size, 1, 1, size, size}; }

static word reach(struct span s) { return (s.slices - 1) * s.slice_pitch + (s.rows - 1) * s.row_pitch + s.width; }

static bool overlap(struct span a, struct span b) {
	if (!a.start || !b.start || a.start >= b.start + reach(b) || b.start >= a.start + reach(a))
		return false;
	if (a.row_pitch != b.row_pitch || !a.row_pitch || a.slice_pitch % a.row_pitch || b.slice_pitch % a.row_pitch)
		return true;
	// Tiles that lie side by side share no byte.
	word apart = ((word)b.start % a.row_pitch + a.row_pitch - (word)a.start % a.row_pitch) % a.row_pitch;
	return apart < a.width || apart + b.width > a.row_pitch;
}

// put_span saves the rows, tightly packed. It leaves out memory that is gone, or that an invalid call only claims to have.
static void put_span(struct line *line, const char *key, struct span s) {
	word size;
	if (!s.start || __builtin_mul_overflow(s.width, s.rows, &size) || __builtin_mul_overflow(size, s.slices, &size) || !size || size > reach(s))
		return;
	word into_page = (word)s.start % getpagesize();
	if (reach(s) >> 48 || msync(s.start - into_page, into_page + reach(s), MS_ASYNC))
		return;
	if (size == reach(s)) {
		put_bytes(line, key, s.start, size);
		return;
	}
	char *packed = allocate(size);
	for (word row = 0; row < s.rows * s.slices; row++)
		memcpy(packed + row * s.width, s.start + row / s.rows * s.slice_pitch + row % s.rows * s.row_pitch, s.width);
	put_bytes(line, key, packed, size);
	free(packed);
}

static void log_span(const char *kind, word number, word handle, struct span s) {
	struct line line;
	begin(&line, kind, number);
	put(&line, "handle", handle);
	put_span(&line, "data", s);
	end(&line);
}

// ---- What the layer remembers ----

// An object is a buffer, an image, a kernel, or an allocation of SVM or USM.
struct object {
	struct object *next;
	word handle, references, context, flags;
	// type is 0 for a kernel or an allocation. A buffer and an allocation are one row of bytes.
	word type, unit, extent[3], order;
	// The host may use a shared allocation with no call. busy counts the pending commands that use it.
	bool shared;
	word busy;
	// A kernel's arguments are followed by the allocations that it uses indirectly.
	word parameter_count, argument_count;
	struct argument {
		word value;
		bool may_write;
	} *arguments;
};

#define BUCKETS 4093
static struct object *objects[BUCKETS];
static struct object *allocations;

static struct object **link_to(struct object **list, word handle) {
	while (*list && (*list)->handle != handle)
		list = &(*list)->next;
	return list;
}

static struct object *find(word handle) { return *link_to(&objects[handle % BUCKETS], handle); }

static struct object *allocation_at(word pointer) {
	struct object *found = allocations;
	while (found && pointer - found->handle >= found->extent[0])
		found = found->next;
	return found;
}

static void remove_from(struct object **list, word handle) {
	struct object **link = link_to(list, handle);
	struct object *gone = *link;
	if (gone) {
		*link = gone->next;
		free(gone->arguments);
		free(gone);
	}
}

static void add_to(struct object **list, struct object object) {
	struct object *added = allocate(sizeof object);
	pthread_mutex_lock(&lock);
	remove_from(list, object.handle);
	*added = object;
	added->references = 1;
	added->next = *list;
	*list = added;
	pthread_mutex_unlock(&lock);
}

// look_up copies what is known of a handle or a pointer, so that it can be used without the lock.
static struct object look_up(word handle) {
	pthread_mutex_lock(&lock);
	struct object *found = find(handle) ?: allocation_at(handle);
	struct object copy = found ? *found : (struct object){0};
	pthread_mutex_unlock(&lock);
	return copy;
}

// A pending command has something to save once it is complete: its span, or the shared allocation that it uses.
static struct pending {
	struct pending *next;
	word number, event, allocation;
	struct span span;
	bool fills_span, over;
	// checkers counts the threads that are asking the driver about it.
	int checkers;
} *pending, **pending_end = &pending;

static struct mapping {
	struct mapping *next;
	word number, object, flags;
	struct span span;
} *mappings;

static word unset_user_events;

static void add_pending(struct pending command) {
	CALL(clRetainEvent, command.event);
	struct pending *added = allocate(sizeof command);
	*added = command;
	pthread_mutex_lock(&lock);
	*pending_end = added;
	pending_end = &added->next;
	pthread_mutex_unlock(&lock);
}

static void settle(struct pending *command, int32_t status) {
	command->over = true;
	struct object *allocation = allocation_at(command->allocation);
	if (allocation && allocation->busy && --allocation->busy == 0)
		log_span("settled", command->number, allocation->handle, stretch(allocation->handle, allocation->extent[0]));
	if (command->span.start && status == COMPLETE)
		log_span("took", command->number, 0, command->span);
}

// sweep saves what complete commands have left. It runs whenever the program may learn that one is complete, and
// before the program goes on. A callback passes its event, which some drivers keep locked meanwhile.
static void sweep(word complete_event) {
	pthread_mutex_lock(&lock);
	for (struct pending *command = pending; command; command = command->next) {
		int32_t status = COMPLETE;
		if (!command->over && command->event != complete_event) {
			command->checkers++;
			pthread_mutex_unlock(&lock);
			if (CALL(clGetEventInfo, command->event, EVENT_COMMAND_EXECUTION_STATUS, sizeof status, (word)&status))
				status = INVALID_VALUE;
			pthread_mutex_lock(&lock);
			command->checkers--;
		}
		if (!command->over && status <= COMPLETE)
			settle(command, status);
	}
	struct pending *finished = NULL;
	for (pending_end = &pending; *pending_end;) {
		struct pending *command = *pending_end;
		if (command->over && !command->checkers && command->event != complete_event) {
			*pending_end = command->next;
			command->next = finished;
			finished = command;
		} else {
			pending_end = &command->next;
		}
	}
	pthread_mutex_unlock(&lock);
	while (finished) {
		struct pending *command = finished;
		finished = command->next;
		CALL(clReleaseEvent, command->event);
		free(command);
	}
}

// Each context has a queue for the layer's own commands, which must not wait behind the program's.
static struct own_queue {
	struct own_queue *next;
	word context, queue;
} *own_queues;

// borrow_queue takes a queue off the list, or makes one.
static struct own_queue *borrow_queue(word context, bool or_make) {
	pthread_mutex_lock(&lock);
	struct own_queue **link = &own_queues;
	while (*link && (*link)->context != context)
		link = &(*link)->next;
	struct own_queue *own = *link;
	if (own)
		*link = own->next;
	pthread_mutex_unlock(&lock);
	if (own || !or_make)
		return own;
	word devices[256] = {0};
	CALL(clGetContextInfo, context, CONTEXT_DEVICES, sizeof devices, (word)devices);
	own = allocate(sizeof *own);
	own->context = context;
	own->queue = CREATE(clCreateCommandQueue, context, devices[0], 0, (word)&(int32_t){0});
	return own;
}

static void return_queue(struct own_queue *own) {
	CALL(clFinish, own->queue);
	pthread_mutex_lock(&lock);
	own->next = own_queues;
	own_queues = own;
	pthread_mutex_unlock(&lock);
}

// ---- One call ----

struct call {
	word number;
	word *arguments;
	int count;
	char names[MOST_ARGUMENTS][16];
	char kinds[MOST_ARGUMENTS];
	// line is the one that is being written: the call's, and later the return's.
	struct line line;
	word result, event;
	int32_t status;
	// span is to be saved once the command is complete.
	struct span span;
	bool fills_span;
	// shared lists the shared allocations that the command uses.
	word *shared, shared_count;
	// The layer may put these in place of the program's arguments.
	char *options;
	word own_options;
	uint32_t kernel_count;
};

static word *place_of(struct call *call, const char *name) {
	for (int i = 0; i < call->count; i++)
		if (!strcmp(call->names[i], name))
			return &call->arguments[i];
	return NULL;
}

// argument is 0 if the function has none of that name.
static word argument(struct call *call, const char *name) {
	word *place = place_of(call, name);
	return place ? *place : 0;
}

static void read_signature(struct call *call, const char *signature) {
	for (; *signature; call->count++) {
		size_t length = strcspn(signature, ": ");
		memcpy(call->names[call->count], signature, length);
		signature += length;
		if (*signature == ':') {
			call->kinds[call->count] = signature[1];
			signature += 2;
		}
		signature += *signature == ' ';
		if (call->kinds[call->count] == 'u' || call->kinds[call->count] == 'n')
			call->arguments[call->count] &= UINT32_MAX;
	}
}

static void put_description(struct line *line, const struct image_description *d) {
	put(line, "type", d->type);
	put(line, "width", d->width);
	put(line, "height", d->height);
	put(line, "depth", d->depth);
	put(line, "layers", d->layers);
	put(line, "host-row", d->row);
	put(line, "host-slice", d->slice);
	put(line, "levels", d->levels | d->samples);
	put(line, "parent", d->parent);
}

static void put_arguments(struct call *call) {
	struct line *line = &call->line;
	word length = 0;
	for (int i = 0; i < call->count; i++) {
		const char *name = call->names[i];
		word value = call->arguments[i];
		const word *list = (const word *)value;
		word used = 0;
		switch (call->kinds[i]) {
		case 'n':
			length = value;
			break;
		case 0:
		case 'u':
			put(line, name, value);
			break;
		case 'l':
			put_list(line, name, list, length);
			break;
		case '3':
			put_list(line, name, list, 3);
			break;
		case 'p':
			while (list && list[used])
				used += 2;
			put_list(line, name, list, used);
			break;
		case 't':
			put_text(line, name, (const char *)value);
			break;
		case 'b':
			if (argument(call, "bytes") <= 64)
				put_bytes(line, name, list, argument(call, "bytes"));
			else
				put_span(line, name, stretch(value, argument(call, "bytes")));
			break;
		case 'f':
			if (value)
				put_list(line, name, (word[]){((uint32_t *)value)[0], ((uint32_t *)value)[1]}, 2);
			break;
		case 'd':
			if (value)
				put_description(line, (const struct image_description *)value);
			break;
		}
	}
}

// ---- Queues and objects ----

static void describe_device(struct call *call) {
	word device = argument(call, "device");
	word platform = 0;
	char text[3][1024] = {{0}};
	if (CALL(clGetDeviceInfo, device, DEVICE_PLATFORM, sizeof platform, (word)&platform))
		return;
	CALL(clGetDeviceInfo, device, DEVICE_NAME, sizeof text[0], (word)text[0]);
	CALL(clGetDeviceInfo, device, DRIVER_VERSION, sizeof text[1], (word)text[1]);
	CALL(clGetPlatformInfo, platform, PLATFORM_NAME, sizeof text[2], (word)text[2]);
	put_text(&call->line, "name", text[0]);
	put_text(&call->line, "driver", text[1]);
	put_text(&call->line, "platform", text[2]);
}

// release_own_queue lets the context be destroyed, if this is its last reference.
static void release_own_queue(struct call *call) {
	for (struct own_queue *own; (own = borrow_queue(argument(call, "context"), false)); free(own))
		CALL(clReleaseCommandQueue, own->queue);
}

static void retain(struct call *call) {
	pthread_mutex_lock(&lock);
	struct object *object = find(argument(call, "handle"));
	if (object)
		object->references++;
	pthread_mutex_unlock(&lock);
}

static void release(struct call *call) {
	pthread_mutex_lock(&lock);
	struct object *object = find(argument(call, "handle"));
	if (object && --object->references == 0)
		remove_from(&objects[object->handle % BUCKETS], object->handle);
	pthread_mutex_unlock(&lock);
}

static struct span pixels(const struct object *image, word start, const word *region, word row, word slice) {
	if (!region)
		return (struct span){0};
	word width = region[0] * image->unit;
	row = row ?: width;
	if (image->type == OBJECT_IMAGE1D_ARRAY)
		row = slice ?: row;
	return (struct span){(char *)start, width, region[1], region[2], row, slice ?: row * region[1]};
}

static void describe_region(struct call *call) {
	const word *region = (const word *)argument(call, "region");
	if (region) {
		put(&call->line, "offset", region[0]);
		put(&call->line, "size", region[1]);
	}
}

static struct image_description description_of(struct call *call) {
	if (argument(call, "description"))
		return *(struct image_description *)argument(call, "description");
	const word *region = (const word *)argument(call, "region");
	if (!argument(call, "format"))
		return (struct image_description){.type = OBJECT_BUFFER, .width = region ? region[1] : argument(call, "size"), .parent = argument(call, "parent")};
	return (struct image_description){
		.type = place_of(call, "depth") ? OBJECT_IMAGE3D : OBJECT_IMAGE2D,
		.width = argument(call, "width"), .height = argument(call, "height"), .depth = argument(call, "depth"),
		.row = argument(call, "host-row"), .slice = argument(call, "host-slice"),
	};
}

// clear gives new memory the same contents in the recording as in the replay.
static void clear(const struct object *object) {
	const word zeros[3] = {0};
	word size = object->extent[0];
	word pattern_size = (size | 16) & -(size | 16);
	struct own_queue *own = borrow_queue(object->context, true);
	if (!object->type)
		CALL(clEnqueueSVMMemFill, own->queue, object->handle, (word)zeros, pattern_size, size);
	else if (object->type == OBJECT_BUFFER)
		CALL(clEnqueueFillBuffer, own->queue, object->handle, (word)zeros, pattern_size, 0, size);
	else
		CALL(clEnqueueFillImage, own->queue, object->handle, (word)zeros, (word)zeros, (word)object->extent);
	return_queue(own);
}

static void created_memory(struct call *call) {
	struct image_description d = description_of(call);
	struct object parent = look_up(d.parent);
	struct object object = {
		.handle = call->result, .context = argument(call, "context") ?: parent.context, .flags = argument(call, "flags") | parent.flags,
		.type = d.type, .unit = 1, .extent = {d.width, 1, 1},
	};
	if (d.type != OBJECT_BUFFER) {
		object.order = *(uint32_t *)argument(call, "format");
		CALL(clGetImageInfo, object.handle, IMAGE_ELEMENT_SIZE, sizeof object.unit, (word)&object.unit);
	}
	if (d.type == OBJECT_IMAGE2D || d.type == OBJECT_IMAGE3D || d.type == OBJECT_IMAGE2D_ARRAY)
		object.extent[1] = d.height;
	if (d.type == OBJECT_IMAGE3D)
		object.extent[2] = d.depth;
	if (d.type == OBJECT_IMAGE1D_ARRAY || d.type == OBJECT_IMAGE2D_ARRAY)
		object.extent[d.type == OBJECT_IMAGE1D_ARRAY ? 1 : 2] = d.layers;
	add_to(&objects[object.handle % BUCKETS], object);
	put(&call->line, "unit", object.unit);
	if (argument(call, "host"))
		put_span(&call->line, "data", pixels(&object, argument(call, "host"), object.extent, d.row, d.slice));
	else if (!d.parent)
		clear(&object);
}

static void add_allocation(struct call *call, bool shared) {
	struct object object = {
		.handle = call->result, .context = argument(call, "context"), .flags = argument(call, "flags"), .unit = 1,
		.extent = {argument(call, "size"), 1, 1}, .shared = shared,
	};
	add_to(&allocations, object);
	if (object.shared)
		memset((void *)object.handle, 0, object.extent[0]);
	else
		clear(&object);
}

static void allocated(struct call *call) { add_allocation(call, argument(call, "flags") & MEM_SVM_FINE_GRAIN_BUFFER); }

static void allocated_shared(struct call *call) { add_allocation(call, true); }

static void forget_allocation(struct call *call) {
	pthread_mutex_lock(&lock);
	remove_from(&allocations, argument(call, "pointer"));
	pthread_mutex_unlock(&lock);
}

static void forget_allocations(struct call *call) {
	const word *pointers = (const word *)argument(call, "pointers");
	pthread_mutex_lock(&lock);
	for (word i = 0; pointers && i < argument(call, "length"); i++)
		remove_from(&allocations, pointers[i]);
	pthread_mutex_unlock(&lock);
}

static void answered(struct call *call) {
	if (argument(call, "answer") && argument(call, "room") == sizeof(word))
		put(&call->line, "answer", *(word *)argument(call, "answer"));
}

// ---- Transfers ----

static struct span host_span(struct call *call) {
	const word *region = (const word *)argument(call, "region");
	const word *origin = (const word *)argument(call, "host-origin");
	word host = argument(call, "host");
	if (!place_of(call, "region"))
		return stretch(host, argument(call, "size"));
	struct object object = look_up(argument(call, "object"));
	struct span span = pixels(&object, host, region, argument(call, "host-row"), argument(call, "host-slice"));
	if (origin && span.start)
		span.start += origin[0] + origin[1] * span.row_pitch + origin[2] * span.slice_pitch;
	return span;
}

// read_into gives up on earlier commands whose host memory this one overwrites before it can be saved.
static void read_into(struct call *call, struct span span) {
	call->span = span;
	call->fills_span = true;
	pthread_mutex_lock(&lock);
	for (struct pending *command = pending; command; command = command->next)
		command->over |= overlap(command->span, span);
	pthread_mutex_unlock(&lock);
}

// write_from saves the source now. It is saved again later if a pending read, or the program itself, may still fill it.
static void write_from(struct call *call, struct span span) {
	bool being_filled = false;
	pthread_mutex_lock(&lock);
	for (struct pending *command = pending; command; command = command->next)
		being_filled |= command->fills_span && !command->over && overlap(command->span, span);
	if (being_filled || unset_user_events)
		call->span = span;
	pthread_mutex_unlock(&lock);
	if (being_filled)
		put(&call->line, "being-filled", 1);
	else if (call->span.start)
		put(&call->line, "gated", 1);
	put_span(&call->line, "data", span);
}

static void prepare_read(struct call *call) { read_into(call, host_span(call)); }

static void prepare_write(struct call *call) { write_from(call, host_span(call)); }

// use_shared saves what the host may have put in a shared allocation since its last command. It needs the lock.
static void use_shared(struct call *call, word pointer) {
	struct object *allocation = allocation_at(pointer);
	if (!allocation || !allocation->shared)
		return;
	if (allocation->busy++ == 0)
		log_span("shared", call->number, allocation->handle, stretch(allocation->handle, allocation->extent[0]));
	call->shared[call->shared_count++] = allocation->handle;
}

static void prepare_pointer_fill(struct call *call) {
	call->shared = allocate(2 * sizeof(word));
	pthread_mutex_lock(&lock);
	use_shared(call, argument(call, "to"));
	use_shared(call, argument(call, "from"));
	pthread_mutex_unlock(&lock);
}

static void prepare_memcpy(struct call *call) {
	word from = argument(call, "from");
	word to = argument(call, "to");
	prepare_pointer_fill(call);
	if (!look_up(to).handle)
		read_into(call, stretch(to, argument(call, "size")));
	else if (!look_up(from).handle)
		write_from(call, stretch(from, argument(call, "size")));
}

static void enqueued(struct call *call) {
	for (word i = 0; i < call->shared_count; i++)
		add_pending((struct pending){.number = call->number, .event = call->event, .allocation = call->shared[i]});
	if (argument(call, "blocking")) {
		put_span(&call->line, "data", call->span);
		sweep(0);
	} else if (call->span.start) {
		add_pending((struct pending){.number = call->number, .event = call->event, .span = call->span, .fills_span = call->fills_span});
	}
}

static void mapped(struct call *call) {
	word pointer = argument(call, "pointer") ?: call->result;
	struct mapping *mapping = allocate(sizeof *mapping);
	mapping->number = call->number;
	mapping->object = argument(call, "object");
	mapping->flags = argument(call, "flags");
	mapping->span = stretch(pointer, argument(call, "size"));
	if (argument(call, "region")) {
		struct object image = look_up(mapping->object);
		const word *slice = (const word *)argument(call, "slice");
		mapping->span = pixels(&image, pointer, (const word *)argument(call, "region"), *(word *)argument(call, "row"), slice ? *slice : 0);
	}
	if (mapping->flags != MAP_WRITE_INVALIDATE)
		call->span = mapping->span;
	pthread_mutex_lock(&lock);
	mapping->next = mappings;
	mappings = mapping;
	pthread_mutex_unlock(&lock);
	put(&call->line, "pointer", pointer);
	enqueued(call);
}

static void prepare_unmap(struct call *call) {
	pthread_mutex_lock(&lock);
	struct mapping **link = &mappings;
	while (*link && ((word)(*link)->span.start != argument(call, "pointer") || (*link)->object != argument(call, "object")))
		link = &(*link)->next;
	struct mapping *mapping = *link;
	if (mapping) {
		*link = mapping->next;
		put(&call->line, "map", mapping->number);
		// The program cannot have used a mapping that it has not seen complete.
		bool usable = true;
		for (struct pending *command = pending; command; command = command->next) {
			if (command->number == mapping->number && !command->over) {
				command->over = true;
				usable = false;
			}
		}
		put(&call->line, "usable", usable);
		put(&call->line, "gated", unset_user_events > 0);
		if (usable && mapping->flags != MAP_READ)
			put_span(&call->line, "data", mapping->span);
	}
	pthread_mutex_unlock(&lock);
	free(mapping);
}

static void take_colour(struct call *call) {
	put_bytes(&call->line, "colour", (void *)argument(call, "colour"), look_up(argument(call, "object")).order == ORDER_DEPTH ? 4 : 16);
}

// ---- Events ----

static void waited(struct call *call) {
	(void)call;
	sweep(0);
}

// polled logs only the answer that a command is complete, since a program may ask in a tight loop.
static void polled(struct call *call) {
	const word *a = call->arguments;
	if ((uint32_t)a[1] == EVENT_COMMAND_EXECUTION_STATUS && a[3] && *(int32_t *)a[3] == COMPLETE) {
		log_span("polled", 0, a[0], (struct span){0});
		sweep(0);
	}
}

struct callback {
	void (*function)(word event, int32_t status, word context);
	word context, number;
};

static void call_back(word event, int32_t status, struct callback *wrapped) {
	if (status == COMPLETE && recording()) {
		struct line line;
		begin(&line, "called", wrapped->number);
		end(&line);
		sweep(event);
	}
	wrapped->function(event, status, wrapped->context);
	free(wrapped);
}

static void wrap_callback(struct call *call) {
	if (!argument(call, "function") || argument(call, "when") != COMPLETE)
		return;
	struct callback *wrapped = allocate(sizeof *wrapped);
	*wrapped = (struct callback){(void *)argument(call, "function"), argument(call, "context"), call->number};
	*place_of(call, "function") = (word)call_back;
	*place_of(call, "context") = (word)wrapped;
}

static void created_user_event(struct call *call) {
	(void)call;
	__atomic_add_fetch(&unset_user_events, 1, __ATOMIC_RELAXED);
}

static void set_user_event(struct call *call) {
	(void)call;
	__atomic_sub_fetch(&unset_user_events, 1, __ATOMIC_RELAXED);
}

// ---- Programs and kernels ----

static void take_source(struct call *call) {
	const char **strings = (const char **)argument(call, "strings");
	const word *lengths = (const word *)argument(call, "lengths");
	char *text;
	size_t length;
	FILE *joined = open_memstream(&text, &length);
	for (word i = 0; strings && i < argument(call, "count") && strings[i]; i++)
		fwrite(strings[i], 1, strnlen(strings[i], lengths && lengths[i] ? lengths[i] : INT32_MAX), joined);
	fclose(joined);
	put_bytes(&call->line, "data", text, length);
	free(text);
}

static void take_binary(struct call *call) {
	const word *binaries = (const word *)argument(call, "binaries");
	const word *lengths = (const word *)argument(call, "lengths");
	if (binaries && lengths && argument(call, "count"))
		put_span(&call->line, "data", stretch(binaries[0], lengths[0]));
}

// gave_binary lets a program that is later made from this binary be traced to its source.
static void gave_binary(struct call *call) {
	const word *binaries = (const word *)argument(call, "answer");
	word sizes[256] = {0};
	if (argument(call, "name") != PROGRAM_BINARIES || !binaries)
		return;
	CALL(clGetProgramInfo, argument(call, "program"), PROGRAM_BINARY_SIZES, sizeof sizes, (word)sizes);
	put_span(&call->line, "data", stretch(binaries[0], sizes[0]));
}

// prepare_build asks for the kernels' parameters, as the replay will.
static void prepare_build(struct call *call) {
	char *directory = getcwd(NULL, 0);
	put_text(&call->line, "directory", directory);
	free(directory);
	if (asprintf(&call->options, "%s -cl-kernel-arg-info", (const char *)argument(call, "options") ?: "") < 0)
		abort();
	call->own_options = argument(call, "options");
	*place_of(call, "options") = (word)call->options;
}

static void prepare_compile(struct call *call) {
	const char **names = (const char **)argument(call, "names");
	prepare_build(call);
	for (word i = 0; names && i < argument(call, "count"); i++) {
		char key[32];
		snprintf(key, sizeof key, "header%lu", i);
		put_text(&call->line, key, names[i]);
	}
}

// describe_parameter logs what the driver tells, and returns whether the kernel may write through the parameter.
static bool describe_parameter(word number, word kernel, word index) {
	uint32_t space = 0;
	uint32_t access = 0;
	word qualifiers = 0;
	char type[256] = {0};
	char name[256] = {0};
	if (CALL(clGetKernelArgInfo, kernel, index, ARG_ADDRESS_QUALIFIER, sizeof space, (word)&space))
		return true;
	CALL(clGetKernelArgInfo, kernel, index, ARG_ACCESS_QUALIFIER, sizeof access, (word)&access);
	CALL(clGetKernelArgInfo, kernel, index, ARG_TYPE_QUALIFIER, sizeof qualifiers, (word)&qualifiers);
	CALL(clGetKernelArgInfo, kernel, index, ARG_TYPE_NAME, sizeof type, (word)type);
	CALL(clGetKernelArgInfo, kernel, index, ARG_NAME, sizeof name, (word)name);
	bool may_write = access == ACCESS_NONE ? space == ADDRESS_GLOBAL && !(qualifiers & TYPE_CONST) : access != ACCESS_READ_ONLY;
	struct line line;
	begin(&line, "parameter", number);
	put(&line, "handle", kernel);
	put(&line, "index", index);
	put(&line, "space", space);
	put(&line, "may-write", may_write);
	put_text(&line, "type", type);
	put_text(&line, "name", name);
	end(&line);
	return may_write;
}

// copy_arguments returns a kernel's arguments in new memory, with room for more. It needs the lock.
static struct argument *copy_arguments(const struct object *kernel, word count) {
	struct argument *copy = allocate(count * sizeof *copy);
	for (word i = 0; kernel && i < count && i < kernel->argument_count; i++)
		copy[i] = kernel->arguments[i];
	return copy;
}

static void add_kernel(struct call *call, word handle) {
	char name[1024] = {0};
	uint32_t count = 0;
	CALL(clGetKernelInfo, handle, KERNEL_FUNCTION_NAME, sizeof name, (word)name);
	CALL(clGetKernelInfo, handle, KERNEL_NUM_ARGS, sizeof count, (word)&count);
	struct line line;
	begin(&line, "kernel", call->number);
	put(&line, "handle", handle);
	put(&line, "count", count);
	put_text(&line, "name", name);
	end(&line);
	struct object kernel = {.handle = handle, .parameter_count = count, .argument_count = count};
	pthread_mutex_lock(&lock);
	kernel.arguments = copy_arguments(find(argument(call, "kernel")), count);
	pthread_mutex_unlock(&lock);
	for (word i = 0; i < count; i++)
		kernel.arguments[i].may_write = describe_parameter(call->number, handle, i);
	add_to(&objects[handle % BUCKETS], kernel);
}

static void created_kernel(struct call *call) { add_kernel(call, call->result); }

static void count_kernels(struct call *call) { *place_of(call, "made") = argument(call, "made") ?: (word)&call->kernel_count; }

static void created_kernels(struct call *call) {
	const word *kernels = (const word *)argument(call, "kernels");
	for (word i = 0; kernels && i < *(uint32_t *)argument(call, "made"); i++)
		add_kernel(call, kernels[i]);
}

static void set_argument(struct call *call) {
	word value = argument(call, "pointer");
	if (argument(call, "value") && argument(call, "bytes") == sizeof value)
		memcpy(&value, (void *)argument(call, "value"), sizeof value);
	pthread_mutex_lock(&lock);
	struct object *kernel = find(argument(call, "kernel"));
	if (kernel && argument(call, "index") < kernel->parameter_count)
		kernel->arguments[argument(call, "index")].value = value;
	pthread_mutex_unlock(&lock);
}

static void set_indirect(struct call *call) {
	const word *pointers = (const word *)argument(call, "value");
	word count = argument(call, "bytes") / sizeof(word);
	pthread_mutex_lock(&lock);
	struct object *kernel = find(argument(call, "kernel"));
	if (kernel && (argument(call, "name") == EXEC_INFO_SVM_PTRS || argument(call, "name") == EXEC_INFO_USM_PTRS)) {
		struct argument *arguments = copy_arguments(kernel, kernel->parameter_count + count);
		for (word i = 0; i < count; i++)
			arguments[kernel->parameter_count + i] = (struct argument){pointers[i], true};
		free(kernel->arguments);
		kernel->arguments = arguments;
		kernel->argument_count = kernel->parameter_count + count;
	}
	pthread_mutex_unlock(&lock);
}

static void prepare_launch(struct call *call) {
	pthread_mutex_lock(&lock);
	struct object *kernel = allocations ? find(argument(call, "kernel")) : NULL;
	if (kernel) {
		call->shared = allocate(kernel->argument_count * sizeof(word));
		for (word i = 0; i < kernel->argument_count; i++)
			use_shared(call, kernel->arguments[i].value);
	}
	pthread_mutex_unlock(&lock);
}

// read_whole goes through a buffer of its own if the host may not read the object.
static int32_t read_whole(word queue, const struct object *object, word size, word host) {
	const word origin[3] = {0};
	bool is_buffer = object->type == OBJECT_BUFFER;
	if (!object->type)
		return CALL(clEnqueueSVMMemcpy, queue, true, host, object->handle, size);
	if (!(object->flags & (MEM_HOST_WRITE_ONLY | MEM_HOST_NO_ACCESS))) {
		return is_buffer ? CALL(clEnqueueReadBuffer, queue, object->handle, true, 0, size, host)
		                 : CALL(clEnqueueReadImage, queue, object->handle, true, (word)origin, (word)object->extent, 0, 0, host);
	}
	word scratch = CREATE(clCreateBuffer, object->context, 0, size, 0, (word)&(int32_t){0});
	int32_t status = is_buffer ? CALL(clEnqueueCopyBuffer, queue, object->handle, scratch, 0, 0, size)
	                           : CALL(clEnqueueCopyImageToBuffer, queue, object->handle, scratch, (word)origin, (word)object->extent, 0);
	status = status ?: CALL(clEnqueueReadBuffer, queue, scratch, true, 0, size, host);
	CALL(clReleaseMemObject, scratch);
	return status;
}

static void take_snapshot(word number, const struct object *object) {
	word size = object->unit * object->extent[0] * object->extent[1] * object->extent[2];
	char *bytes = allocate(size);
	struct own_queue *own = borrow_queue(object->context, true);
	int32_t status = read_whole(own->queue, object, size, (word)bytes);
	return_queue(own);
	log_span("snapshot", number, object->handle, stretch(status ? 0 : (word)bytes, size));
	free(bytes);
}

static void launched(struct call *call) {
	enqueued(call);
	if (!state->snapshots)
		return;
	if (__atomic_load_n(&unset_user_events, __ATOMIC_RELAXED)) { // a wait might never end
		put(&call->line, "gated", 1);
		return;
	}
	pthread_mutex_lock(&lock);
	struct object *kernel = find(argument(call, "kernel"));
	word count = kernel ? kernel->argument_count : 0;
	struct argument *arguments = copy_arguments(kernel, count);
	pthread_mutex_unlock(&lock);
	bool complete = !CALL(clWaitForEvents, 1, (word)&call->event);
	for (word i = 0; complete && i < count; i++) {
		struct object object = look_up(arguments[i].value);
		if (object.context && arguments[i].may_write && !(object.flags & MEM_READ_ONLY))
			take_snapshot(call->number, &object);
	}
	free(arguments);
}

// ---- Making a call ----

struct function {
	const char *name, *signature;
	// after is called only if the call has succeeded.
	void (*before)(struct call *), (*after)(struct call *);
};

#define DESCRIBE(name, signature, before, after) {#name, signature, before, after},
static const struct function functions[] = {FUNCTIONS(DESCRIBE) EXTENSIONS(DESCRIBE)};

// forward makes the call, and finds its status and its event, whether or not the program has asked for them.
static void forward(struct call *call, const struct function *function, entry_point below) {
	word *status = place_of(call, "status");
	word *event = place_of(call, "event");
	bool own_event = event && !*event && function->after;
	if (status && !*status)
		*status = (word)&call->status;
	if (own_event)
		*event = (word)&call->event;
	call->result = invoke(below, call->arguments);
	if (status)
		call->status = *(int32_t *)*status;
	else if (function->after == allocated)
		call->status = call->result ? 0 : INVALID_VALUE;
	else if (function != &functions[INDEX_clSVMFree] && *function->signature)
		call->status = (int32_t)call->result;
	if (event && *event && !call->status)
		call->event = *(word *)*event;
	if (own_event)
		*event = 0;
}

static word record(const struct function *function, entry_point below, word *arguments) {
	static word calls;
	static __thread word thread;
	struct call call = {.arguments = arguments};
	if (!function->signature || !recording()) {
		call.result = invoke(below, arguments);
		if (function->after && recording() && !(int32_t)call.result)
			function->after(&call);
		return call.result;
	}
	thread = thread ?: (word)syscall(SYS_gettid);
	call.number = __atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED);
	read_signature(&call, function->signature);
	begin(&call.line, function->name, call.number);
	put(&call.line, "thread", thread);
	put_arguments(&call);
	if (function->before)
		function->before(&call);
	end(&call.line);

	forward(&call, function, below);
	// The layer's option must not break a build, as it does on NVIDIA for a kernel without parameters.
	// A build with a callback is not made again, since that would be called twice.
	if (call.options && call.status && !arguments[function == &functions[INDEX_clBuildProgram] ? 4 : 7]) {
		*place_of(&call, "options") = call.own_options;
		forward(&call, function, below);
	}

	begin(&call.line, "return", call.number);
	if (call.status)
		put(&call.line, "status", (uint32_t)call.status);
	put(&call.line, "result", call.result);
	if (argument(&call, "event"))
		put(&call.line, "event", call.event);
	// A snapshot waits for its launch, which may wait for a command on any queue.
	if (state->snapshots && place_of(&call, "event") && !call.status)
		CALL(clFlush, argument(&call, "queue"));
	if (function->after && (!call.status || function->after == waited))
		function->after(&call);
	end(&call.line);

	pthread_mutex_lock(&lock);
	for (word i = 0; call.status && i < call.shared_count; i++)
		settle(&(struct pending){.number = call.number, .allocation = call.shared[i]}, call.status);
	pthread_mutex_unlock(&lock);
	if (call.event && !argument(&call, "event"))
		CALL(clReleaseEvent, call.event);
	free(call.shared);
	free(call.options);
	return call.result;
}

// ---- Extensions ----

// The program gets one of these slots in place of each function of an extension.
#define EIGHT(X, first) X(first##0) X(first##1) X(first##2) X(first##3) X(first##4) X(first##5) X(first##6) X(first##7)
#define SLOTS(X) EIGHT(X, 00) EIGHT(X, 01) EIGHT(X, 02) EIGHT(X, 03) EIGHT(X, 04) EIGHT(X, 05) EIGHT(X, 06) EIGHT(X, 07)
#define SLOT_COUNT 64
static struct slot {
	struct function function;
	entry_point below;
} slots[SLOT_COUNT];

#define SLOT(octal) static word slot_##octal(PARAMETERS) { return record(&slots[octal].function, slots[octal].below, ARGUMENTS); }
SLOTS(SLOT)
#define SLOT_ADDRESS(octal) slot_##octal,
static const entry_point slot_entries[] = {SLOTS(SLOT_ADDRESS)};

static word wrap_extension(const char *name, entry_point below) {
	if (!below || !recording() || !strncmp(name, "clGet", 5) || !strncmp(name, "clIcd", 5))
		return (word)below;
	struct function function = {.signature = ""};
	for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
		if (!strcmp(functions[i].name, name))
			function = functions[i];
	int i = 0;
	pthread_mutex_lock(&lock);
	while (i < SLOT_COUNT && slots[i].below && slots[i].below != below)
		i++;
	if (i < SLOT_COUNT && !slots[i].below) {
		function.name = strdup(name);
		slots[i] = (struct slot){function, below};
	}
	pthread_mutex_unlock(&lock);
	if (i < SLOT_COUNT)
		return (word)slot_entries[i];
	struct line line;
	begin(&line, "unseen", 0);
	put_text(&line, "name", name);
	end(&line);
	return (word)below;
}

__attribute__((noinline)) static word intercept(int index, word *arguments) {
	word result = record(&functions[index], next[index], arguments);
	if (index == INDEX_clGetExtensionFunctionAddress)
		return wrap_extension((const char *)arguments[0], (entry_point)result);
	if (index == INDEX_clGetExtensionFunctionAddressForPlatform)
		return wrap_extension((const char *)arguments[1], (entry_point)result);
	return result;
}

// ---- The first way in: as a layer ----

#define HOOK(name, ...) static word hook_##name(PARAMETERS) { return intercept(INDEX_##name, ARGUMENTS); }
FUNCTIONS(HOOK)
#define HOOK_ADDRESS(name, ...) hook_##name,
static const entry_point hooks[] = {FUNCTIONS(HOOK_ADDRESS)};

static bool is_layer;

int32_t clGetLayerInfo(uint32_t name, size_t room, uint32_t *answer, size_t *size) {
	if (name != LAYER_API_VERSION || (answer && room < sizeof *answer))
		return INVALID_VALUE;
	if (answer)
		*answer = 100;
	if (size)
		*size = sizeof *answer;
	return 0;
}

int32_t clInitLayer(uint32_t count, const entry_point *below, uint32_t *own_count, const entry_point **own) {
	if (is_layer) // a second loader in the process would make the calls go round in a circle
		return INVALID_VALUE;
	*own_count = count < FUNCTION_COUNT ? count : FUNCTION_COUNT;
	*own = hooks;
	memcpy(next, below, *own_count * sizeof *next);
	is_layer = true;
	return 0;
}

// ---- The second way in: as the loader ----

static char *loader_path;
static entry_point loader[FUNCTION_COUNT];

static void open_loader(void) {
	void *library = dlopen(loader_path ?: "", RTLD_NOW);
	if (!loader_path || !library) {
		fprintf(stderr, "clplan: the recording layer cannot open the OpenCL loader: %s\n", dlerror() ?: "none is named");
		return;
	}
	for (int i = 0; i < FUNCTION_COUNT; i++) {
		loader[i] = (entry_point)dlsym(library, functions[i].name);
		if (!is_layer)
			next[i] = loader[i];
	}
}

__attribute__((noinline)) static word stand_in(int index, word *arguments) {
	static pthread_once_t opened = PTHREAD_ONCE_INIT;
	pthread_once(&opened, open_loader);
	// If the loader has taken the layer after all, that logs the call.
	return is_layer ? invoke(loader[index], arguments) : intercept(index, arguments);
}

#define EXPORT(name, ...) word name(PARAMETERS) { return stand_in(INDEX_##name, ARGUMENTS); }
FUNCTIONS(EXPORT)

// ---- Starting ----

// probe prints the path of the system's loader. To "try" it also prints whether that takes layers, which loads the drivers.
static void probe(const char *question) {
	Dl_info where;
	void *library = dlopen("libOpenCL.so.1", RTLD_NOW) ?: dlopen("libOpenCL.so", RTLD_NOW);
	entry_point get_platforms = library ? (entry_point)dlsym(library, "clGetPlatformIDs") : NULL;
	uint32_t platforms = 0;
	if (!get_platforms || !dladdr((void *)get_platforms, &where))
		where.dli_fname = "";
	if (!strcmp(question, "try"))
		invoke(get_platforms, (word[MOST_ARGUMENTS]){0, 0, (word)&platforms});
	dprintf(STDOUT_FILENO, "\nclplan-layer %d %u %d %s\n", LOG_VERSION, platforms, is_layer, where.dli_fname);
	_exit(0);
}

// A child that was forked gets a log of its own, and none of its parent's commands.
static void start_child(void) {
	pthread_mutex_init(&lock, NULL);
	pthread_mutex_init(&log_lock, NULL);
	if (log_file >= 0)
		close(log_file);
	log_file = -1;
	pending = NULL;
	pending_end = &pending;
	own_queues = NULL;
}

__attribute__((constructor)) static void start(void) {
	if (getenv("CLPLAN_RECORD_PROBE"))
		probe(getenv("CLPLAN_RECORD_PROBE"));
	if (getenv("CLPLAN_RECORD_LOADER"))
		loader_path = strdup(getenv("CLPLAN_RECORD_LOADER"));
	if (!getenv("CLPLAN_RECORD"))
		return;
	folder = strdup(getenv("CLPLAN_RECORD"));
	char path[4200];
	snprintf(path, sizeof path, "%s/state", folder);
	int file = open(path, O_RDWR | O_CLOEXEC);
	if (file < 0)
		return;
	void *shared = mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	close(file);
	if (shared != MAP_FAILED)
		state = shared;
	pthread_atfork(NULL, NULL, start_child);
}
