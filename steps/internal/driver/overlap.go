package driver

import (
	"slices"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

// maxSpans bounds the host's part of a timeline, and the queues'.
const maxSpans = 100

func (e *Engine) timeline(events call.Handles, start, end int64) []report.Span {
	spans := slices.Clone(e.cpuWork)
	for _, event := range events[:min(len(events), maxSpans)] {
		if o := e.slot(event).op; len(o.busy) > 0 {
			took := int64(o.busy[len(o.busy)-1].end - o.busy[0].start)
			began := min(o.start+o.events[0].Delay(), end-took)
			spans = append(spans, report.Span{Lane: "queue " + o.op.Queue.Name, Label: o.source.Step.Label, StartNS: began, EndNS: began + took})
		}
	}
	for i := range spans {
		spans[i].StartNS = max(spans[i].StartNS-start, 0)
		spans[i].EndNS -= start
	}
	return spans
}

// splitOverlap treats the CPU and each queue as parts that could run side by
// side. It compares durations across clocks, and instants only within one.
func (e *Engine) splitOverlap(events call.Handles, wholeNS, cpuNS int64) (deviceNS int64, split *report.OverlapSample) {
	split = &report.OverlapSample{HostNS: cpuNS}
	perQueue := map[*command.Queue]int64{}
	perDevice := map[int][]interval{}
	for _, event := range events {
		op := e.slot(event).op.op
		busy := e.slot(event).op.busy
		perQueue[op.Queue] += total(busy)
		perDevice[op.Queue.Device] = append(perDevice[op.Queue.Device], busy...)
		split.DeviceNS += total(busy)
	}
	if split.DeviceNS == 0 {
		return 0, nil
	}
	longest := cpuNS
	for _, ns := range perQueue {
		longest = max(longest, ns)
	}
	for _, busy := range perDevice {
		deviceNS = max(deviceNS, covered(busy))
		split.ConcurrentNS += total(busy) - covered(busy)
	}
	split.HideableNS = cpuNS + split.DeviceNS - longest
	split.HiddenNS = min(max(cpuNS+split.DeviceNS-wholeNS, 0), split.HideableNS)
	return deviceNS, split
}
