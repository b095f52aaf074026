package e2e

import (
	"testing"

	"github.com/clplan/clplan/report"
)

// storingBits is a step that stores bits in each word of b. The other keys of kernel may follow.
func storingBits(bits, rest string) string {
	return "kernel: {source: 'kernel void k(global uint *p, uint x) { p[get_global_id(0)] = x; }', global: 16,\n" +
		"      args: [b, {type: uint, value: " + bits + "}]" + rest + "}\n"
}

const tooMuchLocalMemory = "kernel: {source: 'kernel void k(global int *p) { local volatile int t[64 << 20]; t[p[0]] = 1; p[1] = t[0]; }', args: [b], global: 1}\n"

func TestAWantOfBitsStaysExactAfterAWantOfFloats(t *testing.T) {
	wants := func(first, second string) string {
		return "  - read: {from: b, want: " + first + "}\n  - read: {from: b, want: " + second + "}"
	}
	const anyNaN = "{type: float, value: .nan}"
	mustEndSo(t, "pocl", []verdictCase{
		{"same-bits", storingBits("0x7FC12345", "") + wants(anyNaN, "{type: uint, value: 0x7FC12345}"), report.Pass, "", ""},
		{"floats-twice", storingBits("0x7FC12345", "") + wants(anyNaN, anyNaN), report.Pass, "", ""},
		{"other-bits", storingBits("0x7FC12345", "") + wants(anyNaN, "{type: uint, value: 0x7FC00000}"), report.Fail, "16 of 16", ""},
		{"zero", storingBits("0x80000000", ", options: -cl-no-signed-zeros") + wants("{type: float, value: 0}", "{type: uint, value: 0}"), report.Fail, "16 of 16", ""},
		{"comment", "kernel: {source: 'kernel void k(global int *p) { *p = 0; } // no cl_khr_fp16', args: [b], global: 1}\n" +
			"  - read: {from: b, size: 4, want: {type: half, value: 0.00001}}", report.Fail, "2 of 2", ""},
	})
}

func TestExpectingAStatusBlamesNoCorrectDriver(t *testing.T) {
	const oneArgument = "  - kernel: {source: 'kernel void k(global uint *p, uint x) { p[get_global_id(0)] = x; }', global: 16, args: [b]}\n" +
		"    expect: {error: INVALID_KERNEL_ARGS}\nloops: 2"
	const floatForUint = "kernel: {source: 'kernel void k(global uint *p, uint x) { p[get_global_id(0)] = x; }', global: 16, args: [b, {type: float, value: 1}]}\n"
	mustEndSo(t, "pocl", []verdictCase{
		{"stale-argument", storingBits("1", "") + oneArgument, report.Pass, "", ""},
		{"bundled-build", "{kernel-write: {to: b, options: -no-such}, expect: {error: [INVALID_BUILD_OPTIONS, BUILD_PROGRAM_FAILURE]}}\nloops: 2", report.Pass, "", ""},
		{"limit", tooMuchLocalMemory + "    expect: {error: SUCCESS}", report.Skip, "bytes of local memory", ""},
		{"language", storingBits("1", ", options: -cl-std=CL2.9") + "    expect: {error: SUCCESS}", report.Skip, "OpenCL C 2.9", ""},
		{"type", floatForUint + "    expect: {error: [SUCCESS, OUT_OF_RESOURCES]}", report.Error, "is uint, not float", ""},
	})
}

func TestVectorsOfThreeAndEnumerationsAsArguments(t *testing.T) {
	given := func(args string) string {
		return "kernel: {source: 'typedef enum { A, B } E; kernel void k(float3 v, E e) {}', global: 1, args: [" + args + "]}"
	}
	mustEndSo(t, "pocl", []verdictCase{
		{"four-for-three", given("{type: float4, value: 1}, {type: int, value: 1}"), report.Pass, "", ""},
		{"float-for-enum", given("{type: float3, value: 1}, {type: float, value: 1}"), report.Error, "is an enumeration, not float", ""},
	})
}

