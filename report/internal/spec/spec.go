// Package spec knows where some sections of the OpenCL specifications are.
package spec

const (
	registry = "https://registry.khronos.org/OpenCL/"
	api      = registry + "specs/3.0-unified/html/OpenCL_API.html#"
	language = registry + "specs/3.0-unified/html/OpenCL_C.html#"
	usm      = registry + "extensions/intel/cl_intel_unified_shared_memory.html#"
)

// Link is the address of a section, or empty if that is not known. A section of the API specification is
// named by its title. Any other starts with "C, " or with its extension's name.
func Link(section string) string { return links[section] }

// An anchor is the one that the specification's source gives the section. Where it gives none,
// Asciidoctor makes one from the title, which starts with an underscore.
var links = map[string]string{
	"Checking for Memory Copy Overlap":                   api + "check-copy-overlap",
	"Command-Queues":                                     api + "_command_queues",
	"Compiler Options":                                   api + "compiler-options",
	"Copying Between Image and Buffer Objects":           api + "_copying_between_image_and_buffer_objects",
	"Creating Buffer Objects":                            api + "_creating_buffer_objects",
	"Creating Image Objects":                             api + "_creating_image_objects",
	"Creating Program Objects":                           api + "_creating_program_objects",
	"Device-Side Enqueue":                                api + "device-side-enqueue",
	"Event Objects":                                      api + "event-objects",
	"Filling Buffer Objects":                             api + "_filling_buffer_objects",
	"Filling Image Objects":                              api + "_filling_image_objects",
	"Flush and Finish":                                   api + "_flush_and_finish",
	"Host-Side and Device-Side Commands":                 api + "_host_side_and_device_side_commands",
	"Image Descriptor":                                   api + "image-descriptor",
	"Image Object Queries":                               api + "image-object-queries",
	"Image Objects":                                      api + "_image_objects",
	"Mapping Buffer Objects":                             api + "_mapping_buffer_objects",
	"Mapping Image Objects":                              api + "_mapping_image_objects",
	"Markers, Barriers and Waiting for Events":           api + "markers-barriers-waiting-for-events",
	"Memory Object Queries":                              api + "memory-object-queries",
	"Migrating Memory Objects":                           api + "_migrating_memory_objects",
	"Multiple Host Threads":                              api + "_multiple_host_threads",
	"Options for Querying Kernel Argument Information":   api + "_options_for_querying_kernel_argument_information",
	"Profiling Operations on Memory Objects and Kernels": api + "profiling-operations",
	"Partitioning a Device":                              api + "platform-device-partitioning",
	"Program Objects":                                    api + "_program_objects",
	"Reading, Writing and Copying Buffer Objects":        api + "_reading_writing_and_copying_buffer_objects",
	"Reading, Writing and Copying Image Objects":         api + "_reading_writing_and_copying_image_objects",
	"Retaining and Releasing Memory Objects":             api + "_retaining_and_releasing_memory_objects",
	"Separate Compilation and Linking of Programs":       api + "_separate_compilation_and_linking_of_programs",
	"Setting Kernel Arguments":                           api + "setting-kernel-arguments",
	"Shared Virtual Memory":                              api + "_shared_virtual_memory",
	"Unmapping Mapped Memory Objects":                    api + "unmapping-mapped-memory",

	"C, Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch": language + "async-copies",

	"C, Built-in Image Write Functions":                                       language + "built-in-image-write-functions",
	"C, Conversion Rules for Half-Precision Floating-Point Channel Data Type": language + "conversion-rules-for-half-precision-floating-point-channel-data-type",
	"C, Mapping Image Channels to Color Values": language +
		"mapping-image-channels-to-color-values-returned-by-read_image-and-color-values-passed-to-write_image-to-image-channels",
	"C, printf": language + "printf",

	"cl_intel_unified_shared_memory, Filling and Copying Unified Shared Memory": usm + "_filling_and_copying_unified_shared_memory",
	"cl_intel_unified_shared_memory, Unified Shared Memory Hints":               usm + "_unified_shared_memory_hints",
	"cl_intel_unified_shared_memory, Using Unified Shared Memory with Kernels":  usm + "_using_unified_shared_memory_with_kernels",
}
