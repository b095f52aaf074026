package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/fuzz"
)

// readMemory reads --memory.
func (f *fuzzFlags) readMemory(isGiven bool) (err error) {
	if !isGiven {
		return nil
	}
	f.Memory, err = parseSize(f.memory)
	if err != nil || f.Memory < fuzz.LeastMemory {
		return fmt.Errorf("--memory takes a size of at least %dMiB, such as 2GiB, not %q", fuzz.LeastMemory>>20, f.memory)
	}
	return nil
}

// chooseOthers finds the devices that join the first of the chosen ones in some plans. A plan can only say how many
// devices it needs, and then gets the first ones of the platform. So no other choice can be kept to.
func (f *fuzzFlags) chooseOthers(all, chosen []device.Info) error {
	const mostOthers = 3
	first := chosen[0]
	others := slices.DeleteFunc(slices.Clone(all), func(d device.Info) bool {
		return d.PlatformIndex != first.PlatformIndex || d.Index == first.Index
	})
	if f.devices == nil && f.reference == nil {
		f.Others = others[:min(len(others), mostOthers)]
		return nil
	}
	f.Others = others[:min(len(others), len(chosen)-1)]
	for _, d := range chosen[1:] {
		if !slices.ContainsFunc(f.Others, func(other device.Info) bool { return other.Index == d.Index }) {
			return errors.New("--device: fuzz takes one device, which only the first devices of its own platform can join")
		}
	}
	return nil
}
