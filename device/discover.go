package device

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/clplan/clplan/device/internal/cl"
)

// Info describes one device. It holds no handle, so it can cross processes.
type Info struct {
	// Index counts all devices; PlatformIndex and DeviceIndex count as the loader does.
	Index           int        `json:"index"`
	PlatformIndex   int        `json:"platform_index"`
	DeviceIndex     int        `json:"device_index"`
	Platform        string     `json:"platform"`
	PlatformVendor  string     `json:"platform_vendor"`
	PlatformVersion string     `json:"platform_version"`
	Driver          string     `json:"driver_version"`
	Properties      Properties `json:"properties"`
	// SubDeviceUnits is set by Split. It counts the compute units of one sub-device.
	SubDeviceUnits int64 `json:"sub_device_units,omitempty"`
}

// Name is the device's name.
func (d *Info) Name() string { return d.Properties.Texts["name"] }

// Type is gpu, cpu, accelerator or custom.
func (d *Info) Type() string { return d.Properties.Texts["type"] }

// Extensions lists the device's extensions.
func (d *Info) Extensions() []string { return strings.Fields(d.Properties.Texts["extensions"]) }

// Has reports whether the device has an extension.
func (d *Info) Has(extension string) bool { return slices.Contains(d.Extensions(), extension) }

// Profiles reports whether the device's queues can take timestamps.
func (d *Info) Profiles() bool {
	return d.Properties.Numbers["queue_properties"]&cl.QueueProfilingEnable != 0
}

// RunsOutOfOrder reports whether the device has out-of-order queues.
func (d *Info) RunsOutOfOrder() bool {
	return d.Properties.Numbers["queue_properties"]&cl.QueueOutOfOrderEnable != 0
}

// SharesMemory reports whether the device has SVM with the given flags.
func (d *Info) SharesMemory(flags MemFlags) bool {
	const coarse, fine, atomics = 1 << 0, 1 << 1, 1 << 3
	offered := d.Properties.Numbers["svm_capabilities"]
	return offered&coarse != 0 && (offered&fine != 0 || !flags.Any(SVMFineGrainBuffer)) && (offered&atomics != 0 || !flags.Any(SVMAtomics))
}

// AtLeast reports whether the device supports the given version of OpenCL.
func (d *Info) AtLeast(major, minor int) bool {
	return versionOf(d.Properties.Texts["version"]) >= major*10+minor
}

// versionOf turns "OpenCL 1.2 anything" into 12, and anything else into 0.
func versionOf(text string) int {
	var major, minor int
	if _, err := fmt.Sscanf(text, "OpenCL %d.%d", &major, &minor); err != nil {
		return 0
	}
	return major*10 + minor
}

// ErrNone is wrapped by the errors that mean there is no device to run on.
var ErrNone = errors.New("no OpenCL device")

// Discover loads the driver and lists every device of every platform.
func Discover() ([]Info, error) {
	if err := cl.Load(); err != nil {
		return nil, fmt.Errorf("%w: the OpenCL library did not load (%w)\n%s", ErrNone, err, installAdvice())
	}
	platforms, err := platformIDs()
	if err != nil {
		return nil, err
	}
	// One broken driver must not hide the others, so its error counts only when nothing is found.
	var found []Info
	var broken []error
	for index, platform := range platforms {
		devices, err := describePlatform(platform)
		broken = append(broken, err)
		for _, d := range devices {
			d.Index = len(found)
			d.PlatformIndex = index
			found = append(found, d)
		}
	}
	if len(found) > 0 {
		return found, nil
	}
	cause := errors.Join(broken...)
	if cause == nil {
		cause = errors.New("the OpenCL loader is installed, but no driver offers a device")
	}
	return nil, fmt.Errorf("%w: %w\n%s", ErrNone, cause, installAdvice())
}

func installAdvice() string {
	switch runtime.GOOS {
	case "windows":
		return "Install your GPU vendor's driver, or Intel's CPU Runtime for OpenCL."
	case "darwin":
		return "OpenCL is part of macOS, but most virtual machines have no device for it."
	}
	return `Install your GPU vendor's OpenCL driver, or PoCL to run on the CPU:
  Debian, Ubuntu   sudo apt-get install pocl-opencl-icd ocl-icd-libopencl1
  Fedora           sudo dnf install pocl ocl-icd
  Arch             sudo pacman -S pocl ocl-icd`
}

func platformIDs() ([]uintptr, error) { return listIDs(cl.GetPlatformIDs, cl.PlatformNotFound) }

func deviceIDs(platform uintptr) ([]uintptr, error) {
	return listIDs(cl.GetDeviceIDs, cl.DeviceNotFound, platform, cl.DeviceTypeAll)
}

// listIDs asks f for a count and then for the handles. The status notFound means an empty list.
func listIDs(f *cl.Func, notFound int32, args ...uintptr) ([]uintptr, error) {
	var count uint32
	code := int32(withLast(f, args, 0, 0, uintptr(unsafe.Pointer(&count))))
	if code == notFound {
		return nil, nil
	}
	if code != 0 || count == 0 {
		return nil, status(f, code)
	}
	ids := make([]uintptr, count)
	return ids, status(f, int32(withLast(f, args, uintptr(count), uintptr(first(ids)), 0)))
}

func describePlatform(platform uintptr) ([]Info, error) {
	ids, err := deviceIDs(platform)
	if err != nil {
		return nil, err
	}
	var failures []error
	text := func(f *cl.Func, handle, name uintptr) string {
		answer, err := queryText(f, handle, name)
		failures = append(failures, err)
		return answer
	}
	devices := make([]Info, len(ids))
	for index, id := range ids {
		devices[index] = Info{
			DeviceIndex:     index,
			Platform:        text(cl.GetPlatformInfo, platform, cl.PlatformName),
			PlatformVendor:  text(cl.GetPlatformInfo, platform, cl.PlatformVendor),
			PlatformVersion: text(cl.GetPlatformInfo, platform, cl.PlatformVersion),
			Driver:          text(cl.GetDeviceInfo, id, cl.DriverVersion),
			Properties:      queryProperties(id, versionOf(text(cl.GetDeviceInfo, id, cl.DeviceVersion))),
		}
	}
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	return devices, nil
}
