package export

import (
	"fmt"
	"maps"
	"slices"

	"github.com/clplan/clplan/plan"
)

// chooseDevice counts the devices as clplan does. Without an argument it takes the one with a name, or else the last.
const chooseDevice = `cl_platform_id platforms[17] = {0};
cl_uint count = 0, more, d = argc > 1 ? atoi(argv[1]) : 0;
char name[256];
clGetPlatformIDs(16, platforms, NULL);
for (int p = 0; platforms[p]; p++)
    if (!clGetDeviceIDs(platforms[p], $, 64, ids + count, &more)) count += more;
if (d >= count) return puts("SKIP: no such device"), 3;
do CHECK(clGetDeviceInfo(device = ids[d], CL_DEVICE_NAME, sizeof name, name, NULL));
while (argc == 1 && $ && ++d < count);`

// splitDevice makes the sub-devices as clplan does. The driver may make more than are needed.
const splitDevice = `CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof count, &count, NULL));
cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, count / DEVICES, 0};
cl_device_id parts[2 * DEVICES];
if (clCreateSubDevices(device, equally, 2 * DEVICES, parts, NULL)) SKIP("the device cannot be split");
device = *(cl_device_id *)memcpy(devices, parts, sizeof devices);`

// opening is the lines of main that choose the device and make the context.
func (p *Program) opening() string {
	var statements []statement
	add := func(format string, args ...string) {
		statements = append(statements, statement{code: text(format, args...)})
	}
	// Drivers pad their names with spaces, and one name may end with another.
	name := p.Devices[0].Name()
	isOther := fmt.Sprintf(`strncmp(name + strspn(name, " "), %s, %d)`, quoted(name), len(name))
	types := "CL_DEVICE_TYPE_ALL"
	if p.Devices[0].Type() == "gpu" {
		types = "argc > 1 ? CL_DEVICE_TYPE_ALL : CL_DEVICE_TYPE_GPU"
	}
	add(chooseDevice, types, isOther)
	add("puts(name); $", remark(fmt.Sprintf("it was written for %s, driver %s", p.Devices[0].Platform, p.Devices[0].Driver)))
	if p.Skip != "" {
		add("if (!$) SKIP($);", isOther, quoted(plan.Printable(p.Skip)))
	}
	add("cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, 0, 0};")
	add("CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &properties[1], NULL));")
	if len(p.Devices) > 1 {
		if p.Devices[0].SubDeviceUnits > 0 {
			add(splitDevice)
		} else {
			add("find_other_devices((cl_platform_id)properties[1]);")
		}
		add("context = clCreateContext(properties, DEVICES, devices, NULL, NULL, &status);")
	} else {
		add("context = clCreateContext(properties, 1, &device, NULL, NULL, &status);")
	}
	add("CHECK(status);")
	if len(p.extensionFunctions) > 0 {
		add("CHECK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));")
		add(`if (!strstr(extensions, "cl_intel_unified_shared_memory")) SKIP("the device has no USM");`)
	}
	for _, function := range slices.Sorted(maps.Keys(p.extensionFunctions)) {
		add("LOAD($);", function)
	}
	return lines(statements, "    ") + "\n"
}
