package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
)

// balance sets the param of each plan that has a balance, to one value for all the plan's jobs on a device.
// It returns the trial runs that went wrong, by the index of their job: each is as much a finding as any other run.
func (s *supervisor) balance(ctx context.Context) map[int]report.Case {
	failures := map[int]report.Case{}
	for first := 0; first < len(s.jobs) && ctx.Err() == nil; {
		end := first + 1
		for end < len(s.jobs) && s.jobs[end].batch == s.jobs[first].batch {
			end++
		}
		if tried, failure := s.balancePlan(ctx, s.jobs[first:end]); failure != nil {
			failures[first+tried] = *failure
		}
		first = end
	}
	return failures
}

// balanceAndKeepFailures makes a trial run that went wrong the result of its case.
func (s *supervisor) balanceAndKeepFailures(ctx context.Context) {
	for index, failure := range s.balance(ctx) {
		s.results[index] = failure
		s.jobs[index].earlier = &s.results[index]
		s.progress.show(index, failure.ID, 1)
		s.judgeAndSave(index)
	}
}

// balancePlan balances the jobs of one plan on one device, by trial runs of the first that is not skipped.
func (s *supervisor) balancePlan(ctx context.Context, jobs []job) (tried int, failure *report.Case) {
	instance, err := jobs[0].testCase.Instantiate()
	if err != nil || instance.Balance.Param == "" {
		return 0, nil // a mistake is reported when the case runs
	}
	b := instance.Balance
	chosen, resumed := earlierChoice(jobs, b)
	if !resumed {
		chosen = choose(b, func(value int64) report.Case {
			trial := s.runTrial(ctx, jobs[tried], b.Param, value)
			for trial.Status == report.Skip && value == b.Start && tried+1 < len(jobs) {
				tried++
				trial = s.runTrial(ctx, jobs[tried], b.Param, value)
			}
			return trial
		})
	}
	if !setParam(jobs, b.Param, chosen.value) {
		chosen = choice{value: b.Start, note: notBalanced(b, "it changes which cases the plan has").note, failure: chosen.failure}
	}
	for i := range jobs {
		jobs[i].balance = chosen.note
		if chosen.value > b.Start && (i != tried || resumed) {
			jobs[i].untriedWork = fmt.Sprintf("%s=%d", b.Param, chosen.value)
		}
	}
	if chosen.failure != nil {
		chosen.failure.Balance = chosen.note
	}
	return tried, chosen.failure
}

// excuseTimeout takes the blame off the driver, if clplan itself may have given the case too much to do.
func excuseTimeout(result *report.Case, j job) {
	if j.untriedWork == "" || result.Status != report.Timeout {
		return
	}
	for i := range result.Findings {
		if f := &result.Findings[i]; f.Kind == report.KindTimeout {
			f.Kind = report.KindMistake
			f.Message += fmt.Sprintf("; %s was chosen for another case, and may be too much work for this one, so run it alone with --case", j.untriedWork)
		}
	}
	result.Judge(func(report.Status) bool { return false })
}

// choice is a value for a balance's param, with a note on how it came about.
type choice struct {
	value int64
	note  string
	// failure is the trial run with that value, if it went wrong.
	failure *report.Case
}

func notBalanced(b plan.Balance, why string) choice {
	return choice{value: b.Start, note: fmt.Sprintf("%s is as the plan gives it, since %s", b.Param, why)}
}

// earlierChoice is that of the cases which ended before --resume, if any did.
func earlierChoice(jobs []job, b plan.Balance) (choice, bool) {
	at := slices.IndexFunc(jobs, func(j job) bool { return j.earlier != nil })
	if at < 0 {
		return choice{}, false
	}
	chosen := choice{value: b.Start, note: jobs[at].earlier.Balance}
	for _, param := range jobs[at].earlier.Params {
		value, err := strconv.ParseInt(param.Value, 10, 64)
		if err == nil && param.Name == b.Param {
			chosen.value = value
		}
	}
	return chosen, true
}

