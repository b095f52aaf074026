package driver

import (
	"math"
	"time"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/record"
)

// stopwatch times whole loops and overlaps, and keeps clplan's own work and every build out of their time.
type stopwatch struct {
	sums
	marks map[*command.Instant]mark
	// cpuWork lists that work since the last mark that starts something.
	cpuWork []report.Span
	// inFlight counts the plan's ops that are not retired.
	inFlight int
	// enqueuedAt is when the current command made its enqueue, and pausedAt when the last list ended. Both may be 0.
	enqueuedAt, pausedAt int64
}

// sums only grow, so the difference between two marks is what fell between them.
type sums struct {
	// cpuNS is the CPU's work on the plan's data and programs, and asideNS the time that is left out.
	cpuNS, asideNS int64
	// movedBytes is what the timed calls are known to have moved.
	movedBytes int64
	// busyBuilds counts the builds during which some of the plan's ops were in flight.
	busyBuilds int
	// besideNS is clplan's own work on data while some were in flight. It cannot be left out, since they ran meanwhile.
	besideNS int64
}

// mark is the clock and the sums at one moment.
type mark struct {
	sums
	at      int64
	lagging bool
}

func newStopwatch() stopwatch {
	return stopwatch{marks: map[*command.Instant]mark{}, cpuWork: make([]report.Span, 0, maxSpans)}
}

// pause and resume leave out the lowering of the next list, which a long loop has in its middle.
func (w *stopwatch) pause() { w.pausedAt = now() }

func (w *stopwatch) resume() {
	if w.pausedAt != 0 && w.inFlight == 0 {
		w.asideNS += now() - w.pausedAt
	}
}

// isTimed reports whether a command's own duration is a sample. A check after
// a read or a launch shares that call's row, but not its time.
func isTimed(c *command.Command) bool {
	switch c.Action.(type) {
	case command.Threads:
		return true
	case command.CheckKernelResult:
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

// worksOnData reports whether a command allocates, frees, writes or checks memory, which may take long.
func worksOnData(c *command.Command) bool {
	switch c.Action.(type) {
	case command.Allocate, command.Release, command.Store, command.Poison, command.Check:
		return true
	}
	return false
}

// commandStart is when a command began, if its time may have to be left out.
type commandStart struct {
	at                  int64
	idle, aside, beside bool
}

func (w *stopwatch) startCommand(c *command.Command) (start commandStart) {
	start.idle = w.inFlight == 0 || c.Interval.NothingPending
	start.aside = start.idle && isOwnWork(c)
	start.beside = !start.idle && isOwnWork(c) && worksOnData(c)
	w.enqueuedAt = 0
	if start.aside || start.beside || c.Interval.MayBuild {
		start.at = now()
	}
	return start
}

// endCommand leaves out clplan's own work, and a command that may have built a kernel up to the plan's enqueue.
func (w *stopwatch) endCommand(c *command.Command, start commandStart) {
	const shortestBuild = int64(time.Millisecond)
	if start.at == 0 {
		return
	}
	end := now()
	if start.beside {
		w.besideNS += end - start.at
		return
	}
	if w.enqueuedAt != 0 && c.Row.Call != "" && !start.aside {
		end = w.enqueuedAt
	}
	if !start.idle {
		if end-start.at < shortestBuild {
			return // the program was in a cache
		}
		w.busyBuilds++
	}
	w.asideNS += end - start.at
}

func (w *stopwatch) mark(instant *command.Instant, lagging bool) {
	if instant.Starts {
		w.cpuWork = w.cpuWork[:0]
	}
	w.marks[instant] = mark{w.sums, now(), lagging}
}

func (e *Engine) elapsed(a call.Elapsed) {
	const busyBuild = "a kernel was built while commands ran, and their time is left out with the build's; a warm-up loop avoids that"
	const ownWork = "clplan prepared or checked data while commands were pending, and that time is in it"
	c := e.current
	from := e.marks[a.From]
	to := e.marks[a.To]
	delete(e.marks, a.From)
	delete(e.marks, a.To)
	row := e.recorder.Row(c)
	row.AddCaveat(c.Step, c.Interval.Caveat)
	sample := record.Sample{HostNS: to.at - from.at - (to.asideNS - from.asideNS), NoRate: c.Interval.NoRate}
	built := to.busyBuilds > from.busyBuilds
	if built {
		row.AddCaveat(c.Step, busyBuild)
	}
	beside := to.besideNS - from.besideNS
	if 10*beside > sample.HostNS {
		row.AddCaveat(c.Step, ownWork)
	}
	switch {
	case a.Overlap:
		sample.DeviceNS, sample.Overlap = e.splitOverlap(a.Events, sample.HostNS, to.cpuNS-from.cpuNS)
		sample.Timeline = e.timeline(a.Events, from.at, to.at)
	case sample.NoRate != "":
	case e.doubt != "":
		sample.NoRate = "a failed user event has terminated commands"
	case from.lagging || to.lagging:
		sample.NoRate = "it begins or ends behind a blocking write that returned before its data had arrived"
	case built && !a.FirstOfMany:
		sample.NoRate = busyBuild
	case 2*beside > sample.HostNS && beside > int64(time.Millisecond):
		sample.NoRate = ownWork
	case 2*(to.movedBytes-from.movedBytes) < a.Delivers:
		// Half is enough, since a plan may count a copy as a read and a write.
		sample.NoRate = "its timed calls do not move the bytes that rank gives"
	}
	row.Add(c.Step, sample)
}

// countMoved adds to the bytes that the loop is known to have moved.
func (w *stopwatch) countMoved(row command.Row, times int64) {
	if !row.Untimed && row.NoRate != command.InPlace {
		w.movedBytes += row.Bytes * times
	}
}

// TimerResolution is the smallest step that the host's clock is seen to take, in nanoseconds.
func TimerResolution() int64 {
	least := int64(math.MaxInt64)
	for range 100 {
		start := now()
		next := start
		for next == start {
			next = now()
		}
		least = min(least, next-start)
	}
	return least
}
