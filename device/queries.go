package device

import "math"

type answerKind int

const (
	numeric answerKind = iota
	boolean
	textual
	sizeList
	deviceType
)

// withUSM stands in place of a version for the queries of cl_intel_unified_shared_memory.
const withUSM = math.MaxInt - 1

// deviceQueries are the CL_DEVICE_* queries whose answers mean something outside the process.
var deviceQueries = []struct {
	name  string
	code  uintptr
	kind  answerKind
	since int // the OpenCL version, times ten
}{
	{"type", 0x1000, deviceType, 10},
	{"vendor_id", 0x1001, numeric, 10},
	{"max_compute_units", 0x1002, numeric, 10},
	{"max_work_item_dimensions", 0x1003, numeric, 10},
	{"max_work_group_size", 0x1004, numeric, 10},
	{"max_work_item_sizes", 0x1005, sizeList, 10},
	{"preferred_vector_width_char", 0x1006, numeric, 10},
	{"preferred_vector_width_short", 0x1007, numeric, 10},
	{"preferred_vector_width_int", 0x1008, numeric, 10},
	{"preferred_vector_width_long", 0x1009, numeric, 10},
	{"preferred_vector_width_float", 0x100A, numeric, 10},
	{"preferred_vector_width_double", 0x100B, numeric, 10},
	{"max_clock_frequency", 0x100C, numeric, 10},
	{"address_bits", 0x100D, numeric, 10},
	{"max_read_image_args", 0x100E, numeric, 10},
	{"max_write_image_args", 0x100F, numeric, 10},
	{"max_mem_alloc_size", 0x1010, numeric, 10},
	{"image2d_max_width", 0x1011, numeric, 10},
	{"image2d_max_height", 0x1012, numeric, 10},
	{"image3d_max_width", 0x1013, numeric, 10},
	{"image3d_max_height", 0x1014, numeric, 10},
	{"image3d_max_depth", 0x1015, numeric, 10},
	{"image_support", 0x1016, boolean, 10},
	{"max_parameter_size", 0x1017, numeric, 10},
	{"max_samplers", 0x1018, numeric, 10},
	{"mem_base_addr_align", 0x1019, numeric, 10},
	{"min_data_type_align_size", 0x101A, numeric, 10},
	{"single_fp_config", 0x101B, numeric, 10},
	{"global_mem_cache_type", 0x101C, numeric, 10},
	{"global_mem_cacheline_size", 0x101D, numeric, 10},
	{"global_mem_cache_size", 0x101E, numeric, 10},
	{"global_mem_size", 0x101F, numeric, 10},
	{"max_constant_buffer_size", 0x1020, numeric, 10},
	{"max_constant_args", 0x1021, numeric, 10},
	{"local_mem_type", 0x1022, numeric, 10},
	{"local_mem_size", 0x1023, numeric, 10},
	{"error_correction_support", 0x1024, boolean, 10},
	{"profiling_timer_resolution", 0x1025, numeric, 10},
	{"endian_little", 0x1026, boolean, 10},
	{"available", 0x1027, boolean, 10},
	{"compiler_available", 0x1028, boolean, 10},
	{"execution_capabilities", 0x1029, numeric, 10},
	{"queue_properties", 0x102A, numeric, 10},
	{"queue_on_host_properties", 0x102A, numeric, 10},
	{"name", 0x102B, textual, 10},
	{"vendor", 0x102C, textual, 10},
	{"profile", 0x102E, textual, 10},
	{"version", 0x102F, textual, 10},
	{"extensions", 0x1030, textual, 10},
	{"double_fp_config", 0x1032, numeric, 10},
	{"preferred_vector_width_half", 0x1034, numeric, 11},
	{"host_unified_memory", 0x1035, boolean, 11},
	{"native_vector_width_char", 0x1036, numeric, 11},
	{"native_vector_width_short", 0x1037, numeric, 11},
	{"native_vector_width_int", 0x1038, numeric, 11},
	{"native_vector_width_long", 0x1039, numeric, 11},
	{"native_vector_width_float", 0x103A, numeric, 11},
	{"native_vector_width_double", 0x103B, numeric, 11},
	{"native_vector_width_half", 0x103C, numeric, 11},
	{"opencl_c_version", 0x103D, textual, 11},
	{"linker_available", 0x103E, boolean, 12},
	{"built_in_kernels", 0x103F, textual, 12},
	{"image_max_buffer_size", 0x1040, numeric, 12},
	{"image_max_array_size", 0x1041, numeric, 12},
	{"partition_max_sub_devices", 0x1043, numeric, 12},
	{"partition_properties", 0x1044, sizeList, 12},
	{"partition_affinity_domain", 0x1045, numeric, 12},
	{"preferred_interop_user_sync", 0x1048, boolean, 12},
	{"printf_buffer_size", 0x1049, numeric, 12},
	{"image_pitch_alignment", 0x104A, numeric, 12},
	{"image_base_address_alignment", 0x104B, numeric, 12},
	{"max_read_write_image_args", 0x104C, numeric, 20},
	{"max_global_variable_size", 0x104D, numeric, 20},
	{"queue_on_device_properties", 0x104E, numeric, 20},
	{"queue_on_device_preferred_size", 0x104F, numeric, 20},
	{"queue_on_device_max_size", 0x1050, numeric, 20},
	{"max_on_device_queues", 0x1051, numeric, 20},
	{"max_on_device_events", 0x1052, numeric, 20},
	{"svm_capabilities", 0x1053, numeric, 20},
	{"global_variable_preferred_total_size", 0x1054, numeric, 20},
	{"max_pipe_args", 0x1055, numeric, 20},
	{"pipe_max_active_reservations", 0x1056, numeric, 20},
	{"pipe_max_packet_size", 0x1057, numeric, 20},
	{"preferred_platform_atomic_alignment", 0x1058, numeric, 20},
	{"preferred_global_atomic_alignment", 0x1059, numeric, 20},
	{"preferred_local_atomic_alignment", 0x105A, numeric, 20},
	{"il_version", 0x105B, textual, 21},
	{"max_num_sub_groups", 0x105C, numeric, 21},
	{"sub_group_independent_forward_progress", 0x105D, boolean, 21},
	{"numeric_version", 0x105E, numeric, 30},
	{"atomic_memory_capabilities", 0x1063, numeric, 30},
	{"atomic_fence_capabilities", 0x1064, numeric, 30},
	{"non_uniform_work_group_support", 0x1065, boolean, 30},
	{"preferred_work_group_size_multiple", 0x1067, numeric, 30},
	{"work_group_collective_functions_support", 0x1068, boolean, 30},
	{"generic_address_space_support", 0x1069, boolean, 30},
	{"device_enqueue_capabilities", 0x1070, numeric, 30},
	{"pipe_support", 0x1071, boolean, 30},
	{"latest_conformance_version_passed", 0x1072, textual, 30},
	{"host_mem_capabilities_intel", 0x4190, numeric, withUSM},
	{"device_mem_capabilities_intel", 0x4191, numeric, withUSM},
	{"single_device_shared_mem_capabilities_intel", 0x4192, numeric, withUSM},
}
