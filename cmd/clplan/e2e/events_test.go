package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

// eventSteps is a plan whose first step is on line 3.
func eventSteps(lines ...string) string {
	return "setup: [{create-buffer: {name: a, size: 64, data: 1}}, {create-buffer: {name: b, size: 64, data: 2}}, {create-queue: {name: q}}, " +
		"{create-queue: {name: u, out-of-order: true}}, {create-queue: {name: plain, profiling: false}}]\n" +
		"steps:\n  - " + strings.Join(lines, "\n  - ")
}

const (
	createGate = "create-event: gate"
	gatedCopy  = "{copy: {from: a, to: b}, sync: none, wait-for: gate, id: copy}"
	openGate   = "set-event: gate"
	failGate   = "set-event: {name: gate, status: -1}"
	// impatient ends a plan whose callback never comes.
	impatient = "\ntimeout: 2s"
)

var (
	gatedCallback      = eventSteps(createGate, gatedCopy, "callback: {on: copy}", openGate)
	destructorCallback = eventSteps("callback: {on: a}", "release: a")
	failedCopy         = eventSteps(createGate, gatedCopy, failGate, "wait: [copy]")
	markerAfterCopy    = eventSteps(createGate, gatedCopy, "{marker: default, sync: none, id: m}", openGate, "timestamps: [copy, m]")
	busyCallback       = eventSteps("create-buffer: {name: c, size: 64, data: 3}", createGate, "create-event: next", "create-event: last",
		"{copy: {from: c, to: b}, sync: none, wait-for: gate, id: copy}",
		"retain: last",
		"callback: {on: next, do: [{set-event: last}, {release: last}]}",
		"callback: {on: copy, do: [{set-event: next}, {release: c}, {release: copy}]}",
		"{read: {from: b, want: 3}, queue: q, sync: none, wait-for: next}",
		openGate, "wait: [last]", "finish: q") + "\nloops: 4"
)

// withCallbacksLast moves the trace's lines that callbacks have written to its end, since those come at any time.
func withCallbacksLast(calls []string) []string {
	var host, callbacks []string
	for _, call := range calls {
		if strings.HasPrefix(call, "callback: ") {
			callbacks = append(callbacks, call)
		} else {
			host = append(host, call)
		}
	}
	slices.Sort(callbacks)
	return append(host, callbacks...)
}

func TestEventPlans(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) {
		mustPassOrDeviate(t, driver, on(driver).run(t, "events/destructors", "events/order", "events/statuses", "scenarios/16-markers-around-kernel"), 12)
		if driver == "oclgrind" { // it calls nothing that is registered late, and complains of each failed event
			mustPass(t, driver, on(driver).run(t, "events/callbacks", "--case", "held|queued"), 4)
			return
		}
		leastPasses := 10
		if driver == "rusticl" { // its clFinish may return early in scenario 28
			leastPasses = 9
		}
		mustPassOrDeviate(t, driver, on(driver).run(t, "events/callbacks", "scenarios/27-callback-on-complete-event", "scenarios/28-callback-opens-barrier"), leastPasses)
		mustPassOrDeviate(t, driver, on(driver).run(t, "events/failures", "--case", "seen_by=wait"), 1)
	})
}

func TestCallbacksOfFailedEvents(t *testing.T) {
	onDrivers(t, []string{"intel"}, func(t *testing.T, driver string) {
		mustPass(t, driver, on(driver).run(t, "scenarios/15-callback-on-error", "scenarios/26-callback-releases-its-event"), 2)
	})
}

