package e2e

import (
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
)

// BenchmarkCompareAlarms counts how often compare raises an alarm between runs on one driver, and
// how often it finds a call that takes twice as long. Run it with -benchtime 20x.
func BenchmarkCompareAlarms(b *testing.B) {
	err := buildLayer("slowlayer")
	if err != nil {
		b.Fatal(err)
	}
	const runs = 3
	file := func(folder string, run int) string { return filepath.Join(folder, strconv.Itoa(run)+".json") }
	measure := func(e environment) string {
		folder := b.TempDir()
		for run := range runs {
			if out, err := e.command("run", "imagecopy", "imagereadwrite", "--loops", "20", "--out", file(folder, run)).CombinedOutput(); err != nil {
				b.Fatalf("%v\n%s", err, out)
			}
		}
		return folder
	}
	slowed := on("pocl").with("OPENCL_LAYERS=" + filepath.Join(built, "slowlayer.so"))
	counts := map[string]float64{}
	for b.Loop() {
		old := measure(on("pocl"))
		for _, trial := range []struct {
			name, alarm string
			environment
		}{
			{"same", "SLOWER", on("pocl")},
			{"copy", "CopyImage.*SLOWER", slowed},
			{"kernel", "Kernel.*SLOWER", slowed.with("CLPLAN_SLOW_KERNELS=1")},
		} {
			compare := func(metric, before, after string) {
				cmd := on("pocl").command("compare", before, after)
				out, err := cmd.Output()
				if code := cmd.ProcessState.ExitCode(); code != 0 && code != 1 {
					b.Fatal(err)
				}
				alarm := err != nil && regexp.MustCompile(trial.alarm).Match(out)
				if trial.name == "same" && alarm || trial.name == "copy" && !alarm {
					b.Logf("%s:\n%s", metric, out)
				}
				if counts[metric] += 0; alarm {
					counts[metric]++
				} else if regexp.MustCompile(`\d  slower\?`).Match(out) {
					counts[metric+"-in-doubt"]++
				}
			}
			now := measure(trial.environment)
			compare(trial.name+"-3-runs", old, now)
			for run := range runs {
				compare(trial.name+"-1-run", file(old, run), file(now, run))
			}
		}
	}
	for metric, count := range counts {
		b.ReportMetric(count, metric)
	}
}
