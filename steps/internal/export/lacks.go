package export

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/steps/internal/kernelsource"
)

// skipIfBuildLacks wraps the build of a plan's own source, so that a failure is a skip if the device lacks what the source uses.
func (p *Program) skipIfBuildLacks(status code, options string) code {
	const buildProgramFailure = -11
	attempt := p.current.Command.Attempt
	if attempt != nil && slices.Contains(attempt.Codes, buildProgramFailure) {
		return status
	}
	checks := []code{text("need_extensions()")}
	if features := kernelsource.OptionalFeatures(options); features != nil {
		p.declareFeatures(features)
		checks = append(checks, text("need_features(features)"))
	}
	return form("((status = $) ? ($) : (void)0, status)", status, list(checks...))
}

func (p *Program) declareFeatures(features []kernelsource.Feature) {
	const start = "static const struct feature features[] = {\n"
	if p.constants[start] != "" {
		return
	}
	p.constants[start] = "features"
	p.declarations += start
	for _, feature := range features {
		for _, complaint := range feature.Complaints {
			p.declarations += fmt.Sprintf("    {%s, %s, %#x, %d},\n", quoted(complaint), quoted("the kernel needs "+feature.Name), feature.Query, feature.Bits)
		}
	}
	p.declarations += "    {.complaint = NULL}};\n"
}
