package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
)

// job is one case on one device.
type job struct {
	batch    *worker.Batch
	index    int
	testCase *plan.Case
	// earlier is the result that the case got before --resume.
	earlier *report.Case
	// balance says how the param of the plan's balance got its value.
	balance string
	// untriedWork is that param and its value, if trial runs of another case have raised it.
	untriedWork string
	// earlierCases counts the cases that its worker had run when it got this one.
	earlierCases int
}

func (j job) timeout() time.Duration {
	if instance, err := j.testCase.Instantiate(); err == nil {
		return instance.Timeout
	}
	return time.Minute // the worker only has to say what is wrong
}

// needsOwnProcess reports whether the case is about its process: how that ends, or how its memory grows.
func (j job) needsOwnProcess() bool {
	instance, err := j.testCase.Instantiate()
	return err == nil && (instance.SkipsCleanUp || instance.MaxGrowth != 0)
}

func (j job) tolerates(status report.Status) bool {
	instance, err := j.testCase.Instantiate()
	return err == nil && instance.Tolerates(string(status))
}

// planJobs lists the jobs on the devices that --device picks.
func (f *runFlags) planJobs(loaded []*plan.Plan, devices []device.Info) (jobs []job, sources []report.Source, err error) {
	chosen, err := selectDevices(devices, f.devices)
	if err == nil {
		err = f.chooseReference(devices)
	}
	if err != nil {
		return nil, nil, err
	}
	return f.jobsOn(loaded, chosen)
}

// jobsOn expands the plans on each device, and keeps the cases that --case and --shard pick.
func (f *runFlags) jobsOn(loaded []*plan.Plan, chosen []device.Info) (jobs []job, sources []report.Source, err error) {
	for _, p := range loaded {
		sources = append(sources, report.Source{File: p.File(), Text: p.Text()})
	}
	f.allIDs = nil
	onDevices := make([][]job, len(chosen))
	for at, d := range chosen {
		for i, p := range loaded {
			batch := &worker.Batch{File: p.File(), Text: p.Text(), Settings: f.forPlan(p, loaded), Device: d}
			cases, err := steps.Cases(p, batch.Settings, d)
			if err != nil {
				return nil, nil, err
			}
			for index, c := range cases {
				f.allIDs = append(f.allIDs, c.ID)
				sources[i].Name = c.PlanName()
				if f.picks[p].has(c.ID) {
					onDevices[at] = append(onDevices[at], job{batch: batch, index: index, testCase: c})
				}
			}
		}
	}
	if err := f.refuseUnknownIDs(loaded, f.allIDs); err != nil {
		return nil, nil, err
	}
	matches, err := f.matcher(f.allIDs)
	if err != nil {
		return nil, nil, err
	}
	for _, all := range onDevices {
		all = slices.DeleteFunc(all, func(j job) bool { return !matches(j.testCase.ID) })
		jobs = append(jobs, f.jobsOfShard(all)...)
	}
	return jobs, sources, nil
}

// chosenJobs starts a worker, and finds the cases that the flags pick. There is at least one.
func (f *runFlags) chosenJobs(cmd *cobra.Command, args []string) (*worker.Worker, []job, error) {
	if err := cmp.Or(f.validateSettings(cmd), f.validateAgainst(cmd), f.parse()); err != nil {
		return nil, nil, err
	}
	loaded, failures := f.loadPlansAndIDs(args, cmd.InOrStdin())
	if failures != nil {
		return nil, nil, failures
	}
	w, err := worker.Start(cmd.Context(), cmd.ErrOrStderr(), discoveryTimeout(f.settings.Timeout))
	if err != nil {
		return nil, nil, f.planMistakeOr(err, loaded)
	}
	jobs, _, err := f.planJobs(loaded, w.Devices)
	if err == nil && len(jobs) == 0 {
		err = fmt.Errorf("%s has no cases", args[0])
	}
	if err != nil {
		w.Stop()
		return nil, nil, err
	}
	// A trial run that goes wrong leaves its value in the jobs, so they are the ones that fail.
	s := supervisor{jobs: jobs, stderr: cmd.ErrOrStderr(), reference: f.reference}
	s.balance(cmd.Context())
	if jobs[0].balance != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), "clplan:", jobs[0].balance)
	}
	return w, jobs, nil
}

// planMistakeOr puts the plans' own mistakes before the lack of a device, since they can be fixed on any machine.
func (f *runFlags) planMistakeOr(noDevice error, loaded []*plan.Plan) error {
	for _, p := range loaded {
		if _, err := steps.Check(p, f.forPlan(p, loaded)); err != nil {
			return err
		}
	}
	return noDevice
}
