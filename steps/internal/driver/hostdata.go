package driver

import (
	"slices"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/diagnose"
	"github.com/clplan/clplan/steps/internal/record"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// hostPlace is a place on the host as unbroken lines. The gaps between a mapping's rows may be live neighbours.
type hostPlace struct {
	bytes []byte
	shadow.Span
}

func (e *Engine) onHost(at command.Place) hostPlace {
	a := e.objects[at.Object]
	return hostPlace{a.bytes, at.SpanAt(a.pitch).Joined()}
}

func (p hostPlace) line(i int64) []byte { return p.bytes[p.Line(i):][:p.Width] }

// onCPU times work on the plan's data.
func (e *Engine) onCPU(c *command.Command, work func()) {
	e.onStep(c.Step, c.Row.Call)
	row, start := e.recorder.Row(c), now()
	work()
	took := now() - start
	if e.cpuNS += took; len(e.cpuWork) < maxSpans {
		e.cpuWork = append(e.cpuWork, report.Span{Lane: "host", Label: c.Step.Label, StartNS: start, EndNS: start + took})
	}
	e.countMoved(c.Row, 1)
	row.AddCaveat(c.Step, c.Interval.Caveat)
	row.Add(c.Step, record.Sample{HostNS: took})
}

func (e *Engine) store(c *command.Command, s command.Store) error {
	if !s.To.Object.OnHost() {
		return e.upload(s)
	}
	to := e.onHost(s.To)
	e.onCPU(c, func() {
		for i := range to.Lines() {
			if c.Row.Call != "" {
				s.Data.Fill(to.line(i), i*to.Width)
			} else {
				fillCached(to.line(i), s.Data, i*to.Width)
			}
		}
	})
	return nil
}

// fillCached leaves the data in the cache, where a program that had just made it would have it for the call that follows.
func fillCached(to []byte, content shadow.Content, offset int64) {
	for chunk := range slices.Chunk(to, data.LongFill/2) {
		content.Fill(chunk, offset)
		offset += int64(len(chunk))
	}
}

func (e *Engine) poison(p command.Poison) {
	at := e.onHost(p.At)
	for i := range at.Lines() {
		check.Poison(at.line(i), p.Want, i*at.Width)
	}
}

func (e *Engine) check(c *command.Command, k command.Check) error {
	row, comparison := e.recorder.Row(c), check.New(k.Want.Want, diagnose.Layout(k.Want))
	comparison.Quick = row.HasFailed()
	if k.At.Object.OnHost() {
		at := e.onHost(k.At)
		work := func() {
			for i := range at.Lines() {
				comparison.Add(at.line(i), i*at.Width)
			}
		}
		if isTimed(c) {
			e.onCPU(c, work)
		} else {
			work()
		}
	} else if err := e.readBack(k, comparison); err != nil {
		return err
	}
	k.Want.Check.Right = comparison.Passed()
	row.Check(c.Step, comparison.Passed(), func() report.Finding {
		return diagnose.Comparison(k.Want, comparison, c.Row.Call != command.HostRead)
	})
	return nil
}

func (e *Engine) hostCopy(c *command.Command, t command.Transfer) {
	from, to := e.onHost(t.From), e.onHost(t.To)
	// Both have the same rows, so the longer lines are whole numbers of the shorter.
	width := min(from.Width, to.Width)
	e.onCPU(c, func() {
		for done := int64(0); done < from.Size(); done += width {
			copy(to.bytes[to.At(done):][:width], from.bytes[from.At(done):])
		}
	})
}
