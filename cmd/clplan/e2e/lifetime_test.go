package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

const lifetimePlan = "testdata/plans/lifetime.yaml"

// withTwoQueues makes a plan of steps that have the buffer b and the queue q. The first step is on line 3.
func withTwoQueues(lines ...string) string {
	return "setup: [{create-buffer: {name: b, size: 64, data: 1}}, {create-queue: {name: q}}]\nsteps:\n  - " + strings.Join(lines, "\n  - ") + "\n"
}

func TestLifetimePlans(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) {
		o := on(driver).run(t, lifetimePlan, "lifetime", "--loops", "8")
		mustPassOrDeviate(t, driver, o, 28)
		if driver == "oclgrind" && o.stderr != "" {
			t.Errorf("Oclgrind complains:\n%s", o.stderr)
		}
		if got := findRow(t, o.Cases[0], "clGetMemObjectInfo").Answers; !slices.Equal(got, []string{"8192"}) {
			t.Errorf("the answers are %q", got)
		}
	})
}

func TestReferencesAndQueriesAreExported(t *testing.T) {
	t.Parallel()
	mustExportAlike(t, "-O0", lifetimePlan)
}

func TestEveryReferenceIsGivenBack(t *testing.T) {
	t.Parallel()
	stopsEarly := withTwoQueues("retain: b", "retain: q", "{marker: q, id: m}", "retain: m", "{flush: q, expect: {error: INVALID_VALUE}}")
	for _, path := range []string{lifetimePlan, writePlan(t, stopsEarly)} {
		log := filepath.Join(t.TempDir(), "live")
		underLayer("CLPLAN_LIVE_LOG="+log).run(t, path)
		if live, _ := readLiveLog(t, log); live[len(live)-1] != 0 {
			t.Errorf("%s leaves %d references", path, live[len(live)-1])
		}
	}
}

func TestRulesOfUnflushedCommands(t *testing.T) {
	t.Parallel()
	const (
		fill = "{fill: {to: b}, sync: enqueue, id: e}"
		read = "{read: {from: b}, queue: q, wait-for: e}"
	)
	on("pocl").mustEnd(t,
		ending{plan: withTwoQueues(fill, read), status: report.Error, reason: "plan.yaml:4:43: this may wait for ever"},
		ending{plan: withTwoQueues(fill, "flush: q", read), status: report.Error, reason: "has not flushed"},
		ending{plan: withTwoQueues("flush: default", "{group: ["+fill+"]}", "{group: [{marker: default, id: e}, "+read+"], sync: enqueue}"), status: report.Error, reason: "has not flushed"},
		ending{plan: withTwoQueues(fill, "flush: default", read), status: report.Pass},
		ending{plan: withTwoQueues(fill, "{marker: default, sync: none}", read), status: report.Pass},
		ending{plan: withTwoQueues(fill, "wait: e", read), status: report.Pass},
		ending{plan: withTwoQueues(fill, "{read: {from: b}, wait-for: e}"), status: report.Pass},
	)
}

func TestWaitThatDoesNotFlushIsCaught(t *testing.T) {
	t.Parallel()
	waiting := func(sync string) string {
		return "timeout: 500ms\n" + withTwoQueues("{fill: {to: b}, id: e, sync: "+sync+"}", "wait: e")
	}
	withBug(t, "flush:needed").mustEnd(t,
		ending{plan: waiting("none"), status: report.Pass},
		ending{plan: waiting("enqueue"), status: report.Timeout, call: "clWaitForEvents"},
	)
}

