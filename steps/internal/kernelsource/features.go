package kernelsource

import (
	"github.com/clplan/clplan/internal/lazy"
)

// Feature is an optional part of OpenCL C 3.0.
type Feature struct {
	Name string
	// Complaints are what a compiler's log says of source that uses the feature, if the device lacks it.
	Complaints []string
	// A device has it if its answer to Query, which clplan calls Property, has any of Bits.
	Property    string
	Query, Bits int64
}

const anyBit = -1

var features = []Feature{
	{"work-group collective functions", []string{"'work_group_"}, "work_group_collective_functions_support", 0x1068, anyBit},
	{"a generic address space", []string{"changes address space", "generic'", "'to_global'", "'to_local'", "'to_private'"}, "generic_address_space_support", 0x1069, anyBit},
	{"read_write images", []string{"qualifier 'read_write'", "qualifier '__read_write'"}, "max_read_write_image_args", 0x104C, anyBit},
	{"program-scope global variables", []string{"variable must reside in constant"}, "max_global_variable_size", 0x104D, anyBit},
	{"sub-groups", []string{"sub_group"}, "max_num_sub_groups", 0x105C, anyBit},
	{"pipes", []string{"'pipe'"}, "pipe_support", 0x1071, anyBit},
	{"device-side enqueue", []string{"'enqueue_kernel'", "'get_default_queue'", "'queue_t'", "blocks support disabled"}, "device_enqueue_capabilities", 0x1070, anyBit},
	{"acquire and release atomics", []string{"'memory_order_acq", "'memory_order_release'"}, "atomic_memory_capabilities", 0x1063, 1 << 1},
	{"sequentially consistent atomics", []string{"'memory_order_seq_cst'"}, "atomic_memory_capabilities", 0x1063, 1 << 2},
	{"atomics of device scope", []string{"'memory_scope_device'"}, "atomic_memory_capabilities", 0x1063, 1 << 5},
	{"atomics across devices", []string{"'memory_scope_all_"}, "atomic_memory_capabilities", 0x1063, 1 << 6},
}

var languageWithFeatures = lazy.NewRegexp(`(?i)-cl-std=CL(3\.|C\+\+2021)`)

// OptionalFeatures lists what a device need not offer to source that is built with these options.
func OptionalFeatures(options string) []Feature {
	if !languageWithFeatures.MatchString(options) {
		return nil
	}
	return features
}
