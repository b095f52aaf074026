// An OpenCL program for the tests of clplan record. Its first argument picks what it does.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COUNT = 256, BYTES = COUNT * sizeof(float) };

// One source serves all the tests, so that the driver compiles it once.
static const char *source =
	"typedef float real;\n"
	"kernel void scale(global const real *input, global real *output, real factor, global int *unused) {\n"
	"  output[get_global_id(0)] = input[get_global_id(0)] * factor;\n"
	"}\n";

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static cl_mem input, output;
static float numbers[COUNT], results[COUNT];
static cl_int status;

#define OK(call) succeed((call), #call)
#define MAKE(call) ({ __auto_type made = (call); succeed(status, #call); made; })

static void succeed(cl_int code, const char *call) {
	if (code != CL_SUCCESS) {
		fprintf(stderr, "%s gave %d\n", call, code);
		exit(99);
	}
}

// The layer that plants bugs aims at queues with profiling.
static cl_command_queue new_queue(void) { return MAKE(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status)); }

static cl_mem new_buffer(size_t size) { return MAKE(clCreateBuffer(context, 0, size, NULL, &status)); }

static void build(cl_program made) {
	OK(clBuildProgram(made, 1, &device, "-DCOST=$1", NULL, NULL));
	program = made;
	kernel = MAKE(clCreateKernel(program, "scale", &status));
}

static void start(void) {
	OK(clGetPlatformIDs(1, &platform, NULL));
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
	context = MAKE(clCreateContext(NULL, 1, &device, NULL, NULL, &status));
	queue = new_queue();
	build(MAKE(clCreateProgramWithSource(context, 1, &source, NULL, &status)));
	for (int i = 0; i < COUNT; i++)
		numbers[i] = i + 0.5f;
	input = MAKE(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, numbers, &status));
	output = new_buffer(BYTES);
}

static void launch(cl_command_queue on, float factor, cl_event *event) {
	size_t count = COUNT;
	size_t group = 16;
	cl_mem none = NULL;
	OK(clSetKernelArg(kernel, 2, sizeof factor, &factor));
	OK(clSetKernelArg(kernel, 3, sizeof none, &none));
	OK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &count, &group, 0, NULL, event));
}

static void scale(cl_command_queue on, float factor, cl_event *event) {
	OK(clSetKernelArg(kernel, 0, sizeof input, &input));
	OK(clSetKernelArg(kernel, 1, sizeof output, &output));
	launch(on, factor, event);
}

static void read_results(cl_command_queue on) { OK(clEnqueueReadBuffer(on, output, CL_TRUE, 0, BYTES, results, 0, NULL, NULL)); }

// plain is a loop, and then passes on its input and an exit code.
static int plain(void) {
	for (int turn = 0; turn < 50; turn++) {
		cl_event done;
		scale(queue, 2, &done);
		OK(clWaitForEvents(1, &done));
		OK(clReleaseEvent(done));
		read_results(queue);
	}
	int first = getchar();
	printf("%g %c\n", results[1], first == EOF ? '-' : first);
	return first == EOF ? 0 : 7;
}