func TestRulesOfCallbacks(t *testing.T) {
	t.Parallel()
	refused := func(reason string, lines ...string) ending {
		return ending{plan: eventSteps(lines...), status: report.Error, reason: reason}
	}
	const setsNext = "callback: {on: gate, do: [{set-event: next}]}"
	on("pocl").mustEnd(t,
		ending{plan: busyCallback, status: report.Pass},
		ending{plan: eventSteps(createGate, "{callback: {on: gate, status: QUEUED}, expect: {error: INVALID_VALUE}}"), status: report.Pass},
		refused("plan.yaml:3:20: only an event, a buffer or an image", "callback: {on: q}"),
		refused("add flush: q first", "{marker: q, sync: enqueue, id: m}", createGate, "callback: {on: m, do: [{set-event: gate}]}"),
		refused("status does not apply", "callback: {on: a, status: RUNNING}"),
		refused("do needs", "callback: {on: a, do: [{release: b}]}"),
		refused("can only set-event and release", createGate, "callback: {on: gate, do: [{flush: q}]}"),
		refused("takes no repeat", createGate, "callback: {on: gate, do: [{release: a, repeat: 2}]}"),
		refused("would never be called", createGate, gatedCopy, "callback: {on: copy, do: [{set-event: gate}]}"),
		refused("a callback sets next", createGate, "create-event: next", setsNext, "set-event: next"),
		refused("would wait for ever", createGate, "create-event: next", setsNext, "wait: [next]"),
		refused("a callback releases gate already", createGate, "callback: {on: gate, do: [{release: gate}]}", "release: gate"),
		refused(`"gate"`, createGate, "callback: {on: gate, do: [{release: gate}]}", openGate, "wait: [gate]"),
		refused(`"a"`, createGate, "callback: {on: gate, do: [{release: a}]}", "read: {from: a}"),
		refused("may release a while", createGate, gatedCopy, "create-event: other", "callback: {on: other, do: [{release: a}]}"),
		refused("may release an object while", createGate, "create-event: other", "callback: {on: other, do: [{release: a}]}", "{marker: q, sync: none, wait-for: gate}"),
	)
}

func TestRulesOfFailedEvents(t *testing.T) {
	t.Parallel()
	const gatedRead = "{read: {from: a}, sync: none, wait-for: gate}"
	on("pocl").mustEnd(t,
		ending{plan: eventSteps(createGate, gatedRead, "{read: {from: b}, sync: none}", failGate, "verify: {object: b}") + "\nloops: 2", status: report.Pass},
		ending{plan: eventSteps(createGate, gatedCopy, failGate, "{wait: [copy], expect: {error: EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST}}", "verify: {object: b, want: 2}"), status: report.Pass},
		ending{plan: eventSteps(createGate, gatedCopy, failGate, "wait: [copy]", "verify: {object: b}"), status: report.Error, reason: "behind a failed user event was to write"},
		ending{plan: eventSteps(createGate, "{set-event: {name: gate, status: 1}, expect: {error: INVALID_VALUE}}"), status: report.Pass},
		ending{plan: eventSteps(createGate, "set-event: {name: gate, status: 1}"), status: report.Error, reason: "negative number"},
		ending{plan: eventSteps(createGate, failGate, gatedCopy), status: report.Error, reason: "enqueue this before"},
		ending{plan: eventSteps(createGate, "{map: {object: a, as: m}, sync: none, wait-for: gate}", failGate), status: report.Error, reason: "terminate a map"},
	)
}

func TestRulesOfTimestamps(t *testing.T) {
	t.Parallel()
	marker := func(queue, id, rest string) string {
		return "{marker: " + queue + ", id: " + id + ", sync: none" + rest + "}"
	}
	read := func(id string) string { return "{read: {from: a}, queue: u, sync: none, id: " + id + "}" }
	const both = "timestamps: [x, y]"
	const unordered = "nothing makes x end before y"
	on("pocl").mustEnd(t,
		ending{plan: eventSteps(marker("q", "x", ""), "wait: [x]", marker("default", "y", ""), both), status: report.Pass},
		ending{plan: eventSteps(marker("q", "x", ""), marker("default", "m", ", wait-for: x"), marker("default", "y", ""), both), status: report.Pass},
		ending{plan: eventSteps(read("x"), marker("u", "y", ""), both), status: report.Pass},
		ending{plan: eventSteps(marker("q", "x", ""), marker("default", "y", ""), "wait: [x]", "wait: [y]", both), status: report.Error, reason: unordered},
		ending{plan: eventSteps(read("x"), read("y"), both), status: report.Error, reason: unordered},
		ending{plan: eventSteps(marker("u", "x", ""), read("y"), both), status: report.Error, reason: unordered},
		ending{plan: eventSteps(marker("q", "y", ""), marker("q", "x", ""), both), status: report.Error, reason: unordered},
		ending{plan: eventSteps(createGate, "timestamps: [gate]"), status: report.Error, reason: "user event"},
		ending{plan: eventSteps(createGate, gatedCopy, failGate, "timestamps: [copy]"), status: report.Error, reason: "failed event"},
		ending{plan: eventSteps(marker("plain", "x", ""), "timestamps: [x]"), status: report.Skip, reason: "profiling is off"},
		ending{plan: eventSteps(marker("plain", "x", ""), "{timestamps: [x], expect: {error: PROFILING_INFO_NOT_AVAILABLE}}"), status: report.Pass},
	)
}

