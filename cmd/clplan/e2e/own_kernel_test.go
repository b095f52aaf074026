package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

// verdictCase is the rest of a plan that has the 64-byte buffer b, and how it must end.
type verdictCase struct {
	name, steps string
	status      report.Status
	// reason is part of the reason, and call is the first finding's.
	reason, call string
}

// mustEndSo runs the plans in one process. Their first step is on line 5.
func mustEndSo(t *testing.T, driver string, cases []verdictCase) {
	t.Helper()
	var endings []ending
	for _, c := range cases {
		text := fmt.Sprintf("name: %s\nsetup:\n  - create-buffer: {name: b, size: 64}\nsteps:\n  - %s\n", c.name, c.steps)
		endings = append(endings, ending{name: c.name, plan: text, status: c.status, reason: c.reason, call: c.call})
	}
	on(driver).mustEnd(t, endings...)
}

func TestArgumentsOfAnotherTypeAreMistakes(t *testing.T) {
	given := func(index int, value string) string {
		args := []string{"{type: float, value: 1}", "{type: int, value: 1}", "{type: int2, value: [1, 2]}", "{type: float, value: 1}", "{local: 4}"}
		args[index] = value
		return "kernel: {source: 'typedef float real; kernel void k(float a, int b, int2 c, real d, local int *e) {}', global: 1,\n" +
			"      args: [" + strings.Join(args, ", ") + "]}"
	}
	eachDriver(t, func(t *testing.T, driver string) {
		mustEndSo(t, driver, []verdictCase{
			{"int-for-float", given(0, "{type: int, value: 3}"), report.Error, "plan.yaml:6:14: argument 0 of k is float, not int", ""},
			{"float-for-int", given(1, "{type: float, value: 3}"), report.Error, "argument 1 of k is int, not float", ""},
			{"lanes", given(2, "{type: long, value: 3}"), report.Error, "argument 2 of k is int2, not long", ""},
			{"typedef", given(3, "{type: int, value: 3}"), report.Error, "needs {type: float, value: ...}", ""},
			{"expecting-success", given(0, "{type: int, value: 3}") + "\n    expect: {error: SUCCESS}", report.Error, "is float, not int", ""},
			{"unsigned", given(1, "{type: uint, value: 3}"), report.Pass, "", ""},
			{"hex", given(0, "{hex: 0000803f}"), report.Pass, "", ""},
			{"no-local-memory", given(4, "{local: 0}") + "\n    expect: {error: [INVALID_ARG_SIZE, SUCCESS]}", report.Pass, "", ""},
			{"set-argument", given(1, "{type: long, value: 3}") + "\n    expect: {error: INVALID_VALUE}", report.Fail, "CL_INVALID_ARG_SIZE", "clSetKernelArg"},
		})
	})
}

func TestFailedBuildsPointAtThePlan(t *testing.T) {
	const broken = "kernel:\n      source: |\n        kernel void k() {\n          oops;\n        }\n      global: 1"
	eachDriver(t, func(t *testing.T, driver string) {
		mustEndSo(t, driver, []verdictCase{
			{"line", broken, report.Fail, "plan.yaml:8:11: ", "clBuildProgram"},
			{"doubt", broken + "\n    expect: {error: INVALID_ARG_SIZE}", report.Fail, "the kernel's source may be at fault", "clBuildProgram"},
			{"expected", broken + "\n    expect: {error: BUILD_PROGRAM_FAILURE}", report.Pass, "", ""},
			{"header", `kernel: {source: "#include \"go.mod\"\nkernel void k() {}", global: 1}`, report.Error, `finds no header "go.mod"`, ""},
		})
	})
	mustEndSo(t, "pocl", []verdictCase{
		{"options", "kernel: {source: 'kernel void k() {}', global: 1, options: -no-such}", report.Fail, "options may be at fault", "clBuildProgram"},
	})
}

func TestKernelsBeyondTheDeviceAreSkipped(t *testing.T) {
	many := func(parameter, arg, count string) string {
		return fmt.Sprintf("kernel: {source: 'kernel void k(LIST) {}', global: 1, args: \"$(map(0..%s, %s))\",\n"+
			"      defines: {LIST: \"$(join(map(0..%[1]s, '%[3]s' + string(#)), ', '))\"}}", count, arg, parameter)
	}
	eachDriver(t, func(t *testing.T, driver string) {
		mustEndSo(t, driver, []verdictCase{
			{"local", "kernel: {source: 'kernel void k(global int *p, local int *more) { local volatile int t[256]; t[p[0] & 255] = 1; p[1] = t[p[2] & 255] + *more; }',\n" +
				"      args: [b, {local: $device.local_mem_size}], global: 1}", report.Skip, "bytes of local memory", ""},
			{"constant-size", "create-buffer: {name: c, size: $(device.max_constant_buffer_size + 4)}\n" +
				"  - kernel: {source: 'kernel void k(constant int *p) {}', args: [c], global: 1}", report.Skip, "", ""},
			{"parameters", "kernel: {source: 'kernel void k() {}', global: 1, args: \"$(map(0..int(device.max_parameter_size / 128), {{type: 'long16', value: 1..16}}))\"}",
				report.Skip, "bytes of arguments", ""},
			{"language", "kernel: {source: 'kernel void k() {}', global: 1, options: -cl-std=CL9.0}", report.Skip, "OpenCL C 9.0", ""},
			{"group", "kernel: {source: '__attribute__((reqd_work_group_size(32768, 1, 1))) kernel void k() {}', global: 32768}", report.Skip, "", ""},
		})
	})
	mustEndSo(t, "pocl", []verdictCase{
		{"constant-count", many("constant int *p", "'b'", "device.max_constant_args"), report.Skip, "constant arguments", ""},
		{"samplers", many("sampler_t s", "{{sampler: {}}}", "device.max_samplers"), report.Skip, "samplers", ""},
	})
}

