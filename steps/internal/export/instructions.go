package export

import (
	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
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
			p.ownWait(a.Events[0])
		} else {
			p.invoke(call.Invoke{Call: a.Call, Timed: true})
		}
	case call.ReleaseEvent:
		p.releaseEvent(a.Ends)
	case call.Await:
		p.say(form("CHECK($);", p.expression(a.Call)))
		p.minor(form("WAIT($);\nCHECK(clReleaseEvent($));", p.variable(a.Event), p.variable(a.Event)))
		p.dropVariable(a.Ends)
	case call.Build:
		p.build(a)
	case call.MakeProgram:
		p.makeProgram(a)
	case call.ReleaseKernels:
		p.releaseKernels(a.Program)
	case call.Lend:
		p.lend(a)
	case call.NoteLag:
		p.noteLag(a.Event)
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
		p.retire(a)
	case call.RequireFormat:
		p.requireFormat(a)
	case call.RequireWholeRows:
		p.say(form("if ($ % $) SKIP($);", p.argument(a.Slice), p.argument(a.Row), text(quoted(call.UnevenPitches))))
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
		return text("SKIP($)", quoted(action.(call.Skip).Reason))
	}
	imageType, access := required.Formats()
	order, channelType := call.FormatConstants(required.Image.Format.Format)
	return text("need_format($, $, $, $)", access.Name, imageType.Name, order.Name, channelType.Name)
}

// requireFormat asks about each format once. The first question is written out, since most programs have only one.
func (p *Program) requireFormat(a call.RequireFormat) {
	need := p.skipIfLacking(a)
	if p.askedFormats[need.text] || isEverywhere(a.Image) {
		return
	}
	p.askedFormats[need.text] = true
	if len(p.askedFormats) > 1 || !p.isStraight() {
		p.say(form("$;", need))
		return
	}
	imageType, access := a.Formats()
	order, channelType := call.FormatConstants(a.Image.Format.Format)
	p.say(text(`CHECK(clGetSupportedImageFormats(context, $, $, 1024, formats, &count));
while (count && memcmp(&formats[count - 1], &(cl_image_format){$, $}, sizeof *formats)) count--;
if (!count) SKIP("the device lacks the image format");`, access.Name, imageType.Name, order.Name, channelType.Name))
}

// isEverywhere holds for the plainest of the formats that any device with images must have. Some list fewer for 3D images.
func isEverywhere(image *command.Object) bool {
	return image.Format.Format == device.Format{Order: "RGBA", Type: "UNSIGNED_INT8"} && image.Type != device.Image3D
}

func (p *Program) judgeMapping(a call.JudgeMapping) {
	if a.Lender == nil {
		return
	}
	of := a.Mapping.Object.Of
	_, span := of.Stored()
	differs := form("$ != $", p.variable(a.Mapping), p.address(call.Address{Memory: a.Lender, Offset: span.Offset}))
	if span.Rows > 1 {
		differs = form("$ || $ != $", differs, p.argument(call.RowPitch(a.Mapping)), number(span.Pitch))
	}
	if span.Slices > 1 {
		differs = form("$ || $ != $", differs, p.pitch(call.Pitch{Mapping: a.Mapping, Slice: true}), number(span.SlicePitch))
	}
	p.say(form(`if ($) FAIL("the mapping does not lie in the object's host memory");`, differs))
	// The check reads best right under the map.
	last := len(p.pending) - 1
	if p.pending[last-1].role == flushes {
		p.pending[last-1], p.pending[last] = p.pending[last], p.pending[last-1]
	}
}
