package export

import (
	"fmt"
	"slices"

	"github.com/clplan/clplan/steps/internal/kernelsource"
)

func (p *Program) expectsFailedBuild() bool {
	const buildProgramFailure = -11
	const compileProgramFailure = -15
	attempt := p.current.Command.Attempt
	return attempt != nil && (slices.Contains(attempt.Codes, buildProgramFailure) || slices.Contains(attempt.Codes, compileProgramFailure))
}

// skipForLack is an expression that skips if a failed build's log complains of something that the device lacks.
func (p *Program) skipForLack(log code, options string) code {
	skip := form("need_extensions($)", log)
	features := kernelsource.OptionalFeatures(options)
	if features == nil {
		return skip
	}
	p.declareFeatures(features)
	return form("$, need_features($, features)", skip, log)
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
