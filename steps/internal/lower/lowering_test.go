package lower_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/plantest"
)

// lowered names the commands that the steps come to, in the second of two loops.
func lowered(t *testing.T, steps string) string {
	t.Helper()
	commands, err := plantest.Commands(t, device.Nominal()[0], "warmup: 1\n"+plantest.WithObjects(steps))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, c := range commands {
		name := strings.TrimPrefix(fmt.Sprintf("%T", c.Action), "command.")
		if c.Step.Timed && c.Step.Verb != "loop" && !slices.Contains([]string{"ReleaseEvent", "Release", "Retire"}, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

func TestLowering(t *testing.T) {
	const both = "device: [{kernel-read-verify: {from: buffer}}], host: [{write: {to: host}}]}"
	for steps, want := range map[string]string{
		"map-write: {to: image}": "Map Wait Store Unmap Wait",
		"read: {from: buffer}":   "Allocate Poison Transfer Wait Check",
		// No wait is added, and the check comes once a later command shows that the read is over.
		"{read: {from: buffer}, sync: none} ; write: {to: host} ; copy: {from: buffer, to: blank}": "Allocate Poison Transfer Store Transfer Wait Check",
		// A mapping that is left ends the loop with a wait for the read itself, not for its own unmap.
		"map: {object: image, as: m} ; {read: {from: buffer}, sync: none}": "Map Wait Allocate Poison Transfer Check",
		// clplan's own work stays outside the marks.
		"overlap: {" + both:               "Build Allocate Store Mark Launch Store Wait Mark CheckKernelResult Elapsed",
		"overlap: {serial: true, " + both: "Build Allocate Store Mark Launch Wait Store Mark CheckKernelResult Elapsed",
	} {
		if got := lowered(t, steps); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", steps, got, want)
		}
	}
}