static void buffers(void) {
	const size_t origin[3] = {8, 1, 0}, host_origin[3] = {4, 2, 0}, zero[3] = {0}, region[3] = {24, 5, 1};
	const int pattern = 0x01020304;
	cl_buffer_region half = {BYTES / 2, BYTES / 2};
	cl_mem view = MAKE(clCreateSubBuffer(output, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &half, &status));
	size_t size;
	OK(clGetMemObjectInfo(view, CL_MEM_SIZE, sizeof size, &size, NULL));
	OK(clEnqueueFillBuffer(queue, output, &pattern, sizeof pattern, 0, BYTES, 0, NULL, NULL));
	OK(clEnqueueCopyBuffer(queue, input, view, 16, 32, 100, 0, NULL, NULL));
	OK(clEnqueueWriteBufferRect(queue, output, CL_FALSE, origin, host_origin, region, 64, 0, 32, 0, numbers, 0, NULL, NULL));
	OK(clEnqueueCopyBufferRect(queue, output, input, origin, zero, region, 64, 0, 48, 0, 0, NULL, NULL));
	OK(clEnqueueReadBufferRect(queue, input, CL_TRUE, zero, host_origin, region, 48, 0, 40, 0, results, 0, NULL, NULL));
	OK(clEnqueueMigrateMemObjects(queue, 1, &output, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
	OK(clRetainMemObject(view));
	OK(clReleaseMemObject(view));
	// PoCL 7.1 may abort if a sub-buffer is released while a command on it is pending.
	OK(clFinish(queue));
	OK(clReleaseMemObject(view));
	// The write takes what the read leaves, so its data exists only later.
	OK(clEnqueueReadBuffer(queue, output, CL_FALSE, 0, BYTES, results, 0, NULL, NULL));
	OK(clEnqueueWriteBuffer(queue, input, CL_FALSE, 0, BYTES, results, 0, NULL, NULL));
	OK(clFinish(queue));
	OK(clEnqueueReadBuffer(queue, input, CL_TRUE, 0, BYTES, results, 0, NULL, NULL));
}

static void images(void) {
	const size_t zero[3] = {0}, whole[3] = {8, 8, 1}, origin[3] = {1, 2, 0}, region[3] = {5, 3, 1};
	const float colour[4] = {1, 0, 0.2f, 1};
	cl_image_format format = {CL_BGRA, CL_UNORM_INT8};
	cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
	cl_mem first = MAKE(clCreateImage(context, 0, &format, &description, NULL, &status));
	description.image_row_pitch = 48;
	cl_mem second = MAKE(clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &description, numbers, &status));
	OK(clEnqueueFillImage(queue, first, colour, zero, whole, 0, NULL, NULL));
	OK(clEnqueueWriteImage(queue, first, CL_FALSE, origin, region, 36, 0, numbers, 0, NULL, NULL));
	OK(clEnqueueCopyImage(queue, first, second, zero, origin, region, 0, NULL, NULL));
	OK(clEnqueueCopyImageToBuffer(queue, second, output, zero, whole, 16, 0, NULL, NULL));
	OK(clEnqueueCopyBufferToImage(queue, output, first, 64, zero, region, 0, NULL, NULL));
	size_t pitch;
	char *pixels = MAKE(clEnqueueMapImage(queue, first, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, origin, region, &pitch, NULL, 0, NULL, NULL, &status));
	pixels[pitch + 1] = 77;
	OK(clEnqueueUnmapMemObject(queue, first, pixels, 0, NULL, NULL));
	OK(clEnqueueReadImage(queue, first, CL_TRUE, zero, whole, 40, 0, results, 0, NULL, NULL));
}

static sem_t called;

static void CL_CALLBACK overwrite_results(cl_event event, cl_int state, void *unused) {
	(void)event, (void)state, (void)unused;
	memset(results, 0xEE, sizeof results);
	sem_post(&called);
}

static void *open_gate(void *gate) {
	numbers[3] = -1; // the write has not started
	OK(clSetUserEventStatus(gate, CL_COMPLETE));
	return NULL;
}

static void events(void) {
	cl_command_queue other = new_queue();
	cl_event gate = MAKE(clCreateUserEvent(context, &status));
	cl_event scaled, read;
	pthread_t thread;
	OK(clEnqueueWriteBuffer(queue, input, CL_FALSE, 0, BYTES, numbers, 1, &gate, NULL));
	scale(queue, 3, &scaled);
	OK(clFlush(queue));
	OK(clEnqueueBarrierWithWaitList(other, 1, &scaled, NULL));
	OK(clEnqueueReadBuffer(other, output, CL_FALSE, 0, BYTES, results, 0, NULL, &read));
	OK(clEnqueueMarkerWithWaitList(other, 0, NULL, NULL));
	sem_init(&called, 0, 0);
	OK(clSetEventCallback(read, CL_COMPLETE, overwrite_results, NULL));
	OK(clFlush(other));
	pthread_create(&thread, NULL, open_gate, gate);
	pthread_join(thread, NULL);
	sem_wait(&called);
	OK(clFinish(other));
	void *unseen = MAKE(clEnqueueMapBuffer(queue, output, CL_FALSE, CL_MAP_READ, 0, BYTES, 0, NULL, NULL, &status));
	OK(clEnqueueUnmapMemObject(queue, output, unseen, 0, NULL, NULL));
	OK(clFinish(queue));
}

static void shared_memory(void) {
	cl_device_svm_capabilities offered = 0;
	clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof offered, &offered, NULL);
	if (!(offered & CL_DEVICE_SVM_FINE_GRAIN_BUFFER))
		return;
	float *coarse = clSVMAlloc(context, CL_MEM_READ_WRITE, 2 * BYTES, 0);
	float *fine = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);
	memcpy(fine, numbers, BYTES);
	OK(clSetKernelArgSVMPointer(kernel, 0, fine));
	OK(clSetKernelArgSVMPointer(kernel, 1, coarse + COUNT));
	launch(queue, 5, NULL);
	OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, coarse + COUNT, BYTES, 0, NULL, NULL));
	OK(clEnqueueSVMUnmap(queue, coarse + COUNT, 0, NULL, NULL));
	OK(clEnqueueSVMMemcpy(queue, CL_TRUE, fine, coarse + COUNT, BYTES / 2, 0, NULL, NULL));
	OK(clFinish(queue));
	clSVMFree(context, fine);
	clSVMFree(context, coarse);
}