func TestAKernelsUndefinedInputIsThePlansFault(t *testing.T) {
	const copying = "create-buffer: {name: a, size: 64}\n" +
		"  - kernel: {source: 'kernel void k(global const int *a, global int *b) { b[0] = a[0] & 1; }', args: [a, b], global: 1}\n"
	mustEndSo(t, "pocl", []verdictCase{
		{"input", copying + "  - read: {from: a, want: 77}", report.Error, "nothing is known of byte 0 of a", ""},
		{"output", copying + "  - read: {from: b, size: 4, want: 77}", report.Fail, "a kernel was given a, which held bytes that nothing wrote", ""},
	})
}

func TestProveWritesKeepsWhatAKernelMayCountOn(t *testing.T) {
	const (
		zeroed  = "{write: {to: b, data: 0}, if: $(loop == 0)}\n  - "
		atIndex = "kernel: {source: 'kernel void k(global int *p, int n) { p[n] = 7; }', global: 1, writes: [b], "
		soFar   = "  - read: {from: b, size: $(4 * loop + 4), want: {type: int, value: 7}}\n"
		proved  = "prove-writes: true\nloops: 4\n"
		counter = "name: counter\n" + proved + "setup: [{create-buffer: {name: b, size: 16, data: 0}}, {create-buffer: {name: n, size: 4, data: 0}}]\nsteps:\n" +
			"  - kernel: {source: 'kernel void k(global int *p, global int *n) { p[n[0]++] = 7; }', args: [b, n], global: 1}\n" + soFar
	)
	on("pocl").mustEnd(t, ending{plan: counter, status: report.Pass})
	mustEndSo(t, "pocl", []verdictCase{
		{"by-value", atIndex + "args: [b, {type: int, value: $loop}]}\n" + soFar + proved, report.Pass, "", ""},
		{"all-checked", zeroed + atIndex + "args: [b, {type: int, value: $(int(loop / 2))}]}\n" +
			"  - read: {from: b, want: {type: int, values: [7, '$(loop > 1 ? 7 : 0)', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}}\n" + proved, report.Pass, "", ""},
		{"by-define", "kernel: {source: 'kernel void k(global int *p) { if (!LATER) p[get_global_id(0)] = 7; }', defines: {LATER: $(loop > 0)}, args: [b], global: 16, writes: [b]}\n" +
			"  - read: {from: b, want: {type: int, value: 7}}\n" + proved, report.Fail, "16 of 16", ""},
	})
}

// rusticl has neither double nor these features of OpenCL C 3.0.
func TestWhatABuildLacksIsASkipInTheExportToo(t *testing.T) {
	onDrivers(t, []string{"rusticl"}, func(t *testing.T, driver string) {
		for _, step := range []string{
			"kernel: {source: 'kernel void k(global double *p) { *p = 1; }', args: [b], global: 1}",
			"kernel: {source: 'kernel void k(global int *p) { *p = work_group_reduce_add(1); }', options: -cl-std=CL3.0, args: [b], global: 1}",
			"build: {name: generic, source: 'kernel void k(global int *p) { int *anywhere = p; }', options: -cl-std=CL3.0}",
		} {
			text := "steps:\n  - create-buffer: {name: b, size: 8}\n  - " + step
			on(driver).mustEnd(t, ending{plan: text, status: report.Skip, reason: "the kernel needs"})
			code, output := on(driver).export(t, "-O0", writePlan(t, text)).run(on(driver))
			if code != 3 {
				t.Errorf("%s: the export exits with %d\n%s", step, code, output)
			}
		}
	})
}

func TestOptionsDoNotFailTheBundledKernels(t *testing.T) {
	t.Parallel()
	path := writePlan(t, `matrix:
  options: [-Werror, -cl-std=CL1.1]
  object: [buffer, image]
steps:
  - create-buffer: {name: buffer, size: 128}
  - create-image: {name: image, size: [3, 2], format: RGBA/FLOAT}
  - create-buffer: {name: source, size: 128, data: pattern}
  - kernel-copy: {from: source, to: buffer, via: vload, type: ulong16, options: $options}
  - kernel-write: {to: $object, options: $options}
  - kernel-read-verify: {from: $object, options: $options}
`)
	o := on("pocl").run(t, path)
	for i, want := range []report.Status{report.Pass, report.Pass, report.Pass, report.Skip} {
		if got := o.Cases[i]; got.Status != want {
			t.Errorf("%s is a %s, want a %s: %s", got.ID, got.Status, want, got.Reason)
		}
	}
}
