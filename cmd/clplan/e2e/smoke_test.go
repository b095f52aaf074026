package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/report"
)

func TestSmoke(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) {
		o := on(driver).run(t, "smoke")
		o.stderr = "" // a kernel prints here, and Oclgrind remarks on each call that must be refused
		mustPassOrDeviate(t, driver, o, 40)
	})
}

func TestAllIsEveryBundledPlan(t *testing.T) {
	t.Parallel()
	const oneOfEach = "^(imagecopy|found-map-twice|smoke-lifetime/of=errors)$"
	got := on("pocl").clplan("run", "all", "--list", "--case", oneOfEach)
	if got.stdout != "found-map-twice\nimagecopy\nsmoke-lifetime/of=errors\n" {
		t.Errorf("exit code %d\n%s%s", got.code, got.stdout, got.stderr)
	}
}

func TestQuietEndsWithACommandThatRepeatsTheFailure(t *testing.T) {
	t.Parallel()
	buggy := withBug(t, "copy-rect:short-row")
	summary := buggy.clplan("run", "smoke", "--case", "buffers/route=(transfers|rectangles)", "--quiet").stdout
	_, command, _ := strings.Cut(summary, "\n  clplan run ")
	command, _, _ = strings.Cut(command, "\n")
	again := buggy.run(t, strings.Fields(command)...).Cases
	if strings.Count(summary, "\n") > 10 || len(again) != 1 || again[0].Status != report.Fail {
		t.Errorf("%d cases ran again, after\n%s", len(again), summary)
	}
}

// otherBugs are those that the tests of single features plant, and that PoCL 3.1 has the calls for.
const otherBugs = `migrate:lose marker:early kernel:drop staging:shared self-copy:overlap
	callback:drop callback:early callback:twice callback:status destruction:drop destruction:early failure:ignored profiling:end profiling:submit
	build:no-log build:accept build:error binary:spoil printf:extra svm-argument:base svm-pointer:shifted exec-info:error
	retain:drop query:size query:silent leak:each clGetEventInfo:unfinished clReleaseMemObject:error clReleaseContext:error`

func allPlantedBugs() []string {
	bugs := strings.Fields(otherBugs)
	for _, k := range plantedKinds {
		for _, call := range strings.Fields(k.calls) {
			bugs = append(bugs, call+":"+k.kind)
		}
	}
	for _, m := range bugsInTheMemoryAPI() {
		for _, call := range strings.Fields(m.calls) {
			for _, kind := range strings.Fields(m.kinds) {
				bugs = append(bugs, call+":"+kind)
			}
		}
	}
	slices.Sort(bugs)
	return slices.Compact(bugs)
}

// BenchmarkSmokeCatchesPlantedBugs runs smoke once under each bug. With -v it names those that got away.
func BenchmarkSmokeCatchesPlantedBugs(b *testing.B) {
	// Under a bug in maps the layer hands out copies, so the case with USE_HOST_PTR would fail whatever the bug did.
	smoke := []string{"run", "smoke", "--case", "^smoke-[^v]|made=[^U]", "--fail-fast", "--quiet"}
	clean := underLayer("CLPLAN_BUG=map:none").clplan(smoke...)
	if clean.code != 0 {
		b.Fatalf("smoke must pass without a bug:\n%s%s", clean.stdout, clean.stderr)
	}
	bugs := allPlantedBugs()
	caught := 0
	for b.Loop() {
		caught = 0
		logs := b.TempDir()
		for _, bug := range bugs {
			acted := filepath.Join(logs, bug)
			o := underLayer("CLPLAN_BUG="+bug, "CLPLAN_BUG_LOG="+acted).clplan(smoke...)
			if o.code == 1 && exists(acted) {
				caught++
			} else {
				b.Logf("%s got away: exit code %d, acted %t", bug, o.code, exists(acted))
			}
		}
	}
	b.ReportMetric(float64(len(bugs)), "bugs")
	b.ReportMetric(100*float64(caught)/float64(len(bugs)), "%caught")
}
