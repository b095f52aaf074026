package driver

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/kernelsource"
)

// buildFailure is a failed build in which the plan may have a part.
type buildFailure struct {
	// pos is the place in the plan to look at, and doubt says why.
	pos   plan.Pos
	doubt string
	// causes are the driver's error, and then a skip or a mistake if one explains it.
	causes []error
}

func (f *buildFailure) Error() string { return f.causes[0].Error() }

func (f *buildFailure) Unwrap() []error { return f.causes }

// DescribeBuild completes a finding if err is a failed build. It returns the step, placed where the finding is to point.
func DescribeBuild(err error, step *command.Step, finding *report.Finding) *command.Step {
	if build, ok := errors.AsType[*device.BuildError](err); ok {
		finding.Kind = report.KindBuild
		finding.Log = build.Log
	}
	failure, ok := errors.AsType[*buildFailure](err)
	if !ok || step == nil {
		return step
	}
	finding.Message += "; " + failure.doubt
	placed := *step
	placed.Pos = failure.pos
	return &placed
}

const doubtedOptions = "the plan's options may be at fault, rather than the compiler"

// explainBuild adds what the log tells to the error of a build.
func explainBuild(err error, k command.Kernel, devices []device.Info) error {
	build, ok := errors.AsType[*device.BuildError](err)
	if !ok {
		return err
	}
	if k.Origin == nil { // a bundled kernel, of which only the options are the plan's
		if k.Options != "" && isStatus(err, invalidBuildOptions) {
			return fmt.Errorf("%w; %s", err, doubtedOptions)
		}
		return err
	}
	failure := &buildFailure{pos: k.Origin.Source, doubt: "the kernel's source may be at fault, rather than the compiler", causes: []error{err}}
	if isStatus(err, invalidBuildOptions) {
		failure.pos = k.Origin.Options
		failure.doubt = doubtedOptions
		return failure
	}
	if !failure.locate(build.Log, k) && k.Origin.Options != k.Origin.Source {
		failure.doubt = "the kernel's source or its options may be at fault, rather than the compiler"
	}
	if header := missingHeader.FindString(build.Log); header != "" {
		failure.causes = append(failure.causes, failure.pos.Errorf("%s beside the source, or in a folder given with -I", header))
	} else if lack := lackBehind(build.Log, k, devices); lack != "" {
		failure.causes = append(failure.causes, &command.Skip{Reason: lack})
	}
	return failure
}

var (
	missingHeader = lazy.NewRegexp(kernelsource.NoHeader + ` "[^"\n]*"`)
	// Compilers put the word error before the place or after it.
	errorPlace = lazy.NewRegexp(`(?m)^error: (.+?):(\d+):(\d+)|^(.+?):(\d+):(\d+): (?:fatal )?error`)
)

// locate points the failure at the log's first error, and reports whether there is one.
func (f *buildFailure) locate(log string, k command.Kernel) bool {
	found := errorPlace.FindStringSubmatch(log)
	if found == nil {
		return false
	}
	file := found[1] + found[4]
	line, _ := strconv.Atoi(found[2] + found[5]) // the pattern lets only digits through
	column, _ := strconv.Atoi(found[3] + found[6])
	file, line = kernelsource.Locate(k.Source, file, line)
	switch {
	case file != kernelsource.InPlan:
		f.doubt += fmt.Sprintf(": see %s:%d:%d", file, line, column)
	case line >= 1 && line <= len(k.Origin.Lines):
		f.pos = k.Origin.Lines[line-1]
		f.pos.Column += max(column-1, 0)
	}
	return true
}

var (
	// OpenCL has no status for these, so they are known by the words of NVIDIA's, AMD's and Intel's compilers.
	exceededLimit = lazy.NewRegexp(`(?im)^.*(uses too much (shared|local|(global )?constant|parameter) (data|space)|parameter space overflowed|` +
		`local memory (limit exceeded|\(\d+\) exceeds limit)|size of kernel arguments exceeds limit).*$`)
	neededExtension = lazy.NewRegexp(`(?:requires|unsupported OpenCL extension) '?(cl_\w+)`)
	neededTypes     = []struct {
		complaint *regexp.Regexp
		extension string
	}{
		{regexp.MustCompile(`(?m)^.*error.*'(__\w+ )?double\d*'`), "cl_khr_fp64"},
		{regexp.MustCompile(`(?m)^.*error.*'(__\w+ )?half\d*'`), "cl_khr_fp16"},
	}
	requiredGroup = lazy.NewRegexp(`reqd_work_group_size\s*\(\s*(\d+)\s*,\s*(\d+)\s*,\s*(\d+)\s*\)`)
)

// lackBehind says what a device lacks, if that is why a build failed.
func lackBehind(log string, k command.Kernel, devices []device.Info) string {
	if line := exceededLimit.FindString(log); line != "" {
		return "the kernel needs more than the device has: " + strings.TrimSpace(line)
	}
	var extensions []string
	for _, found := range neededExtension.FindAllStringSubmatch(log, -1) {
		extensions = append(extensions, found[1])
	}
	for _, needed := range neededTypes {
		if needed.complaint.MatchString(log) {
			extensions = append(extensions, needed.extension)
		}
	}
	for _, d := range devices {
		for _, extension := range extensions {
			if !d.Has(extension) {
				return "the kernel needs the extension " + extension
			}
		}
		if feature := lackedFeature(log, k.Options, d); feature != "" {
			return "the kernel needs " + feature + ", which the device lacks"
		}
		// With an error at some line, the failure is about something else.
		most := d.Properties.Numbers["max_work_group_size"]
		if !errorPlace.MatchString(log) && largestRequiredGroup(k.Source) > float64(most) {
			return fmt.Sprintf("the source requires larger work-groups than the device's %d", most)
		}
	}
	return ""
}

// lackedFeature names an optional feature that the log complains of, and the device does not have.
func lackedFeature(log, options string, d device.Info) string {
	for _, feature := range kernelsource.OptionalFeatures(options) {
		has := d.Properties.Bools[feature.Property] || d.Properties.Numbers[feature.Property]&feature.Bits != 0
		for _, complaint := range feature.Complaints {
			if !has && strings.Contains(log, complaint) {
				return feature.Name
			}
		}
	}
	return ""
}

func largestRequiredGroup(source string) float64 {
	largest := 0.0
	for _, found := range requiredGroup.FindAllStringSubmatch(kernelsource.WithoutComments(source), -1) {
		size := 1.0
		for _, digits := range found[1:] {
			length, _ := strconv.ParseFloat(digits, 64) // the pattern lets only digits through
			size *= length
		}
		largest = max(largest, size)
	}
	return largest
}
