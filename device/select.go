package device

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Select picks devices by index, platform:device, type, type:number, part of a
// name, or "all". The empty selector picks the first GPU, or else the first device.
// Only "all" gives more than one.
func Select(devices []Info, selector string) ([]Info, error) {
	wanted := strings.ToLower(strings.TrimSpace(selector))
	if wanted == "all" && len(devices) > 0 {
		return devices, nil
	}
	if kind, number, _ := strings.Cut(wanted, ":"); isType(kind) {
		ofType := slices.DeleteFunc(slices.Clone(devices), func(d Info) bool { return d.Type() != kind })
		if n, err := strconv.Atoi(number); err == nil && n >= 0 && n < len(ofType) {
			return ofType[n : n+1], nil
		}
	}
	for _, matches := range selectorMeanings(wanted) {
		if at := slices.IndexFunc(devices, matches); at >= 0 {
			return devices[at : at+1], nil
		}
	}
	var choices strings.Builder
	for _, d := range devices {
		fmt.Fprintf(&choices, "\n  %d  %s  %s (%s)", d.Index, d.Type(), d.Name(), d.Platform)
	}
	return nil, fmt.Errorf("%w matches %q; install its vendor's OpenCL driver, or choose from:%s",
		ErrNone, selector, &choices)
}

// selectorMeanings lists the ways in which a selector may match a device, best first.
func selectorMeanings(wanted string) []func(Info) bool {
	if wanted == "" {
		return []func(Info) bool{func(d Info) bool { return d.Type() == "gpu" }, func(Info) bool { return true }}
	}
	meanings := []func(Info) bool{func(d Info) bool { return isDevice(d, wanted, d.Index) }}
	if platform, device, paired := strings.Cut(wanted, ":"); paired {
		return append(meanings, func(d Info) bool {
			return isPlatform(d, platform) && isDevice(d, device, d.DeviceIndex)
		})
	}
	if _, err := strconv.Atoi(wanted); err == nil || isType(wanted) {
		return meanings
	}
	return append(meanings, func(d Info) bool { return isPlatform(d, wanted) })
}

func isType(word string) bool {
	return slices.Contains([]string{"gpu", "cpu", "accelerator", "custom"}, word)
}

func isDevice(d Info, wanted string, index int) bool {
	if n, err := strconv.Atoi(wanted); err == nil {
		return n == index
	}
	if isType(wanted) {
		return d.Type() == wanted
	}
	return strings.Contains(strings.ToLower(d.Name()), wanted)
}

func isPlatform(d Info, wanted string) bool {
	if n, err := strconv.Atoi(wanted); err == nil {
		return n == d.PlatformIndex
	}
	return strings.Contains(strings.ToLower(d.Platform+"\n"+d.PlatformVendor), wanted)
}
