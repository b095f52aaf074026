package capture

import (
	"cmp"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/verbs"
)

// noteContradictions names the reads that did not give what earlier steps had written. A replay cannot find them
// if the recording driver always makes the same mistake, and their wants would accuse the next driver.
func (d *draft) noteContradictions() {
	err := d.lowerWith(func(line int) {
		if reads := d.stepsOnLine(line); reads != nil {
			d.notes.add(cmp.Or(reads[0].call, "a read through a pointer"), reads[0], "the program got other bytes than earlier steps had left there, so a correct driver may fail this check; "+
				"either the recording driver is wrong, or a kernel wrote through a const pointer, or the host wrote without a map")
		}
	})
	if err != nil {
		d.notes.say("Not every want was compared with what earlier steps had written: %v", err)
	}
}

func (d *draft) lowerWith(onContradiction func(line int)) error {
	if d.checks() == 0 {
		return nil
	}
	p, err := plan.Load(d.path, strings.NewReader(d.text))
	if err != nil {
		return err
	}
	on := device.Nominal()[0]
	cases, err := steps.Cases(p, plan.Settings{}, on)
	if err != nil {
		return err
	}
	instance, err := cases[0].Instantiate()
	if err != nil {
		return err
	}
	options := lower.Options{Table: verbs.Table, Nominal: true, Rehearsal: true, OnContradiction: onContradiction}
	for range instance.Requires.Devices {
		options.Devices = append(options.Devices, on)
	}
	_, err = lower.Run(cases[0], instance, options)
	return err
}
