package driver

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/diagnose"
	"github.com/clplan/clplan/steps/internal/kernels"
	"github.com/clplan/clplan/steps/internal/record"
	"github.com/clplan/clplan/steps/internal/shadow"

	"github.com/clplan/clplan/report"
)

// doHostWork has a case for each instruction that the host carries out alone.
func (e *Engine) doHostWork(action call.Action) error {
	switch a := action.(type) {
	case call.AllocateHost:
		return e.allocateHost(a.Memory)
	case call.FreeHost:
		return e.freeHost(a.Memory)
	case call.CheckGuards:
		return e.slot(a.Memory).block.checkGuards()
	case call.Assign:
		e.keep(a.Mapping, e.resolve(a.Address))
	case call.TakeAddresses:
		e.takeAddresses(a)
	case call.Band:
	case call.Store:
		e.store(a)
	case call.Clear:
		clear(e.linesOf(a.Rows).line(0))
	case call.Poison:
		at := e.linesOf(a.At)
		for i := range at.Lines() {
			check.Poison(at.line(i), a.Want, a.Offset+i*at.Width)
		}
	case call.Copy:
		e.copyOnHost(a)
	case call.ShowPeer:
		*a.Peer.Bytes = data.Window{Bytes: e.linesOf(a.At).line(0), Start: a.Offset}
	case call.Compare:
		e.compare(a)
	case call.Verdict:
		e.verdict(a.Want)
	case call.CheckKernelResult:
		e.checkKernelResult(a)
	case call.Mark:
		e.mark(a.Instant, e.lag.mayBePending())
	case call.Elapsed:
		e.elapsed(a)
	default:
		return e.doEventCheck(action)
	}
	return nil
}

// lines is a place on the host as unbroken lines. The gaps between a mapping's rows may be live neighbours.
type lines struct {
	bytes []byte
	shadow.Span
}

func (e *Engine) linesOf(at call.Rows) lines {
	s := e.slot(at.Memory)
	return lines{s.bytes, at.SpanAt(s.pitch).Joined()}
}

func (l lines) line(i int64) []byte { return l.bytes[l.Line(i):][:l.Width] }

// onCPU times work on the plan's data.
func (e *Engine) onCPU(work func()) {
	c := e.current
	e.onStep(c.Step, c.Row.Call)
	row := e.recorder.Row(c)
	start := now()
	work()
	took := now() - start
	e.countCPUWork(start, took)
	e.countMoved(c.Row, 1)
	row.AddCaveat(c.Step, c.Interval.Caveat)
	row.Add(c.Step, record.Sample{HostNS: took, NoRate: c.Interval.NoRate})
}

// countCPUWork notes time of the current step that an overlap could hide.
func (e *Engine) countCPUWork(start, took int64) {
	e.cpuNS += took
	if len(e.cpuWork) < maxSpans {
		e.cpuWork = append(e.cpuWork, report.Span{Lane: "host", Label: e.current.Step.Label, StartNS: start, EndNS: start + took})
	}
}

func (e *Engine) store(a call.Store) {
	to := e.linesOf(a.To)
	if a.Staged {
		a.Data.Fill(to.line(0), a.Offset)
		return
	}
	fill := fillCached
	if e.current.Row.Call != "" {
		fill = shadow.Content.Fill
	}
	e.onCPU(func() {
		for i := range to.Lines() {
			fill(a.Data, to.line(i), i*to.Width)
		}
	})
}

// fillCached leaves the data in the cache, where a program that had just made it would have it for the call that follows.
func fillCached(content shadow.Content, to []byte, offset int64) {
	for chunk := range slices.Chunk(to, data.LongFill/2) {
		content.Fill(chunk, offset)
		offset += int64(len(chunk))
	}
}

func (e *Engine) copyOnHost(a call.Copy) {
	from := e.linesOf(a.From)
	to := e.linesOf(a.To)
	// Both have the same rows, so the longer lines are whole numbers of the shorter.
	width := min(from.Width, to.Width)
	e.onCPU(func() {
		for done := int64(0); done < from.Size(); done += width {
			copy(to.bytes[to.At(done):][:width], from.bytes[from.At(done):])
		}
	})
}

func (e *Engine) compare(a call.Compare) {
	if e.comparison == nil {
		e.comparison = check.New(a.Want.Want, diagnose.Layout(*a.Want))
		e.comparison.Quick = e.recorder.Row(e.current).HasFailed()
	}
	at := e.linesOf(a.At)
	work := func() {
		for i := range at.Lines() {
			e.comparison.Add(at.line(i), a.Offset+i*at.Width)
		}
	}
	if a.Timed {
		e.onCPU(work)
	} else {
		work()
	}
}

func (e *Engine) verdict(want *command.Expectation) {
	c := e.current
	comparison := e.comparison
	e.comparison = nil
	// Two objects that agree may both be wrong.
	want.Check.Right = comparison.Passed() && want.Peer == nil
	if want.Peer != nil {
		*want.Peer.Bytes = data.Window{} // its memory may have been freed
	}
	e.recorder.Row(c).Check(c.Step, comparison.Passed(), func() report.Finding {
		return diagnose.Comparison(*want, comparison, c.Row.Call != command.HostRead)
	})
}

func (e *Engine) checkKernelResult(a call.CheckKernelResult) {
	t := *a.CheckKernelResult
	result := kernels.ReadResult(e.linesOf(a.Result).line(0))
	t.Want.Check.Right = diagnose.KernelPassed(t, result)
	e.recorder.Row(e.current).Check(e.current.Step, t.Want.Check.Right, func() report.Finding {
		if !result.Mismatch || a.ReadBack == nil {
			return diagnose.Kernel(t, result, nil)
		}
		// The kernel keeps one wrong element, and tracing needs many.
		again := check.New(t.Want.Want, diagnose.Layout(t.Want))
		e.comparison = again
		for _, next := range a.ReadBack() {
			// After an error the rest is still carried out, since it releases what was borrowed.
			if e.do(next.Action) != nil {
				again = nil
			}
		}
		e.comparison = nil
		return diagnose.Kernel(t, result, again)
	})
}
