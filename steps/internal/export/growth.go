package export

import (
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

func (p *Program) sampleMemory(s call.SampleMemory) {
	p.say(form("sample_memory($, $, $, $);", number(s.Done), number(s.Loops), number(command.MostMemorySamples), truth(s.Restarts)))
}

func (p *Program) judgeGrowth(j call.JudgeGrowth) {
	p.say(form("if (resident_count < $) SKIP($);", number(command.LeastMemorySamples), text(quoted(command.TooFewMemorySamples))))
	p.say(form("MAX_GROWTH($, $);", number(j.Limit), number(j.Allowance)))
}
