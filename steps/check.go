package steps

import (
	"errors"
	"slices"
	"sync"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/verbs"
)

var nominalDevices = sync.OnceValue(device.Nominal)

// Checked is what Check found, apart from mistakes.
type Checked struct {
	// Cases and Checks are counted on a nominal GPU.
	Cases, Checks int
	// Warnings are mistakes on some devices only.
	Warnings []*plan.Error
}

// Check goes through every case of a plan with no driver. If the plan looks at
// the device, it does so for two unlike ones, and what is wrong for only one
// of them is a warning. plan.Mistakes takes the error apart.
func Check(p *plan.Plan, settings plan.Settings) (Checked, error) {
	nominal := nominalDevices()
	checked, err := checkOn(nominal[0], p, settings)
	if !p.Uses("device") {
		checked.Warnings = nil
		return checked, err
	}
	other, otherErr := checkOn(nominal[1], p, settings)
	first := plan.Mistakes(err)
	second := plan.Mistakes(otherErr)
	if err != nil && first == nil {
		return checked, err
	}
	var certain, possible []error
	for _, m := range slices.Concat(first, second, checked.Warnings, other.Warnings) {
		samePlace := func(o *plan.Error) bool { return o.Pos.String() == m.Pos.String() }
		if slices.ContainsFunc(first, samePlace) && slices.ContainsFunc(second, samePlace) {
			certain = append(certain, m)
		} else {
			possible = append(possible, m)
		}
	}
	checked.Warnings = plan.Mistakes(errors.Join(possible...))
	return checked, errors.Join(certain...)
}

// checkOn gives as warnings the mistakes of cases that the device would skip.
func checkOn(on device.Info, p *plan.Plan, settings plan.Settings) (Checked, error) {
	const mostFailingCases = 100 // by then the cases only repeat each other's mistakes
	cases, err := Cases(p, settings, on)
	checked := Checked{Cases: len(cases)}
	mistakes := []error{err}
	for _, c := range cases {
		instance, err := c.Instantiate()
		if err == nil {
			var summary lower.Summary
			devices := slices.Repeat([]device.Info{on}, instance.Requires.Devices)
			summary, err = lower.Run(c, instance, lower.Options{Table: verbs.Table, Devices: devices, Nominal: true, Rehearsal: true})
			checked.Checks += summary.Checks
			if instance.Requires.Unmet != "" {
				checked.Warnings = append(checked.Warnings, plan.Mistakes(err)...)
				err = nil
			}
		}
		if err != nil {
			mistakes = append(mistakes, err)
			if len(mistakes) > mostFailingCases {
				break
			}
		}
	}
	return checked, errors.Join(mistakes...)
}
