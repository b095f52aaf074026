package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

const (
	programsPlan = "testdata/plans/programs.yaml"
	// These steps are short, since PoCL takes a second for each new source.
	buildPrinter = `{build: {name: p, source: 'kernel void k(global int *out, float x) { printf("item %d\n", (int)get_global_id(0)); printf("end\n"); }'}}`
	printerArgs  = "program: p, args: [null, {type: float, value: 1}]"
)

func planOfSteps(lines ...string) string { return "steps:\n  - " + strings.Join(lines, "\n  - ") }

func TestBundledProgramPlans(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) {
		cases := "^(programs-(errors|spirv|binaries/of=exec)|barrier-in|percent-in)"
		if thorough {
			cases = "^(programs|second-kernel|printf-after|barrier-in|loop-that-runs|percent-in)"
		}
		o := on(driver).run(t, "programs", "scenarios", "--case", cases)
		o.stderr = "" // kernels print here, and Oclgrind remarks on each failed build
		mustPassOrDeviate(t, driver, o, 4)
	})
}

func TestProgramsAreTimedCheckedAndReleased(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "live")
	o := underLayer("CLPLAN_LIVE_LOG="+log).run(t, programsPlan)
	mustPass(t, "pocl", o, 1)
	mustHoldNothing(t, log)
	c := o.Cases[0]
	if row := findRow(t, c, "clBuildProgram"); len(row.HostNS) != 3 || row.Checks != 3 || c.Checks != 14 || strings.Count(c.Printed, "item 2\n") != 3 {
		t.Errorf("%d checks, the row %+v, and printed %q", c.Checks, row, c.Printed)
	}
}

func TestProgramsAreExported(t *testing.T) {
	t.Parallel()
	mustExportAlike(t, "-O0", programsPlan)
}

func TestSPIRV(t *testing.T) {
	onDrivers(t, []string{"pocl7", "intel"}, func(t *testing.T, driver string) {
		if code, output := on(driver).export(t, "-O0", "scenarios/25-percent-in-printf").run(on(driver)); code != 0 {
			t.Errorf("the export exits with %d\n%s", code, output)
		}
		const build = `build: {name: p, il: "bundled:programs/reverse.spv"}`
		on(driver).mustEnd(t,
			ending{plan: planOfSteps(build, "kernel: {program: p, name: reverse, args: [null], global: 1}"), status: report.Error, reason: "takes 4 arguments"},
			ending{plan: planOfSteps(build, "kernel: {program: p, name: reverse, args: [null, null, {local: 4}, {type: float, value: 1}], global: 1}"), status: report.Error, reason: "is int, not float"},
			ending{plan: planOfSteps(build, "kernel: {program: p, args: [{type: ulong, value: 8}, null, null, null], global: 1}"), status: report.Error, reason: "needs a buffer"},
			ending{plan: planOfSteps("build: {name: p, il: 0-plan.yaml}"), status: report.Error, reason: "not a SPIR-V module"},
		)
	})
}

func TestPlantedBugsInPrograms(t *testing.T) {
	t.Parallel()
	failing := planOfSteps(`{build: {name: p, source: "#error stop", log: stop}, expect: {error: BUILD_PROGRAM_FAILURE}}`)
	reloading := planOfSteps(buildPrinter, "build: {name: q, binary-of: p}")
	printing := planOfSteps(buildPrinter, "kernel: {"+printerArgs+`, global: 1, local: 1, prints: "item 0\nend\n"}`)
	for bug, want := range map[string]ending{
		"build:no-log":                       {plan: failing, status: report.Fail, kind: report.KindBuild, reason: "log does not match"},
		"build:accept":                       {plan: failing, status: report.Fail, kind: report.KindWrongStatus, call: "clBuildProgram"},
		"build:error:2":                      {plan: reloading, status: report.Fail, kind: report.KindBuild, reason: "the driver gave for p"},
		"binary:spoil":                       {plan: reloading, status: report.Fail, call: "clCreateProgramWithBinary"},
		"clCreateProgramWithBinary:segfault": {plan: reloading, status: report.Crash, call: "clCreateProgramWithBinary"},
		"printf:extra":                       {plan: printing, status: report.Fail, kind: report.KindWrongData, reason: `also printed "item 0\n"`},
	} {
		want.name = bug
		withBug(t, bug).mustEnd(t, want)
		if want.status != report.Fail {
			continue
		}
		code, output := on("pocl").export(t, "-O0", writePlan(t, want.plan)).run(withBug(t, bug))
		if code != 1 || !strings.HasSuffix(output, "FAIL\n") {
			t.Errorf("%s: the export exits with %d\n%s", bug, code, output)
		}
	}
}