func TestRulesOfReferencesAndQueries(t *testing.T) {
	t.Parallel()
	const (
		gated  = "{marker: q, sync: none, wait-for: gate, id: e}"
		status = "query: {of: e, name: EVENT_COMMAND_EXECUTION_STATUS"
	)
	on("pocl").mustEnd(t,
		ending{plan: withTwoQueues("retain: b", "release: b", "release: b", "verify: {object: b}"), status: report.Error, reason: "plan.yaml:6"},
		ending{plan: withTwoQueues("create-host: {name: h, size: 4}", "retain: h"), status: report.Error, reason: "h is host memory"},
		ending{plan: withTwoQueues("retain: b", "create-event: gate", gated, "release: b"), status: report.Error, reason: "unset user event"},
		ending{plan: withTwoQueues("retain: b", "{marker: q, id: m}", "callback: {on: m, do: [{release: b}]}"), status: report.Error, reason: "only the last reference"},
		ending{plan: withTwoQueues("threads: [&own [{retain: b}, {query: {of: b, name: MEM_SIZE}}, {release: b}], *own]"), status: report.Pass},
		ending{plan: withTwoQueues("threads: [[{retain: b}], [{release: b}]]"), status: report.Error, reason: "outside this thread"},

		ending{plan: withTwoQueues("query: {of: b, name: MEM_REFERENCE_COUNT, want: 1}"), status: report.Error, reason: "stale"},
		ending{plan: withTwoQueues("query: {of: q, name: MEM_SIZE}"), status: report.Error, reason: "start with QUEUE_"},
		ending{plan: withTwoQueues("query: {of: q, name: QUEUE_SIZE}"), status: report.Error, reason: "device-side"},
		ending{plan: withTwoQueues("{query: {of: q, name: QUEUE_SIZE}, expect: {error: [INVALID_COMMAND_QUEUE, INVALID_VALUE]}}"), status: report.Pass},
		ending{plan: withTwoQueues("{marker: q, sync: none, id: e}", status+", want: COMPLETE}"), status: report.Error, reason: "wait for it first"},
		ending{plan: withTwoQueues("{marker: q, sync: none, id: e}", "{"+status+", want: COMPLETE}, wait-for: e}"), status: report.Pass},
		ending{plan: withTwoQueues("create-event: gate", gated, status+"}"), status: report.Pass},
		ending{plan: withTwoQueues("create-event: e", "set-event: {name: e, status: -5}", status+"}"), status: report.Pass},
		ending{plan: withTwoQueues("query: {of: b, name: MEM_SIZE, want: 65}"), status: report.Fail, reason: "suspect the want"},
	)
}

func TestPlantedBugsInReferencesAndQueries(t *testing.T) {
	t.Parallel()
	size := withTwoQueues("query: {of: b, name: MEM_SIZE}")
	names := withTwoQueues(`build: {name: p, source: "kernel void f() {} kernel void g() {}"}`, "query: {of: p, name: PROGRAM_KERNEL_NAMES, want: [g, f]}")
	for bug, want := range map[string]ending{
		"query:size":              {plan: size, status: report.Fail, reason: "CL_MEM_SIZE is 65, and should be 64", call: "clGetMemObjectInfo"},
		"query:silent":            {plan: size, status: report.Fail, kind: report.KindViolation},
		"query:names":             {plan: names, status: report.Fail, reason: `is "other", and the plan wants "g;f"`},
		"clRetainMemObject:error": {plan: withTwoQueues("retain: b"), status: report.Fail, call: "clRetainMemObject"},
	} {
		withBug(t, bug).mustEnd(t, want)
		if code, output := on("pocl").export(t, "-O0", writePlan(t, want.plan)).run(withBug(t, bug)); code != 1 {
			t.Errorf("%s: the export exits with %d:\n%s", bug, code, output)
		}
	}
	// The last release is of freed memory, so the case may end in any way after its first finding.
	lost := withBug(t, "retain:drop").run(t, writePlan(t, withTwoQueues("callback: {on: b}", "retain: b", "release: b"))).Cases[0]
	if len(lost.Findings) == 0 || !strings.Contains(lost.Findings[0].Message, "called before its object") {
		t.Errorf("a lost reference gives %+v", lost.Findings)
	}
	if text := mustReduce(t, "query:size", report.Fail, 2, writePlan(t, size)); !strings.Contains(text, "MEM_SIZE") {
		t.Errorf("the query is gone from\n%s", text)
	}
}
