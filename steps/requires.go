package steps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
)

// contextDevices is the chosen device, then as many others of its platform as
// the case requires, or else its sub-devices. The error is a skip if the requirements are not met.
func contextDevices(required plan.Requirements, chosen device.Info, all []device.Info) ([]device.Info, error) {
	devices := []device.Info{chosen}
	for _, d := range all {
		if len(devices) < required.Devices && d.PlatformIndex == chosen.PlatformIndex && d.Index != chosen.Index {
			devices = append(devices, d)
		}
	}
	skip := func(format string, args ...any) ([]device.Info, error) {
		return nil, &command.Skip{Reason: fmt.Sprintf(format, args...)}
	}
	if required.SubDevices {
		devices = chosen.Split(required.Devices)
	}
	if devices == nil {
		return skip("needs %d equal sub-devices, and the device cannot be split so", required.Devices)
	}
	if len(devices) < required.Devices {
		return skip("needs %d devices on one platform, and %s has %d", required.Devices, chosen.Platform, len(devices))
	}
	for _, d := range devices {
		version := d.Properties.Texts["version"]
		switch {
		case !d.AtLeast(1, 2):
			return skip("clplan needs OpenCL 1.2, and the device has %s", version)
		case !d.AtLeast(required.Major, required.Minor):
			return skip("needs OpenCL %d.%d, and the device has %s", required.Major, required.Minor, version)
		case !d.Properties.Bools["endian_little"]:
			return skip("clplan needs a little-endian device")
		}
		for _, extension := range required.Extensions {
			if !slices.ContainsFunc(d.Extensions(), func(has string) bool {
				return strings.EqualFold(has, extension) || strings.EqualFold(has, "cl_"+extension)
			}) {
				return skip("needs the extension %s", extension)
			}
		}
	}
	if required.Unmet != "" {
		return skip("needs %s", required.Unmet)
	}
	return devices, nil
}
