package lower_test

import (
	"slices"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/plantest"
)

func TestDefaultLabelSaysWhatTheStepActsOn(t *testing.T) {
	for step, want := range map[string]string{
		"copy: {to: blank, from: buffer}":         "copy buffer to blank",
		"write: {to: buffer}":                     "write buffer",
		"map: {as: m, object: image}":             "map image",
		"create-buffer: {name: part, of: buffer}": "create-buffer part",
		"create-event: {name: gate}":              "create-event gate",
		"finish: other":                           "finish other",
		"finish: null":                            "finish",
		"kernel: {source: 'kernel void k() {}', name: k, global: 1, args: [blank]}": "kernel k",
	} {
		commands, err := plantest.Commands(t, device.Nominal()[0], plantest.WithObjects(step))
		if err != nil {
			t.Fatal(err)
		}
		at := slices.IndexFunc(commands, func(c command.Command) bool { return c.Step.Section == "steps" && c.Step.Verb != "loop" })
		if got := commands[at].Step.Label; got != want {
			t.Errorf("%s has the label %q, want %q", step, got, want)
		}
	}
}
