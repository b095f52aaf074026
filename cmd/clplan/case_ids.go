package main

import (
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/plans"
	"github.com/clplan/clplan/steps"
)

// firstAxis is where the name of the plan ends in a case's id.
var firstAxis = lazy.NewRegexp(`/[^/=]+=`)

// splitID takes name/axis=value/axis=value apart.
func splitID(id string) (planName string, assignments []string) {
	at := firstAxis.FindStringIndex(id)
	if at == nil {
		return id, nil
	}
	return id[:at[0]], strings.Split(id[at[0]+1:], "/")
}

// planOfID finds the plan that an id comes from: a bundled one, or else NAME.yaml in the current folder.
func planOfID(id string) (file planFile, found bool) {
	wanted, _ := splitID(id)
	for _, name := range bundledNames() {
		text, _ := fs.ReadFile(plans.Files(), name+".yaml") // embedded files cannot fail
		if strings.Contains(string(text), "\nname: "+wanted+"\n") || bundledFile(name).name == id {
			return bundledFile(name), true
		}
	}
	return diskFile(wanted + ".yaml"), exists(wanted + ".yaml")
}

// pickedCases are the cases of a plan that were named by their ids.
type pickedCases struct {
	ids []string
	// sweeps give the plan the axes and values that its ids have, and its own matrix lacks.
	sweeps []string
}

// has takes the start of an id too, for all the cases under it. Without picks, it has every case.
func (p *pickedCases) has(id string) bool {
	return p == nil || slices.ContainsFunc(p.ids, func(picked string) bool { return isUnder(id, picked) })
}

func isUnder(id, picked string) bool {
	return strings.HasPrefix(id, picked) && (len(id) == len(picked) || id[len(picked)] == '/')
}

// loadPlansAndIDs is loadPlans, but remembers which cases the ids among the arguments name. Ids of one plan share it.
func (f *settingFlags) loadPlansAndIDs(args []string, stdin io.Reader) (loaded []*plan.Plan, failures problems) {
	f.picks = map[*plan.Plan]*pickedCases{}
	usual := map[string]map[string]bool{}
	for _, arg := range args {
		_, assignments := splitID(arg)
		var file planFile
		isID := assignments != nil && !exists(arg)
		if isID {
			file, isID = planOfID(arg)
		}
		if !isID {
			some, failed := loadPlans([]string{arg}, stdin)
			loaded = append(loaded, some...)
			failures = append(failures, failed...)
			continue
		}
		p, err := file.load()
		if err != nil {
			failures = append(failures, err)
			continue
		}
		if usual[file.name] == nil {
			usual[file.name] = f.usualAssignments(p)
		}
		sweeps := f.sweepsFor(p, assignments, usual[file.name])
		shared := slices.IndexFunc(loaded, func(other *plan.Plan) bool {
			return f.picks[other] != nil && other.File() == p.File() && slices.Equal(f.picks[other].sweeps, sweeps)
		})
		if shared >= 0 {
			p = loaded[shared]
		} else {
			loaded = append(loaded, p)
			f.picks[p] = &pickedCases{sweeps: sweeps}
		}
		f.picks[p].ids = append(f.picks[p].ids, arg)
	}
	return loaded, failures
}

func (f *settingFlags) refuseUnknownIDs(loaded []*plan.Plan, allIDs []string) error {
	for _, p := range loaded {
		if f.picks[p] == nil {
			continue
		}
		for _, picked := range f.picks[p].ids {
			if !slices.ContainsFunc(allIDs, func(id string) bool { return isUnder(id, picked) }) {
				return fmt.Errorf("%s has no case %q on this device; clplan run --list prints the ids of a plan", p.File(), picked)
			}
		}
	}
	return nil
}

// usualAssignments is the set of every axis=value that the plan's ids have on a typical device.
func (f *settingFlags) usualAssignments(p *plan.Plan) map[string]bool {
	usual := map[string]bool{}
	cases, _ := steps.Cases(p, plan.Settings{Seed: f.settings.Seed}, device.Nominal()[0]) // the run reports any mistake
	for _, c := range cases {
		_, assignments := splitID(c.ID)
		for _, assignment := range assignments {
			usual[assignment] = true
		}
	}
	return usual
}

// sweepsFor works out the --sweep or --set that an id came from. An id writes / as -, and a list as 5x3,
// so a value may have several readings. It takes the first with which the plan is valid.
func (f *settingFlags) sweepsFor(p *plan.Plan, assignments []string, usual map[string]bool) (sweeps []string) {
	for _, assignment := range assignments {
		name, value, _ := strings.Cut(assignment, "=")
		isGiven := func(given string) bool { return assignedName(given) == name }
		if usual[assignment] || slices.ContainsFunc(slices.Concat(f.settings.Set, f.settings.Sweep), isGiven) {
			continue
		}
		readings := []string{value, strings.ReplaceAll(value, "-", "/"), "[" + strings.ReplaceAll(value, "x", ",") + "]"}
		for _, reading := range slices.Compact(readings) {
			sweep := name + "=" + reading
			if _, err := steps.Check(p, plan.Settings{Seed: f.settings.Seed, Sweep: []string{sweep}}); err == nil {
				sweeps = append(sweeps, sweep)
				break
			}
		}
	}
	return sweeps
}
