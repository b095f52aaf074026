package e2e

import (
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

const (
	migratePlan = "testdata/plans/migrate.yaml"
	migrateSVM  = `steps:
  - create-svm: {name: s, size: 256, data: pattern}
  - create-svm: {name: t, size: 64}
  - migrate: {objects: [s, t]}
  - verify: {object: s}`
)

func TestMigrateAndMarker(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) { mustPass(t, driver, on(driver).run(t, migratePlan), 1) })
}

func TestMigrateAndMarkerAreExported(t *testing.T) {
	t.Parallel()
	mustExportAlike(t, "-O0", migratePlan)
	mustExportAlike(t, "-O0", writePlan(t, migrateSVM))
}

func TestRulesOfMigrateAndMarker(t *testing.T) {
	t.Parallel()
	steps := func(lines ...string) string {
		return "setup: [{create-buffer: {name: a, size: 64, data: 1}}, {create-buffer: {name: b, size: 64}}, {create-queue: {name: q}}, {create-queue: {name: u, out-of-order: true}}]\n" +
			"steps:\n  - " + strings.Join(lines, "\n  - ")
	}
	const copyOnU = "{copy: {from: a, to: b}, queue: u, sync: none}"
	on("pocl").mustEnd(t,
		ending{plan: migrateSVM, status: report.Pass},
		ending{plan: steps("migrate: {objects: [a], flags: CONTENT_UNDEFINED}", "read: {from: a, want: 1}"), status: report.Error, reason: "plan.yaml:4"},
		ending{plan: steps("map: {object: a, as: m, access: read}", "migrate: {objects: a}"), status: report.Error, reason: "still mapped"},
		ending{plan: steps("{migrate: {objects: a}, sync: none}", "{read: {from: a}, queue: q}"), status: report.Error, reason: "in use by the migrate"},
		ending{plan: steps("migrate: {objects: a, flags: 8}"), status: report.Error, reason: "no flag 0x8"},
		ending{plan: steps("{migrate: {objects: a, flags: 8}, expect: {error: INVALID_VALUE}}"), status: report.Pass},
		ending{plan: steps("{migrate: {objects: []}, expect: {error: INVALID_VALUE}}"), status: report.Pass},
		// A marker follows everything before it, but unlike a barrier holds nothing back.
		ending{plan: steps(copyOnU, "{marker: u, sync: none, id: m}", "{read: {from: b}, queue: u, wait-for: m}"), status: report.Pass},
		ending{plan: steps(copyOnU, "{marker: u, sync: none}", "{read: {from: b}, queue: u}"), status: report.Error, reason: "in use by the copy"},
	)
}

func TestPlantedBugsInMigrateAndMarkerAreReduced(t *testing.T) {
	t.Parallel()
	for bug, verb := range map[string]string{"migrate:lose": "migrate:", "marker:early": "marker:"} {
		if text := mustReduce(t, bug, report.Fail, 6, migratePlan); !strings.Contains(text, verb) {
			t.Errorf("%s is gone from\n%s", verb, text)
		}
	}
}
