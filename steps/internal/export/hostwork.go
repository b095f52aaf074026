package export

import (
	"fmt"

	"github.com/clplan/clplan/steps/internal/call"
)

// writeHostWork has a case for each instruction that the host carries out alone.
func (p *Program) writeHostWork(action call.Action) {
	switch a := action.(type) {
	case call.AllocateHost:
		p.allocateHost(a.Memory)
	case call.FreeHost:
		p.freeHost(a.Memory)
	case call.CheckGuards:
		p.checkGuards(a.Memory)
	case call.Assign:
		p.minor(form("$ = $;", p.variable(a.Mapping), p.address(a.Address)))
	case call.TakeAddresses:
		p.takeAddresses(a)
	case call.Band:
		p.label()
		p.series = "band"
	case call.Store:
		if !p.storePlainly(a) {
			p.sayTimedIf(!a.Staged, form("store($, $, $)", p.place(a.To), p.content(a.Data), number(a.Offset)))
		}
	case call.Clear:
		p.minor(form("memset($, 0, $);", p.address(a.Rows.Start()), number(a.Rows.Size())))
	case call.Poison:
		if !p.poisonPlainly(a) {
			p.sayTimedIf(false, form("poison($, $, $)", p.place(a.At), p.content(a.Want), number(a.Offset)))
		}
	case call.Copy:
		p.say(p.timed(form("copy_rows($, $)", p.rowsOf(a.To), p.rowsOf(a.From))))
	case call.ShowPeer:
		p.minor(form("peer = $;\npeer_start = $;", p.place(a.At), number(a.Offset)))
	case call.Compare:
		if !p.comparePlainly(a) {
			p.sayTimedIf(a.Timed, p.compare(p.place(a.At), *a.Want, a.Offset))
		}
	case call.Verdict:
		if a.Want.Content == nil {
			p.minor(text("CRC_IS($);", fmt.Sprintf("%#xu", a.Want.CRC32)))
		}
	case call.CheckKernelResult:
		p.minor(form("CHECK_KERNEL_RESULT($, $);", p.address(a.Result.Start()), numbers(int64(a.CheckKernelResult.Nonce), a.CheckKernelResult.Reads())))
	case call.Mark:
		p.mark(a)
	case call.Elapsed:
		if !a.Overlap {
			return
		}
		if row, isTimed := p.row(); isTimed {
			p.minor(form("sample($, overlap_ns);", row))
		}
	default:
		p.writeEventCheck(action)
	}
}

func (p *Program) sayTimedIf(timed bool, work code) {
	if timed {
		p.sayHostWork(p.timed(work))
	} else {
		p.sayHostWork(untimed(work))
	}
}

// sayHostWork adds a statement that makes no OpenCL call.
func (p *Program) sayHostWork(c code) {
	p.label()
	p.add(statement{code: c, role: hostWork})
}

// mark times an overlap. The first mark of the first loop ends the setup instead.
func (p *Program) mark(a call.Mark) {
	isLoop := p.current.Command.Step.Verb == "loop"
	switch {
	case isLoop && a.Instant.Starts && p.hasLoops() && p.body.loops == 0:
		p.setup = rolled(p.pending)
		p.pending = nil
	case isLoop || !p.mayTime():
	case a.Instant.Starts:
		p.types["overlap_ns"] = "double"
		p.say(text("overlap_ns = now();"))
	default:
		p.say(text("overlap_ns = now() - overlap_ns;"))
	}
}

// place is the shortest way to write rows on the host.
func (p *Program) place(at call.Rows) code {
	if span := at.Span().Joined(); !at.Object.HasPixels() && span.Lines() == 1 {
		return form("BYTES($, $)", p.address(at.Start()), number(span.Width))
	}
	return p.rowsOf(at)
}

func (p *Program) rowsOf(at call.Rows) code {
	span := at.Span()
	pitches := numbers(span.Pitch, span.SlicePitch)
	if at.Object.HasPixels() {
		pitches = list(p.argument(call.RowPitch(at.Memory)), p.argument(call.Pitch{Mapping: at.Memory, Slice: true}))
	}
	return form("ROWS($, $, $)", p.address(at.Start()), numbers(span.Width, span.Rows, span.Slices), pitches)
}
