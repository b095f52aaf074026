package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

// leewayPlan puts steps, which are parted by " ; ", after the buffers b and c.
func leewayPlan(steps string) string {
	return "steps:\n  - create-buffer: {name: b, size: 64}\n  - create-buffer: {name: c, size: 64, data: 0}\n  - " +
		strings.ReplaceAll(steps, " ; ", "\n  - ") + "\n"
}

// storing is a step whose kernel leaves the same bytes all over b, on any driver. They are an argument, so that one build serves many.
func storing(hexBytes, options string) string {
	const source = "kernel void k(global ulong *p, ulong bits) { for (int i = 0; i < 8; i++) p[i] = bits; }"
	bits := strings.Repeat(hexBytes, 16/len(hexBytes))
	return fmt.Sprintf("kernel: {source: '%s', options: '%s', args: [b, {hex: '%s'}], global: 1} ; ", source, options, bits)
}

// painting is steps whose kernel writes one float, given as bytes, to each channel of the only pixel of the image m.
func painting(format, hexBytes string) string {
	const source = "kernel void k(write_only image2d_t m, float colour) { write_imagef(m, (int2)0, (float4)colour); }"
	return fmt.Sprintf("create-image: {name: m, size: [1, 1], format: RGBA/%s} ; kernel: {source: '%s', args: [m, {hex: '%s'}], global: 1} ; ", format, source, hexBytes)
}

func TestWhatAKernelMadeIsComparedAsNumbers(t *testing.T) {
	t.Parallel()
	const wantNaN = "want: {type: float, value: .nan}}"
	const wantDenormal = "read: {from: b, want: {type: float, hex: '01000000'}}"
	oddNaN := storing("3412c0ff", "")
	for name, c := range map[string]struct {
		steps string
		want  report.Status
	}{
		"NaN, learnt and copied": {oddNaN + "read: {from: b, " + wantNaN + " ; copy: {from: b, to: c, to-offset: 1, size: 62} ; " +
			"map-read: {from: c, offset: 2} ; verify: {object: b, " + wantNaN + " ; kernel-read-verify: {from: b}", report.Pass},
		"half NaN":   {storing("01fd", "") + "copy: {from: b, to: c} ; read: {from: c, want: {type: half3, value: .nan}}", report.Pass},
		"double NaN": {storing("010000000000f0ff", "") + "kernel-read-verify: {from: b, want: {type: double, value: .nan}} ; read: {from: b}", report.Pass},
		"NaN in an image": {painting("FLOAT", "3412c0ff") + "copy: {from: m, to: c} ; read: {from: m, want: .nan} ; " +
			"read: {from: c, size: 16, want: {hex: 0100c07f}}", report.Pass},
		"lowest SNORM code": {painting("SNORM_INT8", "000080bf") + "read: {from: m, want: -128} ; copy: {from: m, to: c} ; kernel-read-verify: {from: c}", report.Pass},
		"lowest SNORM code, by way of an image": {storing("81", "") + "create-image: {name: m, size: [4, 4], format: RGBA/SNORM_INT8} ; " +
			"copy: {from: b, to: m} ; copy: {from: m, to: c} ; read: {from: c, want: 0x80}", report.Pass},
		"flushed denormal": {storing("00", "-cl-denorms-are-zero") + wantDenormal, report.Pass},
		"unsigned zero":    {storing("00000080", "-cl-fast-relaxed-math") + "read: {from: b, want: {type: float, value: 0}}", report.Pass},

		"denormal on a device that has them": {storing("00", "") + wantDenormal, report.Fail},
		"signed zero":                        {storing("00000080", "") + "read: {from: b, want: {type: float, value: 0}}", report.Fail},
		"infinity":                           {storing("0000807f", "") + "read: {from: b, " + wantNaN, report.Fail},
		"infinity in a kernel":               {storing("0000807f", "") + "kernel-read-verify: {from: b, " + wantNaN, report.Fail},
		"NaN as an integer":                  {oddNaN + "read: {from: b, want: {type: uint, value: 0x7FC00000}}", report.Fail},
		"NaN of a transfer":                  {oddNaN + "write: {to: b, offset: 8, size: 4, data: {hex: 3412c0ff}} ; read: {from: b, " + wantNaN, report.Fail},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := writePlan(t, leewayPlan(c.steps))
			o := on("pocl").run(t, path)
			if got := o.Cases[0]; got.Status != c.want {
				t.Fatalf("%s (%s), want %s", got.Status, got.Reason, c.want)
			}
			if code, output := on("pocl").export(t, "-O0", path).run(on("pocl")); code != o.code {
				t.Errorf("the export exits with %d, and clplan with %d:\n%s", code, o.code, output)
			}
		})
	}
}

// Reading a half loses nothing, so a zero in place of a denormal is wrong unless a conversion wrote it.
func TestKernelsReadHalfDenormals(t *testing.T) {
	t.Parallel()
	const image = "create-image: {name: m, size: [4, 1], format: RGBA/HALF_FLOAT, data: 0} ; "
	const check = "kernel-read-verify: {from: m, want: {hex: '0100'}}"
	for steps, want := range map[string]report.Status{
		image + check: report.Fail,
		painting("HALF_FLOAT", "00000000") + check: report.Pass,
	} {
		if got := on("pocl").run(t, writePlan(t, leewayPlan(steps))).Cases[0]; got.Status != want {
			t.Errorf("%s\n%s (%s), want %s", steps, got.Status, got.Reason, want)
		}
	}
}