func TestWhatWasPrintedSurvivesACrash(t *testing.T) {
	t.Parallel()
	plan := writePlan(t, planOfSteps(buildPrinter, "kernel: {"+printerArgs+", global: 1, local: 1}", "create-buffer: {name: b, size: 4}"))
	if c := withBug(t, "clCreateBuffer:segfault").run(t, plan).Cases[0]; c.Status != report.Crash || c.Printed != "item 0\nend\n" {
		t.Errorf("%s, and printed %q", c.Status, c.Printed)
	}
}

func TestProgramsAreReduced(t *testing.T) {
	t.Parallel()
	plan := writePlan(t, planOfSteps(
		`build: {name: o, compile-only: true, source: '#include "a.h"', headers: {a.h: "int five(void) { return 5; } // for $5 or $$"}}`,
		"create-buffer: {name: b, size: 4}", "build: {name: loaded, binary-of: o}", "release: o",
	))
	text := mustReduce(t, "binary:spoil", report.Fail, 2, plan)
	if !strings.Contains(text, "binary-of") || !strings.Contains(text, "for $5 or $$") {
		t.Errorf("want binary-of, and the header as it was written, in\n%s", text)
	}
}

func TestRulesOfBuild(t *testing.T) {
	t.Parallel()
	const object = "build: {name: o, source: 'kernel void k() {}', compile-only: true}"
	refused := func(reason string, steps ...string) ending {
		return ending{plan: planOfSteps(steps...), status: report.Error, reason: reason}
	}
	on("pocl").mustEnd(t,
		refused("exactly one of", "build: {name: p, source: x, link: []}"),
		refused("link it first", object, "kernel: {program: o, global: 1}"),
		refused("is an executable", buildPrinter, "build: {name: l, link: [p]}"),
		refused(`unknown program name "p"`, buildPrinter, "release: p", "kernel: {"+printerArgs+", global: 1}"),
		refused("give it to build", buildPrinter, "kernel: {program: p, options: -w, global: 1}"),
		refused("other options than those of p", buildPrinter, "build: {name: q, binary-of: p, options: -w}"),
		refused("relative path", "build: {name: p, source: x, headers: {../a.h: x}}"),
		refused("missing closing", "build: {name: p, source: x, log: '('}"),
		refused("no bundled file", "build: {name: p, il: 'bundled:../x'}"),
		refused("is float, not int", buildPrinter, "kernel: {program: p, args: [null, {type: int, value: 1}], global: 1}"),
		refused(`no kernel named "other"`, buildPrinter, "kernel: {program: p, name: other, global: 1}"),
		ending{plan: "steps:\n  - build:\n      name: p\n      source: |\n        int a(void);\n        oops b;\n", status: report.Fail, kind: report.KindBuild, reason: "plan.yaml:6:9"},
		ending{plan: planOfSteps("build: {name: p, binary: 0-plan.yaml}"), status: report.Skip, reason: "not one for this device"},
		ending{plan: planOfSteps("{build: {name: p, binary: 0-plan.yaml}, expect: {error: INVALID_BINARY}}"), status: report.Pass},
		ending{plan: planOfSteps(object, "{kernel: {program: o, name: k, global: 1}, expect: {error: [INVALID_PROGRAM_EXECUTABLE, INVALID_KERNEL_NAME]}}"), status: report.Pass},
	)
	withBug(t, "arguments:unknown").mustEnd(t,
		refused("does not say what it takes", buildPrinter, "kernel: {program: p, args: [null, {hex: 00}], global: 1}"),
		ending{plan: planOfSteps(buildPrinter, "kernel: {"+printerArgs+", global: 1}"), status: report.Pass},
	)
}

func TestRulesOfPrints(t *testing.T) {
	t.Parallel()
	launch := func(items, prints string) string {
		return "kernel: {" + printerArgs + ", global: " + items + `, local: 1, prints: "` + prints + `"}`
	}
	const unchecked = "kernel: {" + printerArgs + ", global: 1, local: 1}"
	right := launch("1", `item 0\nend\n`)
	ends := func(status report.Status, reason string, steps ...string) ending {
		return ending{plan: planOfSteps(append([]string{buildPrinter}, steps...)...), status: status, reason: reason}
	}
	on("pocl").mustEnd(t,
		ends(report.Pass, "", unchecked, right, launch("2", `end\nitem 1\nend\nitem 0\n`), "overlap: {device: [{"+right+"}]}"),
		ends(report.Fail, "wrong order", launch("1", `end\nitem 0\n`)),
		ends(report.Fail, `also printed "end\n"`, launch("2", `item 0\nitem 1\nend\n`)),
		ends(report.Fail, "specification unclear", launch("2", `item 0end\n\nitem 1\nend\n`)),
		ends(report.Error, "may be printing too", "{"+unchecked+", sync: none}", right),
		ends(report.Error, "may be printing too", "{"+right+", sync: none}", unchecked),
		ends(report.Error, "on a thread", "threads: [[{"+right+"}]]"),
	)
}
