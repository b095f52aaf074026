package cl

// The entry points that clplan needs, all from OpenCL 1.2.
var (
	BuildProgram                   = declare("clBuildProgram")
	CreateBuffer                   = declare("clCreateBuffer")
	CreateCommandQueue             = declare("clCreateCommandQueue")
	CreateContext                  = declare("clCreateContext")
	CreateImage                    = declare("clCreateImage")
	CreateKernel                   = declare("clCreateKernel")
	CreateProgramWithSource        = declare("clCreateProgramWithSource")
	CreateSampler                  = declare("clCreateSampler")
	CreateSubBuffer                = declare("clCreateSubBuffer")
	CreateSubDevices               = declare("clCreateSubDevices")
	CreateUserEvent                = declare("clCreateUserEvent")
	EnqueueBarrierWithWaitList     = declare("clEnqueueBarrierWithWaitList")
	EnqueueCopyBuffer              = declare("clEnqueueCopyBuffer")
	EnqueueCopyBufferRect          = declare("clEnqueueCopyBufferRect")
	EnqueueCopyBufferToImage       = declare("clEnqueueCopyBufferToImage")
	EnqueueCopyImage               = declare("clEnqueueCopyImage")
	EnqueueCopyImageToBuffer       = declare("clEnqueueCopyImageToBuffer")
	EnqueueFillBuffer              = declare("clEnqueueFillBuffer")
	EnqueueFillImage               = declare("clEnqueueFillImage")
	EnqueueMapBuffer               = declare("clEnqueueMapBuffer")
	EnqueueMapImage                = declare("clEnqueueMapImage")
	EnqueueNDRangeKernel           = declare("clEnqueueNDRangeKernel")
	EnqueueReadBuffer              = declare("clEnqueueReadBuffer")
	EnqueueReadBufferRect          = declare("clEnqueueReadBufferRect")
	EnqueueReadImage               = declare("clEnqueueReadImage")
	EnqueueUnmapMemObject          = declare("clEnqueueUnmapMemObject")
	EnqueueWriteBuffer             = declare("clEnqueueWriteBuffer")
	EnqueueWriteBufferRect         = declare("clEnqueueWriteBufferRect")
	EnqueueWriteImage              = declare("clEnqueueWriteImage")
	Finish                         = declare("clFinish")
	Flush                          = declare("clFlush")
	GetDeviceIDs                   = declare("clGetDeviceIDs")
	GetDeviceInfo                  = declare("clGetDeviceInfo")
	GetEventInfo                   = declare("clGetEventInfo")
	GetEventProfilingInfo          = declare("clGetEventProfilingInfo")
	GetImageInfo                   = declare("clGetImageInfo")
	GetKernelArgInfo               = declare("clGetKernelArgInfo")
	GetKernelInfo                  = declare("clGetKernelInfo")
	GetKernelWorkGroupInfo         = declare("clGetKernelWorkGroupInfo")
	GetPlatformIDs                 = declare("clGetPlatformIDs")
	GetPlatformInfo                = declare("clGetPlatformInfo")
	GetProgramBuildInfo            = declare("clGetProgramBuildInfo")
	GetSupportedImageFormats       = declare("clGetSupportedImageFormats")
	ReleaseCommandQueue            = declare("clReleaseCommandQueue")
	ReleaseContext                 = declare("clReleaseContext")
	ReleaseDevice                  = declare("clReleaseDevice")
	ReleaseEvent                   = declare("clReleaseEvent")
	ReleaseKernel                  = declare("clReleaseKernel")
	ReleaseMemObject               = declare("clReleaseMemObject")
	ReleaseProgram                 = declare("clReleaseProgram")
	ReleaseSampler                 = declare("clReleaseSampler")
	SetKernelArg                   = declare("clSetKernelArg")
	SetMemObjectDestructorCallback = declare("clSetMemObjectDestructorCallback")
	SetUserEventStatus             = declare("clSetUserEventStatus")
	WaitForEvents                  = declare("clWaitForEvents")
)

// Shared virtual memory came with OpenCL 2.0.
var (
	EnqueueSVMMap          = optional("clEnqueueSVMMap")
	EnqueueSVMMemFill      = optional("clEnqueueSVMMemFill")
	EnqueueSVMMemcpy       = optional("clEnqueueSVMMemcpy")
	EnqueueSVMUnmap        = optional("clEnqueueSVMUnmap")
	SVMAlloc               = optional("clSVMAlloc")
	SVMFree                = optional("clSVMFree")
	SetKernelArgSVMPointer = optional("clSetKernelArgSVMPointer")
)

// Constants of the API, named as in cl.h.
const (
	PlatformVersion           = 0x0901
	PlatformName              = 0x0902
	PlatformVendor            = 0x0903
	DriverVersion             = 0x102D
	DeviceVersion             = 0x102F
	ContextPlatform           = 0x1084
	MemObjectImage2D          = 0x10F1
	ImageElementSize          = 0x1111
	ProgramBuildLog           = 0x1183
	KernelNumArgs             = 0x1191
	KernelArgAddressQualifier = 0x1196
	KernelArgAccessQualifier  = 0x1197
	KernelArgTypeName         = 0x1198
	KernelWorkGroupSize       = 0x11B0
	EventExecutionStatus      = 0x11D3
	BufferCreateTypeRegion    = 0x1220
	ProfilingCommandQueued    = 0x1280
	ProfilingCommandStart     = 0x1282
	ProfilingCommandEnd       = 0x1283

	DeviceTypeAll         = 0xFFFFFFFF
	QueueOutOfOrderEnable = 1 << 0
	QueueProfilingEnable  = 1 << 1
)
