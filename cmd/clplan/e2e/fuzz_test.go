package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

type printed struct {
	code           int
	stdout, stderr string
}

func (e environment) clplan(args ...string) printed {
	cmd := e.command(args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	_ = cmd.Run() // the exit code says how it went
	return printed{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func (e environment) fuzz(tb testing.TB, args ...string) printed {
	return e.clplan(append([]string{"fuzz", "--dir", tb.TempDir()}, args...)...)
}

func saved(t *testing.T, dir string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*"))
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestFuzzFindsOnlyKnownFaults(t *testing.T) {
	eachDriver(t, func(t *testing.T, driver string) {
		o := on(driver).fuzz(t, "--plans", "80", "--known", "found")
		if o.code != 0 || !regexp.MustCompile(`80 plans in .*: (7\d|80) passed`).MatchString(o.stdout) {
			t.Errorf("exit code %d\n%s%s", o.code, o.stdout, o.stderr)
		}
		if driver == "oclgrind" && o.stderr != "" {
			t.Errorf("Oclgrind complains:\n%s", o.stderr)
		}
	})
}

var bufferFills = []string{"fuzz", "--verbs", "fill,create-buffer"}

func TestFuzzGroupsOneBugAndKeepsFiles(t *testing.T) {
	t.Parallel()
	dir, buggy := t.TempDir(), underLayer("CLPLAN_BUG=fill:drop")
	mine := filepath.Join(dir, "fuzz-1-1.yaml")
	if err := os.WriteFile(mine, []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	o, paths := buggy.clplan(append(bufferFills, "--plans", "40", "--dir", dir)...), saved(t, dir)
	if text, _ := os.ReadFile(mine); o.code != 1 || string(text) != "mine" || len(paths) != 2 ||
		!regexp.MustCompile(`fuzz-1-1-2.yaml +3 +([5-9]|\d\d) +wrong data +fill: buffer\n$`).MatchString(o.stdout) {
		t.Fatalf("exit code %d, files %v\n%s%s", o.code, paths, o.stdout, o.stderr)
	}
	if again := buggy.clplan(append(bufferFills, "--plans", "40", "--dir", dir, "--known", paths[0])...); again.code != 0 || !strings.Contains(again.stdout, "1 of 1 known plan failed") {
		t.Errorf("with the fault known: exit code %d\n%s", again.code, again.stdout)
	}
}

func TestFuzzKeepsBugsApart(t *testing.T) {
	t.Parallel()
	o := underLayer("CLPLAN_BUG=fill:drop,self-copy:overlap").fuzz(t, "--verbs", "fill,copy,create-buffer", "--plans", "150")
	for _, row := range []string{"wrong data +fill: buffer", "CL_MEM_COPY_OVERLAP +copy: .*within one object"} {
		if len(regexp.MustCompile(row).FindAllString(o.stdout, -1)) != 1 {
			t.Errorf("want one row of %q in\n%s", row, o.stdout)
		}
	}
}

func TestFuzzBlamesNoPlanForOldDamage(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	// No plan makes so many calls alone, even with many loops.
	o := underLayer("CLPLAN_BUG=clCreateCommandQueue:abort:900").clplan(append(bufferFills, "--plans", "400", "--dir", dir)...)
	if o.code != 1 || len(saved(t, dir)) != 0 || !strings.Contains(o.stdout, "does not show this alone") {
		t.Errorf("exit code %d, files %v\n%s", o.code, saved(t, dir), o.stdout)
	}
}

func TestFuzzLeavesOutLegalStalls(t *testing.T) {
	t.Parallel()
	o := underLayer("CLPLAN_BUG=out-of-order:stall").fuzz(t, "--verbs", "fill,create-buffer,create-event", "--plans", "30")
	if o.code != 0 || !strings.Contains(o.stdout, "stalls behind unset user events") {
		t.Errorf("exit code %d\n%s", o.code, o.stdout)
	}
}

func TestFuzzKeepsWhatItFoundOnInterrupt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cmd := underLayer("CLPLAN_BUG=fill:drop").command(append(bufferFills, "--for", "1h", "--dir", dir)...)
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	bufio.NewScanner(stderr).Scan()
	_ = cmd.Process.Signal(os.Interrupt) // the exit code shows whether it arrived
	_, _ = io.Copy(io.Discard, stderr)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 1 || len(saved(t, dir)) != 1 || !strings.Contains(stdout.String(), "wrong data") {
		t.Errorf("%s, files %v\n%s", cmd.ProcessState, saved(t, dir), &stdout)
	}
}

func TestFuzzRefusesBadFlags(t *testing.T) {
	t.Parallel()
	for flags, words := range map[string]string{
		"--verbs cpy": `"copy"`, "--plans 0": "from 1", "--jobs 0": "--jobs must be", "--for 0s": "more than 0", "--dir /dev/null/x": "cannot be written", "--known nothing.yaml": "no file",
	} {
		if o := on("pocl").fuzz(t, strings.Fields(flags)...); o.code != 2 || !strings.Contains(o.stderr, words) {
			t.Errorf("%s: exit code %d: %s", flags, o.code, o.stderr)
		}
	}
}

// CLPLAN_TEST_EXPORTS sets how many there are.
func TestExportOfGeneratedPlans(t *testing.T) {
	t.Parallel()
	plans := 6
	_, _ = fmt.Sscan(os.Getenv("CLPLAN_TEST_EXPORTS"), &plans) // mostly unset
	for number := range plans {
		t.Run(fmt.Sprint(number+1), func(t *testing.T) {
			t.Parallel()
			text := on("pocl").fuzz(t, "--seed", "2", "--first", fmt.Sprint(number+1), "--print").stdout
			t.Log(text)
			copiesMapping := regexp.MustCompile(`copy: .*view\d`).MatchString(text)
			writesPointers := strings.Contains(text, "pointers:")
			sameCall := func(got, want string) bool {
				return got == want || copiesMapping && sameButForAddress(got, want) || writesPointers && sameButForPointers("8|16|24")(got, want)
			}
			mustExportSo(t, sameCall, "-O0", writePlan(t, text))
		})
	}
}

// sameButForAddress allows for where in a page the driver has put a mapping.
func sameButForAddress(got, want string) bool {
	const page, alignment = 4096, 128
	return slices.EqualFunc(strings.Fields(got), strings.Fields(want), func(a, b string) bool {
		x, _ := strconv.Atoi(a) // what is no number must be equal
		y, _ := strconv.Atoi(b)
		return a == b || x != y && max(x, y) < page && (x-y)%alignment == 0
	})
}