func TestPlantedBugsInEvents(t *testing.T) {
	t.Parallel()
	for bug, want := range map[string]ending{
		"callback:drop":     {plan: gatedCallback + impatient, reason: "was not called within 2s", call: "clSetEventCallback"},
		"callback:early":    {plan: gatedCallback, reason: "still held its event back"},
		"callback:twice":    {plan: eventSteps(createGate, "callback: {on: gate}"), reason: "called 2 times"},
		"callback:status":   {plan: gatedCallback, reason: "was given the status 3"},
		"destruction:drop":  {plan: destructorCallback + impatient, reason: "its object had been released"},
		"destruction:early": {plan: destructorCallback, reason: "before its object"},
		"failure:ignored":   {plan: eventSteps(createGate, gatedCopy, failGate), reason: "although a user event in its wait list has failed"},
		"failure:ignored:1": {plan: eventSteps(createGate, failGate, "wait: [gate]"), reason: "returned CL_SUCCESS"},
		"profiling:end":     {plan: markerAfterCopy, reason: "ns before copy"},
		"profiling:submit":  {plan: markerAfterCopy, reason: "the SUBMIT time of copy"},
	} {
		t.Run(bug, func(t *testing.T) {
			t.Parallel()
			want.status = report.Fail
			withBug(t, bug).mustEnd(t, want)
			code, output := on("pocl").export(t, "-O0", writePlan(t, want.plan)).run(withBug(t, bug))
			if code != 1 {
				t.Errorf("the export exits with %d:\n%s", code, output)
			}
		})
	}
}

func TestALateCallbackIsNoFault(t *testing.T) {
	t.Parallel()
	withBug(t, "callback:late").mustEnd(t, ending{plan: gatedCallback, status: report.Pass})
}

func TestAnUnusableContextIsNoFaultAndIsReplaced(t *testing.T) {
	t.Parallel()
	goesOn := failedCopy + "\n  - read: {from: a}"
	withBug(t, "failure:unusable").mustEnd(t,
		ending{plan: goesOn, status: report.Skip, reason: "implementation-defined"},
		ending{plan: gatedCallback, status: report.Pass},
	)
	code, output := on("pocl").export(t, "-O0", writePlan(t, goesOn)).run(withBug(t, "failure:unusable"))
	if code != 3 {
		t.Errorf("the export exits with %d:\n%s", code, output)
	}
}

func TestEventsAreExported(t *testing.T) {
	t.Parallel()
	for _, text := range []string{busyCallback, failedCopy} {
		mustExportAlike(t, "-O0", writePlan(t, text))
	}
}

func TestCallbacksLeakNothing(t *testing.T) {
	t.Parallel()
	for bug, status := range map[string]report.Status{"": report.Pass, "callback:drop": report.Fail, "callback:error:2": report.Fail} {
		log := filepath.Join(t.TempDir(), "live")
		text := eventSteps(createGate, "create-event: next", "{marker: q, id: m}", "retain: next",
			"callback: {on: gate, do: [{set-event: next}, {release: next}, {release: m}, {release: a}]}", "callback: {on: next}")
		underLayer("CLPLAN_LIVE_LOG="+log, "CLPLAN_BUG="+bug).mustEnd(t, ending{plan: text + impatient, status: status})
		live, _ := readLiveLog(t, log)
		if left := live[len(live)-1]; left != 0 {
			t.Errorf("with the bug %q, %d objects are left", bug, left)
		}
	}
}

func TestPlantedBugsInEventsAreReduced(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ bug, plan, kept string }{
		{"callback:early", gatedCallback, "callback:"},
		{"profiling:submit", markerAfterCopy, "timestamps:"},
		{"failure:ignored", failedCopy, "status:"},
	} {
		if reduced := mustReduce(t, c.bug, report.Fail, 6, writePlan(t, c.plan)); !strings.Contains(reduced, c.kept) {
			t.Errorf("%s is gone from\n%s", c.kept, reduced)
		}
	}
}

func TestExportOfARefusedCallbackCompiles(t *testing.T) {
	t.Parallel()
	mustExportAlike(t, "-O0", writePlan(t, `steps:
  - create-event: e
  - {callback: {on: e, status: QUEUED}, expect: {error: INVALID_VALUE}}`))
}
