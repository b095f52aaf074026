package driver

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/record"
)

// interval is a stretch of one device's clock.
type interval struct{ start, end uint64 }

func total(intervals []interval) (ns int64) {
	for _, i := range intervals {
		ns += int64(i.end - i.start)
	}
	return ns
}

// covered is the time that at least one of the intervals takes up.
func covered(intervals []interval) (ns int64) {
	var reached uint64
	for _, i := range slices.SortedFunc(slices.Values(intervals), func(a, b interval) int { return cmp.Compare(a.start, b.start) }) {
		if i.end > reached {
			ns, reached = ns+int64(i.end-max(i.start, reached)), i.end
		}
	}
	return ns
}

func credibleIntervals(events []device.Event, info *device.Info, hostNS int64) []interval {
	intervals := make([]interval, len(events))
	for i, event := range events {
		intervals[i].start, intervals[i].end = event.Timestamps()
	}
	if !credible(intervals, info.Properties.Numbers["profiling_timer_resolution"], hostNS) {
		return nil
	}
	return intervals
}

// credible refuses times near the timer's resolution, and more in all than passed on the host.
func credible(intervals []interval, resolution, hostNS int64) bool {
	const shortestCommand = 50 // some drivers give constants a nanosecond apart
	for _, i := range intervals {
		if i.end < i.start || i.end-i.start < uint64(max(2*resolution, shortestCommand)) || i.end-i.start > math.MaxInt64>>20 {
			return false
		}
	}
	return total(intervals) <= hostNS+resolution
}

// seenToMove decides whether a map or an unmap carried its bytes. Only a device
// with memory of its own has a reason to, and it must have been at it for
// longer than any bookkeeping takes, at a rate that a link can have.
func seenToMove(info *device.Info, bytes, deviceNS int64) bool {
	const leastBytes, leastNS, mostBytesPerNS = 256 << 10, 20_000, 500
	shared := info.Type() == "cpu" || info.Properties.Bools["host_unified_memory"]
	return !shared && bytes >= leastBytes && deviceNS >= leastNS && bytes/deviceNS <= mostBytesPerNS
}

// isTimed reports whether a command's own duration is a sample. A check after
// a read or a launch shares that call's row, but not its time.
func isTimed(c *command.Command) bool {
	switch c.Action.(type) {
	case command.Tally:
		return false
	case command.Check:
		return c.Row.Call == command.HostRead && !c.Row.Untimed
	}
	return c.Row.Call != ""
}

// isOwnWork reports whether a command is clplan's and not the plan's. A mark is neither: it reads
// the clock and the sum of own work, so part of its time would be taken from a span that does not hold it.
func isOwnWork(c *command.Command) bool {
	_, isMark := c.Action.(command.Mark)
	return !isMark && !isTimed(c)
}

// setBuildAside takes out of the loop's time a command that may have built a kernel, up to the plan's enqueue.
func (e *Engine) setBuildAside(c *command.Command, start int64, idle bool) {
	const shortestBuild = int64(time.Millisecond)
	end := now()
	if o := e.ops[command.OpOf(c.Action)]; o != nil && o.row != nil && o.start != 0 {
		end = o.start
	}
	if !idle && end-start < shortestBuild {
		return // the program was in a cache
	}
	e.asideNS += end - start
	if !idle {
		e.busyBuilds++
	}
}

// mark is the clock, and the engine's sums so far.
type mark struct {
	at, cpuNS, asideNS, movedBytes int64
	busyBuilds                     int
	lagging                        bool
}

func (e *Engine) mark() mark {
	return mark{at: now(), cpuNS: e.cpuNS, asideNS: e.asideNS, movedBytes: e.movedBytes, busyBuilds: e.busyBuilds, lagging: e.lagMayBePending()}
}

func (e *Engine) elapsed(c *command.Command, a command.Elapsed) {
	const busyBuild = "a kernel was built while commands ran, and their time is left out with the build's; a warm-up loop avoids that"
	from, to := e.marks[a.From], e.marks[a.To]
	delete(e.marks, a.From)
	delete(e.marks, a.To)
	row := e.recorder.Row(c)
	row.AddCaveat(c.Step, c.Interval.Caveat)
	sample := record.Sample{HostNS: to.at - from.at - (to.asideNS - from.asideNS), NoRate: c.Interval.NoRate}
	built := to.busyBuilds > from.busyBuilds
	if built {
		row.AddCaveat(c.Step, busyBuild)
	}
	switch {
	case a.Overlap:
		sample.DeviceNS, sample.Overlap = e.splitOverlap(a.Ops, sample.HostNS, to.cpuNS-from.cpuNS)
		sample.Timeline = e.timeline(a.Ops, from.at, to.at)
	case sample.NoRate != "":
	case from.lagging || to.lagging:
		sample.NoRate = "it begins or ends behind a blocking write that returned before its data had arrived"
	case built && !a.FirstOfMany:
		sample.NoRate = busyBuild
	case 2*(to.movedBytes-from.movedBytes) < a.Delivers:
		// Half is enough, since a plan may count a copy as a read and a write.
		sample.NoRate = "its timed calls do not move the bytes that rank gives"
	}
	row.Add(c.Step, sample)
}

// countMoved adds to the bytes that the loop is known to have moved.
func (e *Engine) countMoved(row command.Row, times int64) {
	if !row.Untimed && row.NoRate != command.InPlace {
		e.movedBytes += row.Bytes * times
	}
}

// maxSpans bounds the host's part of a timeline, and the queues'.
const maxSpans = 100

func (e *Engine) timeline(ops []*command.Op, start, end int64) []report.Span {
	spans := slices.Clone(e.cpuWork)
	for _, op := range ops[:min(len(ops), maxSpans)] {
		if o := e.ops[op]; o.busy != nil {
			took := int64(o.busy[len(o.busy)-1].end - o.busy[0].start)
			began := min(o.start+o.events[0].Delay(), end-took)
			spans = append(spans, report.Span{Lane: "queue " + op.Queue.Name, Label: o.source.Step.Label, StartNS: began, EndNS: began + took})
		}
	}
	for i := range spans {
		spans[i].StartNS, spans[i].EndNS = max(spans[i].StartNS-start, 0), spans[i].EndNS-start
	}
	return spans
}

// splitOverlap treats the CPU and each queue as parts that could run side by
// side. It compares durations across clocks, and instants only within one.
func (e *Engine) splitOverlap(ops []*command.Op, wholeNS, cpuNS int64) (deviceNS int64, split *report.OverlapSample) {
	split = &report.OverlapSample{HostNS: cpuNS}
	perQueue, perDevice := map[*command.Queue]int64{}, map[int][]interval{}
	for _, op := range ops {
		busy := e.ops[op].busy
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

// TimerResolution is the smallest step that the host's clock is seen to take, in nanoseconds.
func TimerResolution() int64 {
	least := int64(math.MaxInt64)
	for range 100 {
		start, next := now(), now()
		for next == start {
			next = now()
		}
		least = min(least, next-start)
	}
	return least
}
