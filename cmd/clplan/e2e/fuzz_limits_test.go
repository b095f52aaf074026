package e2e

import (
	"regexp"
	"strings"
	"testing"
)

// limitBugs are the planted bugs that need a large or a long object, or a second device.
var limitBugs = []string{"wide-image:odd-rows", "offset:sixteen-bits", "second-device:drop", "write:wrap"}

// lastRowBugs need an image that is exactly as long as it may be, on one axis. With all verbs, that takes thousands of plans.
var lastRowBugs = []string{"last-row:lost", "last-slice:lost", "last-layer:lost"}

func TestFuzzFindsBugsAtTheLimits(t *testing.T) {
	t.Parallel()
	for bug, args := range map[string]string{
		"wide-image:odd-rows": "--verbs copy --plans 1500",
		"offset:sixteen-bits": "--verbs copy,write,create-buffer --plans 500 --memory 32MiB",
		"second-device:drop":  "--verbs fill,create-buffer --first 51 --plans 50",
	} {
		t.Run(bug, func(t *testing.T) {
			t.Parallel()
			if c := hunt(t, bug, strings.Fields(args)...); c.steps > 6 {
				t.Errorf("the reduced plan has %d steps", c.steps)
			}
		})
	}
}

func TestFuzzFindsBugsPastTwoGiB(t *testing.T) {
	t.Parallel()
	needsMemory(t)
	for bug, args := range map[string]string{
		"write:wrap":       "--verbs write,create-buffer --plans 200 --memory 4200MiB",
		"fill:signed-size": "--verbs fill,create-buffer --first 571 --plans 1200 --memory 2100MiB",
	} {
		if c := hunt(t, bug, append(strings.Fields(args), "--reduce-for", "5s")...); c.steps > 6 {
			t.Errorf("%s: the reduced plan has %d steps", bug, c.steps)
		}
	}
}

func TestFuzzBlamesNoDriverForALackOfMemory(t *testing.T) {
	t.Parallel()
	args := []string{"--verbs", "write,create-buffer", "--plans", "120", "--jobs", "2", "--memory"}
	o := withBug(t, "memory:exhausted").fuzz(t, append(args, "3GiB")...)
	if o.code != 0 || !regexp.MustCompile(`[1-6] skipped, 0 failed\nMemory ran out in [1-6] large plan`).MatchString(o.stdout) {
		t.Errorf("exit code %d\n%s%s", o.code, o.stdout, o.stderr)
	}
	o = underLayer("CLPLAN_BUG=memory:exhausted").fuzz(t, append(args, "1GiB")...)
	if o.code != 0 || !strings.Contains(o.stdout, "120 passed") {
		t.Errorf("within the budget: exit code %d\n%s%s", o.code, o.stdout, o.stderr)
	}
	if o := on("pocl").fuzz(t, "--memory="); o.code != 2 {
		t.Errorf("an empty --memory gives exit code %d", o.code)
	}
	if o := on("pocl").fuzz(t, "--memory", "1MiB"); o.code != 2 || !strings.Contains(o.stderr, "at least 32MiB") {
		t.Errorf("exit code %d: %s", o.code, o.stderr)
	}
}

func TestFuzzKeepsToTheChosenDevices(t *testing.T) {
	t.Parallel()
	for flags, joins := range map[string]bool{"": true, "--device all": true, "--device 1 --device 0": true, "--device 1": false} {
		o := twoDevices(on("pocl")).fuzz(t, strings.Fields(flags+" --first 51 --print")...)
		if o.code != 0 || strings.Contains(o.stdout, "devices: 2") != joins {
			t.Errorf("%s: exit code %d\n%s%s", flags, o.code, o.stdout, o.stderr)
		}
	}
	o := on("pocl").with("POCL_DEVICES=pthread basic basic").fuzz(t, "--device", "0", "--device", "2")
	if o.code != 2 || !strings.Contains(o.stderr, "only the first devices") {
		t.Errorf("exit code %d: %s", o.code, o.stderr)
	}
}
