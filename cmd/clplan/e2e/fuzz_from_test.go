package e2e

import (
	"regexp"
	"strings"
	"testing"
)

const wideImage = `steps:
  - create-image: {name: image, size: [101, 1], format: R/UNSIGNED_INT16, data: {ramp: [1, 1]}}
  - create-buffer: {name: buffer, size: 202}
  - copy: {from: image, to: buffer}
  - verify: {object: buffer}
`

func TestFuzzFromShowsTheEdgesOfAFault(t *testing.T) {
	t.Parallel()
	o := underLayer("CLPLAN_BUG=to-buffer:odd-width").fuzz(t, "--from", writePlan(t, wideImage), "--plans", "10", "--jobs", "2")
	for _, want := range []string{
		`size\[0\]: 101\n  fails   101 to \d+ in steps of 2\n  passes  1 to 99 in steps of 2; 100, 102\n`,
		`fails   all \d+ formats with pixels of 2 bytes\n`,
		`every value that was tried for:\n  step 1 create-image image: size\[1\], flags`,
		`SUSPECT\n\S+ +4 +\d+ +wrong data +copy: buffer, image, under 4 channels\n$`,
	} {
		if o.code != 1 || !regexp.MustCompile(want).MatchString(o.stdout) {
			t.Errorf("exit code %d; want %s in\n%s%s", o.code, want, o.stdout, o.stderr)
		}
	}
}

// The plan passes, since its copy is to one row.
func TestFuzzFromFindsANeighbour(t *testing.T) {
	t.Parallel()
	path := writePlan(t, strings.NewReplacer("from: image, to: buffer", "from: buffer, to: image", "size: 202", "size: 202, data: 1").Replace(wideImage))
	o := underLayer("CLPLAN_BUG=to-image:layers").fuzz(t, "--from", path, "--plans", "200", "--fail-fast")
	if o.code != 1 || !regexp.MustCompile(`(?s)^No case failed.*CL_INVALID_VALUE +copy: buffer, image`).MatchString(o.stdout) {
		t.Errorf("exit code %d\n%s%s", o.code, o.stdout, o.stderr)
	}
}

func TestVariantsPassOnARightDriver(t *testing.T) {
	t.Parallel()
	o := on("pocl").fuzz(t, "--from", "smoke/2-buffers", "--known", "found/adjacent-rectangles", "--known", "found/sub-buffer-copy", "--plans", "30")
	if o.code != 0 {
		t.Errorf("exit code %d\n%s%s", o.code, o.stdout, o.stderr)
	}
}

func TestFuzzFromRefusesBadFlags(t *testing.T) {
	t.Parallel()
	wrong := writePlan(t, "steps:\n  - fill: {to: nothing}\n")
	for words, flags := range map[string][]string{
		"needs --from": {"--case", "x"}, "--verbs": {"--from", "smoke", "--verbs", "copy"}, "no case that": {"--from", "found/map-twice", "--case", "x{9}"},
		"--case: ": {"--from", "found/map-twice", "--case", "("}, wrong + ":2:16": {"--from", wrong},
	} {
		if o := on("pocl").fuzz(t, flags...); o.code != 2 || !strings.Contains(o.stderr, words) {
			t.Errorf("%s: exit code %d: %s", flags, o.code, o.stderr)
		}
	}
}

func TestFuzzSaysWhyItsPlansWereSkipped(t *testing.T) {
	t.Parallel()
	o := on("pocl").fuzz(t, "--from", writePlan(t, "requires: {extensions: cl_none_such}\n"+wideImage), "--plans", "3")
	if o.code != 3 || !regexp.MustCompile(`The first reason was: .*cl_none_such`).MatchString(o.stdout) {
		t.Errorf("exit code %d\n%s%s", o.code, o.stdout, o.stderr)
	}
}