// choose looks for the value at which the device takes as long as the host. It takes the device's time to grow in
// proportion to the value. A fixed cost, such as the launch's, only makes it take more trials.
func choose(b plan.Balance, runTrial func(value int64) report.Case) choice {
	const mostTrials = 6
	const mostGrowth = 64 // in case the time grows faster than that
	best := notBalanced(b, "a trial run had no times of both the device and the host in an overlap")
	bestDistance := math.Inf(1)
	var tried []int64
	for value := b.Start; len(tried) < mostTrials && !slices.Contains(tried, value); {
		tried = append(tried, value)
		trial := runTrial(value)
		if trial.Status == report.Fail || trial.Status == report.Crash || trial.Status == report.Timeout {
			return choice{value, fmt.Sprintf("the trial runs ended at %s=%d, where one went wrong", b.Param, value), &trial}
		}
		ratio, timed := deviceOverHost(trial)
		if !timed {
			break
		}
		if distance := math.Abs(math.Log(ratio)); distance < bestDistance {
			bestDistance = distance
			best = choice{value: value, note: fmt.Sprintf("trial runs chose %s=%d, at which the device took %.2f times as long as the host; --set repeats it", b.Param, value, ratio)}
		}
		value = min(roundCoarsely(float64(value)*min(1/ratio, mostGrowth)), b.Max)
	}
	return best
}

// roundCoarsely gives the nearest of 1, 2, 3, 4, 6, 8, 12, 16 and so on, so that two runs mostly choose alike and can be compared.
func roundCoarsely(x float64) int64 {
	power := math.Exp2(math.Floor(math.Log2(max(x, 1))))
	step := max(power/2, 1)
	return int64(max(math.Round(x/step)*step, 1))
}

// deviceOverHost compares the two sides of a case's overlaps, by their medians.
func deviceOverHost(c report.Case) (ratio float64, timed bool) {
	var deviceNS, hostNS int64
	for _, row := range c.Rows {
		var onDevice, onHost []int64
		for _, sample := range row.Overlap {
			onDevice = append(onDevice, sample.DeviceNS)
			onHost = append(onHost, sample.HostNS)
		}
		slices.Sort(onDevice)
		slices.Sort(onHost)
		if middle := len(onHost) / 2; len(onHost) > 0 && onHost[middle] > 0 {
			deviceNS += onDevice[middle]
			hostNS += onHost[middle]
		}
	}
	passed := c.Status == report.Pass || c.Status == report.Slow
	return float64(deviceNS) / float64(hostNS), passed && deviceNS > 0 && hostNS > 0
}

// runTrial runs a job with a value for the param. Its result has no status if it did not run.
func (s *supervisor) runTrial(ctx context.Context, j job, param string, value int64) report.Case {
	trial := []job{withFewerLoops(j)}
	if !setParam(trial, param, value) {
		return report.Case{}
	}
	results := s.runAlone(ctx, trial[0])
	if len(results) == 0 {
		return report.Case{}
	}
	return results[0]
}

// withFewerLoops takes the plan's own loops if the flags ask for more. Any other number might make a want untrue.
func withFewerLoops(j job) job {
	own := []job{j}
	settings := j.batch.Settings
	settings.Loops = nil
	settings.Warmup = nil
	loops := func(j job) int64 {
		described := steps.Describe(j.testCase, j.batch.Device)
		return described.Warmup + described.Loops
	}
	if changeSettings(own, settings) && loops(own[0]) < loops(j) {
		return own[0]
	}
	return j
}

func setParam(jobs []job, param string, value int64) bool {
	settings := jobs[0].batch.Settings
	settings.Set = slices.Concat(settings.Set, []string{fmt.Sprintf("%s=%d", param, value)})
	return changeSettings(jobs, settings)
}

// changeSettings gives the jobs of one batch other settings, unless those make other cases.
func changeSettings(jobs []job, settings plan.Settings) bool {
	batch := *jobs[0].batch
	batch.Settings = settings
	cases, err := steps.Cases(jobs[0].testCase.Plan(), settings, batch.Device)
	isGone := func(j job) bool { return j.index >= len(cases) || cases[j.index].ID != j.testCase.ID }
	if err != nil || slices.ContainsFunc(jobs, isGone) {
		return false
	}
	for i := range jobs {
		jobs[i].batch = &batch
		jobs[i].testCase = cases[jobs[i].index]
	}
	return true
}
