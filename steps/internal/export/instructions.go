package export

import (
	"fmt"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/call"
)

// write has a case for each instruction that makes a call.
func (p *Program) write(action call.Action) {
	switch a := action.(type) {
	case call.Invoke:
		p.invoke(a)
	case call.Enqueue:
		p.enqueue(a)
	case call.Wait:
		if a.Own {
			p.minor(form("WAIT($);", number(int64(a.Events[0].Slot))))
		} else {
			p.invoke(call.Invoke{Call: a.Call, Timed: true})
		}
	case call.ReleaseEvent:
		p.eachEarlierEvent(a.Ends, "CHECK(clReleaseEvent($))")
		delete(p.repeats, a.Ends.Slot)
		p.minor(form("FORGET($);", number(int64(a.Ends.Slot))))
	case call.Await:
		p.names[a.Event] = "own"
		p.say(form("AWAIT($);", p.statusOf(a.Call)))
		p.dropVariable(a.Event)
		p.dropVariable(a.Ends)
	case call.Build:
		p.build(a)
	case call.MakeProgram:
		p.makeProgram(a)
	case call.ReleaseKernels:
		p.releaseKernels(a.Program)
	case call.Lend:
		p.features["WITH_LOANS"] = ""
		p.minor(form("lend($, $);", p.variable(a.Host), p.variable(a.Object)))
	case call.NoteLag:
		p.minor(form("note_lag($);", p.variable(a.Event)))
	case call.Threads:
		p.threads(a)
	case call.CatchUp:
		p.minor(text("catch_up();"))
	default:
		p.writeQuery(action)
	}
}

// writeQuery has a case for each instruction that asks the driver something.
func (p *Program) writeQuery(action call.Action) {
	switch a := action.(type) {
	case call.SampleMemory:
		p.sampleMemory(a)
	case call.JudgeGrowth:
		p.judgeGrowth(a)
	case call.Query:
		p.query(a)
	case call.Hold:
		// The program releases nothing after a failure.
	case call.Expect:
		p.expect()
	case call.Retire:
		p.eachEarlierEvent(a.Event, "outcome($, 0, __LINE__)")
		p.minor(form("RETIRE($, $);", number(int64(a.Event.Slot)), truth(a.WaitedFor)))
		p.dropVariable(a.Unmaps)
	case call.RequireFormat:
		if need := p.skipIfLacking(a); !p.askedFormats[need.text] {
			p.askedFormats[need.text] = true
			p.say(form("$;", need))
		}
	case call.RequireWholeRows:
		p.say(form("if ($ % $) skip($);", p.argument(a.Slice), p.argument(a.Row), text(quoted(call.UnevenPitches))))
	case call.StartPrinting:
		p.startPrinting()
	case call.EndPrinting:
		p.endPrinting(a)
	case call.JudgeMapping:
		p.judgeMapping(a)
	case call.JudgeArguments:
		// The export has been written for arguments that fit.
	case call.FitGroup:
		p.fitGroup(a)
	default:
		p.writeHostWork(action)
	}
}

// skipIfLacking is the expression for a Skip or a RequireFormat.
func (p *Program) skipIfLacking(action call.Action) code {
	required, isFormat := action.(call.RequireFormat)
	if !isFormat {
		return text("skip($)", quoted(action.(call.Skip).Reason))
	}
	imageType, access := required.Formats()
	order, channelType := call.FormatConstants(required.Image.Format.Format)
	return text("need_format($, $, $, $)", access.Name, imageType.Name, order.Name, channelType.Name)
}

func (p *Program) judgeMapping(a call.JudgeMapping) {
	if a.Lender == nil {
		return
	}
	of := a.Mapping.Object.Of
	_, span := of.Stored()
	holds := form("$ == $ + $", p.value(a.Mapping), p.value(a.Lender), number(span.Offset))
	if span.Rows > 1 {
		holds = form("$ && $ == $", holds, p.argument(call.RowPitch(a.Mapping)), number(span.Pitch))
	}
	if span.Slices > 1 {
		holds = form("$ && $.slice_pitch == $", holds, p.variable(a.Mapping), number(span.SlicePitch))
	}
	complaint := fmt.Sprintf("the mapping of %s does not lie in its host memory", plan.Printable(of.Object.Name))
	p.say(form("REQUIRE($, $);", holds, text(quoted(complaint))))
}
