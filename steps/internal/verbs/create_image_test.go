package verbs_test

import (
	"errors"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/plantest"
)

func TestImageOverMisalignedHostMemoryIsSkipped(t *testing.T) {
	d := device.Nominal()[0]
	d.Properties.Numbers["image_base_address_alignment"] = 16
	const image = "create-image: {name: row, size: [4], format: RGBA/UNSIGNED_INT8, "
	const lent = "create-buffer: {name: b, size: 64, flags: USE_HOST_PTR, host: h} ; "
	for steps, wantSkip := range map[string]bool{
		"4} ; " + lent + image + "of: b}":                                   true,
		"4} ; " + image + "type: 1d-buffer, flags: USE_HOST_PTR, host: h}":  true,
		"64} ; " + lent + image + "of: b}":                                  false,
		"4} ; " + image + "type: 1d-buffer, flags: COPY_HOST_PTR, host: h}": false,
	} {
		_, err := plantest.Commands(t, d, plantest.WithObjects("create-host: {name: h, size: 64, data: 1, misalign: "+steps))
		if _, skipped := errors.AsType[*command.Skip](err); skipped != wantSkip || !skipped && err != nil {
			t.Errorf("%s: %v", steps, err)
		}
	}
}
