// Package plantest helps the tests of the interpreter and the verbs to lower short plans without a driver.
package plantest

import (
	"errors"
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/verbs"
)

const objects = `setup:
  - create-image: {name: image, size: [8, 4], format: RGBA/UNSIGNED_INT8, data: pattern}
  - create-buffer: {name: buffer, size: 128, data: pattern}
  - create-buffer: {name: blank, size: 128}
  - create-host: {name: host, size: 128, data: pattern}
  - create-queue: {name: other}
steps:
`

// WithObjects makes a plan of some steps, with " ; " between them, after a setup that creates a few objects.
func WithObjects(list string) string {
	return objects + "  - " + strings.ReplaceAll(list, " ; ", "\n  - ") + "\n"
}

// Mistakes loads and checks a plan.
func Mistakes(text string) ([]*plan.Error, error) {
	p, err := plan.Load("p.yaml", strings.NewReader(text))
	if p != nil {
		_, inSteps := steps.Check(p, plan.Settings{})
		err = errors.Join(err, inSteps)
	}
	return plan.Mistakes(err), err
}

// MustRefuseLast requires one mistake, in the last of the steps, whose message has want in it.
func MustRefuseLast(t *testing.T, list, want string) {
	t.Helper()
	text := WithObjects(list)
	if mistakes, err := Mistakes(text); len(mistakes) != 1 || !strings.Contains(mistakes[0].Message+"\n", want) || mistakes[0].Pos.Line != strings.Count(text, "\n") {
		t.Errorf("%s\ngot  %v\nwant %s", list, err, want)
	}
}

// Commands lowers a plan for a device, with no driver.
func Commands(t *testing.T, d device.Info, text string) (all []command.Command, err error) {
	t.Helper()
	p, err := plan.Load("p.yaml", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	cases, err := steps.Cases(p, plan.Settings{}, d)
	if err != nil {
		t.Fatal(err)
	}
	instance, err := cases[0].Instantiate()
	if err != nil {
		t.Fatal(err)
	}
	collect := func(batch []command.Command) error {
		all = append(all, batch...)
		return nil
	}
	_, err = lower.Run(cases[0], instance, lower.Options{Table: verbs.Table, Devices: []device.Info{d}, CarryOut: collect})
	return all, err
}
