package verbs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
)

// These are the limits that show before a kernel is built. The driver package has the others.

var languageOption = lazy.NewRegexp(`(?i)(?:^|\s)-cl-std=CL(\d\.\d|C\+\+)`)

// language is the version of OpenCL C that options ask for, such as 2.0, or C++, or "" for the default.
func language(options string) string {
	found := languageOption.FindAllStringSubmatch(options, -1)
	if found == nil {
		return ""
	}
	return strings.ToUpper(found[len(found)-1][1])
}

// requireLanguage looks at all the devices, since a program is built for them all.
func requireLanguage(s *lower.Step, options string) {
	wanted := language(options)
	for i := range s.Devices {
		d := &s.Devices[i]
		switch {
		case wanted == "":
		case wanted == "C++":
			if !d.Has("cl_ext_cxx_for_opencl") {
				s.SkipUnlessExpected("the device has no C++ for OpenCL")
			}
		case !slices.Contains(languagesOf(d), wanted):
			s.SkipUnlessExpected(fmt.Sprintf("the options ask for OpenCL C %s, and the device offers %s", wanted, strings.Join(languagesOf(d), ", ")))
		}
	}
}

// languagesOf lists the versions of OpenCL C that a device promises.
func languagesOf(d *device.Info) []string {
	// The device names the newest version that holds all the earlier ones, which 3.0 does not.
	newest := strings.TrimPrefix(d.Properties.Texts["opencl_c_version"], "OpenCL C ")
	offered := slices.DeleteFunc([]string{"1.0", "1.1", "1.2", "2.0"}, func(version string) bool { return version > newest })
	for minor := range 2 {
		if d.AtLeast(3, minor) {
			offered = append(offered, fmt.Sprintf("3.%d", minor))
		}
	}
	return offered
}

func requireRoomForArguments(s *lower.Step, args []command.Arg) {
	limits := s.Device().Properties.Numbers
	var local, samplers, size int64
	for _, a := range args {
		local += a.Local
		if a.Sampler != nil {
			samplers++
		}
		if a.Value != nil {
			size += int64(len(a.Value))
		} else {
			size += limits["address_bits"] / 8
		}
	}
	require := func(needed int64, what, limit string) {
		if needed > limits[limit] {
			s.SkipUnlessExpected(fmt.Sprintf("the kernel needs %d %s, and the device has %d", needed, what, limits[limit]))
		}
	}
	require(local, "bytes of local memory", "local_mem_size")
	require(samplers, "samplers", "max_samplers")
	require(size, "bytes of arguments", "max_parameter_size")
}

// unevenGroups says what stands against a work-group size that does not divide the global one.
func unevenGroups(s *lower.Step, options string) command.UnevenGroups {
	d := s.Device()
	switch {
	case language(options) < "2.0":
		return command.UnevenGroups{Forbidden: "before OpenCL C 2.0"}
	case slices.Contains(strings.Fields(options), "-cl-uniform-work-group-size"):
		return command.UnevenGroups{Forbidden: "with -cl-uniform-work-group-size"}
	}
	return command.UnevenGroups{Lacking: !d.AtLeast(2, 0) || d.AtLeast(3, 0) && !d.Properties.Bools["non_uniform_work_group_support"]}
}
