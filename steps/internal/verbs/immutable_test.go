package verbs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/plantest"
)

func deviceWithImmutableObjects() device.Info {
	d := device.Nominal()[0]
	d.Properties.Texts["extensions"] = "cl_ext_immutable_memory_objects"
	return d
}

const frozen = "create-buffer: {name: x, size: 128, flags: [CL_MEM_IMMUTABLE_EXT, COPY_HOST_PTR], data: pattern}"

func TestFlagBitSix(t *testing.T) {
	plain := device.Nominal()[0]
	amd := device.Nominal()[0]
	amd.PlatformVendor = "Advanced Micro Devices, Inc."
	extended := deviceWithImmutableObjects()
	const create = "create-buffer: {name: x, size: 128, flags: "
	const image = " ; create-image: {name: y, of: x, size: [4], format: RGBA/UNSIGNED_INT8"
	for _, c := range []struct {
		on          device.Info
		steps, want string
	}{
		{plain, frozen, "IMMUTABLE_EXT needs the extension"},
		{amd, frozen, "IMMUTABLE_EXT needs the extension"},
		{plain, create + "64}", "the flag 0x40 needs"},
		{amd, create + "64} ; kernel-write: {to: x}", "<nil>"},
		{amd, create + "USE_PERSISTENT_MEM_AMD} ; write: {to: x}", "<nil>"},
		{extended, create + "USE_PERSISTENT_MEM_AMD}", "needs AMD's driver"},
		{extended, frozen + " ; kernel-read-verify: {from: x} ; map-read: {from: x} ; copy: {from: x, to: blank}", "<nil>"},
		{extended, create + "64}", "needs USE_HOST_PTR or COPY_HOST_PTR"},
		{extended, create + "[IMMUTABLE_EXT, USE_HOST_PTR, READ_WRITE]}", "cannot be READ_WRITE"},
		{extended, frozen + " ; kernel-write: {to: x}", "a kernel may not write it"},
		{extended, frozen + " ; create-buffer: {name: y, of: x, flags: HOST_WRITE_ONLY}", "cannot be HOST_WRITE_ONLY"},
		{extended, frozen + " ; write: {to: x}", "nothing may write to it"},
		{extended, frozen + " ; fill: {to: x}", "nothing may write to it"},
		{extended, frozen + " ; map-write: {to: x}", "nothing may write to it"},
		{extended, frozen + " ; create-buffer: {name: y, of: x} ; copy: {from: buffer, to: y}", "nothing may write to it"},
		{extended, frozen + " ; {fill: {to: x}, expect: {error: INVALID_OPERATION}} ; verify: {object: x}", "<nil>"},
		{extended, frozen + image + "}", "needs that flag too"},
		{extended, frozen + image + ", flags: IMMUTABLE_EXT} ; verify: {object: y}", "<nil>"},
	} {
		if _, err := plantest.Commands(t, c.on, plantest.WithObjects(c.steps)); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s\ngot %v, want %s", c.steps, err, c.want)
		}
	}
}

func TestImmutableObjectGetsOnlyThePlansFlags(t *testing.T) {
	commands, err := plantest.Commands(t, deviceWithImmutableObjects(), "steps:\n  - "+frozen)
	var passed device.MemFlags
	for _, c := range commands {
		if a, allocates := c.Action.(command.Allocate); allocates {
			passed |= a.Object.Flags &^ a.Object.Inherited
		}
	}
	if err != nil || passed.String() != "COPY_HOST_PTR|0x40" {
		t.Errorf("the driver gets %s; error: %v", passed, err)
	}
}
