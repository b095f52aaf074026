package lower_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/plantest"
)

func TestStepsTakeTheModifiersOfTheirGroup(t *testing.T) {
	const fill = "fill: {to: buffer, data: 1, size: 4, offset: '$(4 * i)'}"
	for steps, want := range map[string][]string{
		"{group: [{" + fill + "}], repeat: 2, queue: other}":                 {"fill buffer 0 other true", "fill buffer 4 other true"},
		"{group: [{" + fill + ", repeat: 1, queue: default}], repeat: 2}":    {"fill buffer 0 default true", "fill buffer 0 default true"},
		"{group: [{group: [{" + fill + ", if: '$(i == 2)'}]}], repeat: 4}":   {"fill buffer 8 default true"},
		"{group: [{" + fill + "}], repeat: 4, if: '$(i == 3)', sync: none}":  {"fill buffer 12 default false"},
		"{group: [{group: [{" + fill + ", label: c}], label: b}], label: a}": {"a: b: c 0 default true"},
		"{group: [], repeat: 3, label: a} ; " + fill:                         {"fill buffer 0 default true"},
	} {
		commands, err := plantest.Commands(t, device.Nominal()[0], plantest.WithObjects(steps))
		var got []string
		for _, c := range commands {
			if f, ok := c.Action.(command.Fill); ok {
				got = append(got, fmt.Sprintf("%s %d %s %t", c.Step.Label, f.To.Origin[0], f.Op.Queue.Name, f.Op.Awaited))
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s\ngot  %q, %v\nwant %q", steps, got, err, want)
		}
	}
}

func TestNamesEndWithEachRepeatOfAGroup(t *testing.T) {
	commands, err := plantest.Commands(t, device.Nominal()[0], "setup: [{group: [{create-buffer: {name: b, size: 4}}], repeat: 2}]")
	var got []string
	for _, c := range commands {
		got = append(got, fmt.Sprintf("%T", c.Action))
	}
	want := []string{"command.Allocate", "command.Release", "command.Allocate", "command.Release"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestMistakesInAGroup(t *testing.T) {
	for steps, want := range map[string]string{
		"group: [{create-buffer: {name: b, size: 4, data: 1}}] ; read: {from: b}": `unknown object name "b"`,
		"group: [{create-buffer: {name: buffer, size: 4}}]":                       "already in use",
		"{group: [{read: {from: blank}}], repeat: 5}":                             "nothing is known",
		"{group: [{flush: other}], sync: blocking}":                               "to the steps themselves",
		"{group: [{flush: other}], id: a}":                                        "no event to name",
		"{group: [{flush: other}], expect: {error: INVALID_VALUE}}":               "makes no call",
		"group: {flush: other}":                                                   "expected a list",
	} {
		plantest.MustRefuseLast(t, steps, want)
	}
}