const requiringKernel = "kernel: {source: 'kernel __attribute__((reqd_work_group_size(2 * 2, 1, 1))) void k(global int *p) { p[get_global_id(0)] = get_local_size(0); }',\n      args: [b], "

func TestRequiredGroupSize(t *testing.T) {
	const launched = requiringKernel + "global: 16}\n  - read: {from: b, want: {type: int, value: 4}}"
	eachDriver(t, func(t *testing.T, driver string) {
		mustEndSo(t, driver, []verdictCase{
			{"left-out", launched, report.Pass, "", ""},
			{"other", requiringKernel + "global: 16, local: 8}", report.Error, "so local must be that", ""},
			{"uneven", requiringKernel + "global: 14}", report.Error, "must divide global", ""},
		})
	})
	mustExportAlike(t, "-O0", writePlan(t, "steps:\n  - create-buffer: {name: b, size: 64}\n  - "+launched))
}

func TestHeadersAreFoundFromThePlan(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "with spaces")
	write := func(name, text string) {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("plan.yaml", `params: {sum: 7}
steps:
  - create-buffer: {name: b, size: 4}
  - kernel: {file: cl/k.cl, options: '-I "more headers"', args: [b], global: 1}
  - read: {from: b, want: {type: int, value: $sum}}
`)
	write("cl/k.cl", "#if 0\n#include \"absent.h\"\n#endif\n#include \"sub/a.h\"\n#include \"sub/a.h\" /* twice */\nkernel void k(global int *p) { *p = a() + C; }\n")
	write("cl/sub/a.h", "#pragma once\n#include \"b.h\"\n#include <c.h>\nint a(void) { return B; }")
	write("cl/sub/b.h", "#define B 3")
	write("more headers/c.h", "#define C 4")
	path := filepath.Join(folder, "plan.yaml")
	for _, driver := range drivers {
		mustPass(t, driver, on(driver).run(t, path), 1)
	}
	exported := on("pocl").export(t, "-O0", path)

	write("cl/sub/b.h", "#define B 5")
	mustPass(t, "pocl", on("pocl").run(t, path, "--set", "sum=9"), 1)
	write("cl/sub/b.h", "\noops")
	if c := on("pocl").run(t, path).Cases[0]; c.Status != report.Fail || !strings.Contains(c.Reason, "cl/sub/b.h:2:1") {
		t.Errorf("a broken header gives %s: %s", c.Status, c.Reason)
	}
	if code, output := exported.run(on("pocl")); code != 0 {
		t.Errorf("the export needs the headers: %s", output)
	}
}

func TestProveWritesCoversOwnKernels(t *testing.T) {
	launch := func(body, rest string) string {
		return "kernel: {source: 'kernel void k(global int *p, int loop) { size_t i = get_global_id(0); " + body + " }',\n" +
			"      args: [b, {type: int, value: $loop}], writes: [b], " + rest + "}\n"
	}
	const (
		zeroed = "{write: {to: b, data: 0}, if: $(loop == 0)}\n  - "
		sevens = "  - read: {from: b, want: {type: int, value: 7}}"
		proved = "\nprove-writes: true\nloops: 4"
	)
	mustEndSo(t, "pocl", []verdictCase{
		{"idle", launch("if (loop == 0) p[i] = 7;", "global: 16") + sevens + proved, report.Fail, "give it reads: [b]", ""},
		{"idle-over-data", zeroed + launch("if (loop == 0) p[i] = 7;", "global: 16") + sevens + proved, report.Fail, "wrong data in 16 of 16", ""},
		{"reads", launch("if (loop == 0) p[i] = 7;", "global: 16, reads: [b]") + sevens + proved, report.Pass, "", ""},
		{"whole", launch("p[i] = 7;", "global: 16") + sevens + proved, report.Pass, "", ""},
		{"part", zeroed + launch("p[2 * i] = 7;", "global: 8") + "  - read: {from: b, want: {type: int, values: [7, 0]}}" + proved, report.Pass, "", ""},
		{"in-place", zeroed + launch("p[i] += 1;", "global: 16") + "  - read: {from: b, want: {type: int, value: $(loop + 1)}}" + proved, report.Pass, "", ""},
		{"quarters", launch("p[i] = 7;", "global: 4, offset: $(4 * i)") + "    repeat: 4\n" + sevens + proved, report.Pass, "", ""},
		{"growing", launch("p[i] = 7;", "global: 4, offset: $(4 * loop)") + "  - read: {from: b, size: $(16 * loop + 16), want: {type: int, value: 7}}" + proved, report.Pass, "", ""},
	})
}
