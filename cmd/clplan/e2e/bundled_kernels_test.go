package e2e

import (
	"slices"
	"testing"
)

// A step that is not waited for gets no second look from the host, so all of its finding is the kernel's own.
// The small objects get a shared program, and the large ones a program and a range of their own.
func TestACheckKernelDescribesWhatItSaw(t *testing.T) {
	const plan = `
matrix: {object: [image, buffer], side: [60, 200]}
steps:
  - {create-image: {name: m, size: [$side, "$(side - 1)"], format: RGBA/UNSIGNED_INT8, data: 7}, if: &image "$(object == 'image')"}
  - {write: {to: m, origin: [40, 3], region: [2, 11], data: 9}, if: *image}
  - {write: {to: m, origin: [8, 4], region: [1, 1], data: 8}, if: *image}
  - {write: {to: m, origin: [16, "$(side - 2)"], region: [1, 1], data: 8}, if: *image}
  - {create-buffer: {name: m, size: "$(16 * side * side)", data: 7}, if: &buffer "$(object == 'buffer')"}
  - {write: {to: m, offset: 4800, size: 4800, data: 9}, if: *buffer}
  - {write: {to: m, offset: "$(16 * side * side - 1)", size: 1, data: 8}, if: *buffer}
  - {kernel-read-verify: {from: m, want: 7}, sync: none, id: check}
  - wait: [check]
`
	wants := []struct {
		wrong     int64
		low, high []int64
		first     string
	}{
		{24, []int64{8, 3}, []int64{41, 58}, "pixel (40, 3)"},
		{24, []int64{8, 3}, []int64{41, 198}, "pixel (40, 3)"},
		{301, []int64{4800}, []int64{16*60*60 - 1}, "byte 4800"},
		{301, []int64{4800}, []int64{16*200*200 - 1}, "byte 4800"},
	}
	eachDriver(t, func(t *testing.T, driver string) {
		cases := on(driver).run(t, writePlan(t, plan)).Cases
		for i, want := range wants {
			c := cases[i]
			if len(c.Findings) != 1 || c.Findings[0].Mismatch == nil {
				t.Fatalf("%s: %s: %+v", c.ID, c.Status, c.Findings)
			}
			m := c.Findings[0].Mismatch
			first := m.Examples[0]
			if m.Wrong != want.wrong || !slices.Equal(m.Low, want.low) || !slices.Equal(m.High, want.high) ||
				first.At != want.first || first.Want[:11] != "07 07 07 07" || first.Got[:11] != "09 09 09 09" {
				t.Errorf("%s: %+v", c.ID, m)
			}
		}
	})
}

// The plan formats has only small images, whose kernels take the format as an argument.
func TestKernelsWithTheFormatBuiltIn(t *testing.T) {
	formats := "BGRA/UNORM_INT8"
	if thorough {
		formats += ", RGBA/SNORM_INT16, RGBA/HALF_FLOAT, RGBA/SIGNED_INT8"
	}
	plan := `
matrix: {format: [` + formats + `]}
steps:
  - create-image: {name: m, size: [70, 61], format: $format, data: pattern}
  - kernel-read-verify: {from: m, options: -Werror}
  - kernel-write: {to: m, options: -Werror}
  - read: {from: m}
`
	eachSystemDriver(t, func(t *testing.T, driver string) {
		mustPassOrDeviate(t, driver, on(driver).run(t, writePlan(t, plan)), 1)
	})
}

func TestASharedProgramGivesNoRate(t *testing.T) {
	t.Parallel()
	path := writePlan(t, "setup: [{create-buffer: {name: b, size: 4KiB}}]\nsteps: [{kernel-write: {to: b}}]\n")
	for warmup, shared := range map[string]bool{"0": true, "1": false} {
		row := findRow(t, on("pocl").run(t, path, "--warmup", warmup).Cases[0], "clEnqueueNDRangeKernel")
		if (row.NoRate != "") != shared {
			t.Errorf("with a warm-up of %s, the reason for no rate is %q", warmup, row.NoRate)
		}
	}
}