static void from_binary(void) {
	size_t size;
	OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
	const unsigned char *binary = malloc(size);
	OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
	build(MAKE(clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &status)));
	scale(queue, 4, NULL);
	read_results(queue);
}

// headers includes factor.h from the folder "include".
static void headers(void) {
	const char *texts[] = {"#include \"factor.h\"\n#include \"twice.h\"\nkernel void put(global int *to) { *to = TWICE(FACTOR); }", "#define TWICE(x) (2 * (x))"};
	const char *name = "twice.h";
	cl_program unit = MAKE(clCreateProgramWithSource(context, 1, &texts[0], NULL, &status));
	cl_program header = MAKE(clCreateProgramWithSource(context, 1, &texts[1], NULL, &status));
	OK(clCompileProgram(unit, 1, &device, "-I include", 1, &header, &name, NULL, NULL));
	cl_program linked = MAKE(clLinkProgram(context, 1, &device, "", 1, &unit, NULL, NULL, &status));
	cl_kernel put = MAKE(clCreateKernel(linked, "put", &status));
	OK(clSetKernelArg(put, 0, sizeof output, &output));
	OK(clEnqueueTask(queue, put, 0, NULL, NULL));
	OK(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof(int), results, 0, NULL, NULL));
}

static void CL_CALLBACK put_process_id(void *arguments) { **(int **)arguments = getpid(); }

// careless does what OpenCL leaves undefined, what it refuses, and what a plan cannot say.
static void careless(void) {
	cl_command_queue other = new_queue();
	read_results(queue);
	for (int turn = 0; turn < 40; turn++) {
		scale(queue, turn, NULL);
		OK(clEnqueueCopyBuffer(other, output, new_buffer(BYTES), 0, 0, BYTES, 0, NULL, NULL));
		OK(clFinish(other));
		OK(clFinish(queue));
	}
	for (int turn = 0; turn < 2; turn++) {
		cl_mem still_mapped = MAKE(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, numbers, &status));
		MAKE(clEnqueueMapBuffer(queue, still_mapped, CL_TRUE, CL_MAP_READ, 0, BYTES, 0, NULL, NULL, &status));
		OK(clReleaseMemObject(still_mapped));
	}
	clEnqueueReadBuffer(queue, output, CL_TRUE, BYTES, 4, results, 0, NULL, NULL);
	void *arguments = NULL;
	const void *place = &arguments;
	OK(clEnqueueNativeKernel(queue, put_process_id, &arguments, sizeof arguments, 1, &output, &place, 0, NULL, NULL));
	read_results(queue);
	OK(clEnqueueReadBuffer(queue, input, CL_TRUE, 0, BYTES, results, 0, NULL, NULL));
}

// many makes about this many calls that do not fold, and moves this many MiB of distinct data.
static void many(long calls, long mebibytes) {
	const size_t block = 1 << 20;
	long *data = calloc(block, 1);
	cl_mem large = new_buffer(block);
	long turns = calls / 8;
	for (long turn = 0, moved = 0; turn < turns; turn++) {
		scale(queue, turn, NULL);
		OK(clEnqueueCopyBuffer(queue, output, large, 0, 4 * turn % (block - BYTES), BYTES, 0, NULL, NULL));
		OK(clFlush(queue));
		OK(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, 16, results, 0, NULL, NULL));
		for (; moved * turns < (turn + 1) * mebibytes; moved++) {
			data[0] = moved + 1;
			OK(clEnqueueWriteBuffer(queue, large, CL_TRUE, 0, block, data, 0, NULL, NULL));
			OK(clEnqueueReadBuffer(queue, large, CL_TRUE, 0, block, data, 0, NULL, NULL));
		}
	}
}

int main(int count, char **arguments) {
	const char *what = count > 1 ? arguments[1] : "";
	start();
	if (!strcmp(what, "plain"))
		return plain();
	if (!strcmp(what, "everything")) {
		buffers();
		images();
		events();
		shared_memory();
	} else if (!strcmp(what, "transfers")) {
		buffers();
		images();
	} else if (!strcmp(what, "programs")) {
		from_binary();
		headers();
	} else if (!strcmp(what, "careless")) {
		careless();
	} else if (!strcmp(what, "many") && count == 4) {
		many(atol(arguments[2]), atol(arguments[3]));
	} else {
		return 98;
	}
	return 0;
}
