package steps

import (
	"cmp"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
)

// A rate is shown only if its timed interval holds that transfer and nothing else.
// These are the reasons that the order of a plan's steps can give.
const (
	queuedBehind = "it waits for earlier commands, so its time holds theirs too"
	competing    = "other commands were pending, and may have competed with it"
	beginsBehind = "it begins while earlier commands are pending, so its time may hold theirs"
	endsAhead    = "it ends while commands are pending, so its time does not hold them"
	firstLaunch  = "a kernel's first launch may include the driver's last stage of compiling"
)

// intervals is what the interpreter keeps in order to say what a timed interval holds.
type intervals struct {
	built    map[command.Kernel]bool
	launched map[launchShape]bool
	// firstLaunches counts the launches in which a driver may finish compiling the plan's own kernel.
	firstLaunches int
	// uncounted counts the commands that move bytes which no row shows.
	uncounted int
}

// launchShape is what a driver may compile a kernel anew for.
type launchShape struct {
	kernel        command.Kernel
	global, local [3]int64
	device        int
}

// describeInterval comes before the model takes the command on.
func (s *step) describeInterval(c *command.Command) {
	if s.failed {
		return
	}
	if c.Row.Bytes > 0 && !c.Row.Untimed && c.Row.NoRate == "" {
		op := command.OpOf(c.Action)
		if op != nil && s.model.WouldWait(op) {
			c.Interval.NoRate = queuedBehind
		} else if s.model.Pending() > 0 {
			c.Interval.Caveat = competing
		}
	}
	if !c.Row.Untimed {
		s.noRate = cmp.Or(s.noRate, c.Row.NoRate, c.Interval.NoRate)
	}
	switch a := c.Action.(type) {
	case command.Launch:
		s.describeLaunch(c, a)
	case command.Allocate:
		if a.Object.Flags.Any(device.CopyHostPtr) {
			s.uncounted++
		}
	}
}

func (s *step) describeLaunch(c *command.Command, l command.Launch) {
	shape := launchShape{kernel: l.Kernel, local: l.Range.Local, device: l.Op.Queue.Device}
	if shape.local == [3]int64{} {
		shape.global = l.Range.Global // from which the driver picks the work-group
	}
	first := !s.launched[shape]
	s.launched[shape] = true
	// A step that expects a status builds in its launch, and a build that fails is not kept.
	c.Interval.MayBuild = first || s.lenient()
	// prime has launched a bundled kernel already, and a call that is to be refused runs nothing.
	if l.Bundled || s.doomed() {
		return
	}
	s.uncounted++
	if first {
		s.firstLaunches++
		if c.Row.Caveat == "" {
			c.Interval.Caveat = firstLaunch
		}
	}
}

// mayBuild reports whether a command of clplan's own may have the driver compile.
func (s *step) mayBuild(action command.Action) bool {
	switch a := action.(type) {
	case command.Build:
		first := !s.built[a.Kernel]
		s.built[a.Kernel] = true
		return first || len(s.built) > programsSureToBeCached
	case command.Launch, command.Wait:
		return true // only prime prepares these
	}
	return false
}

// programsSureToBeCached is no more than the driver's cache holds.
const programsSureToBeCached = 32

// spanStart is how things stand as a loop or an overlap begins.
type spanStart struct {
	instant                  *command.Instant
	behind                   bool
	firstLaunches, uncounted int
}

func (s *step) startSpan() spanStart {
	return spanStart{instant: s.mark(true), behind: s.model.Pending() > 0, firstLaunches: s.firstLaunches, uncounted: s.uncounted}
}

// emitLoopTime ends a loop's time. Only a loop that holds all its own work, and no other, has a rate.
func (s *step) emitLoopTime(start spanStart) {
	elapsed := command.Elapsed{From: start.instant, To: s.mark(false), FirstOfMany: s.loop == s.Warmup && s.Loops >= 3}
	if s.uncounted == start.uncounted {
		elapsed.Delivers = s.RankBytes
	}
	c := command.Command{Step: s.origin, Row: command.Row{Call: "loop"}, Action: elapsed}
	if s.model.Pending() > 0 {
		c.Interval.NoRate = endsAhead
	} else if start.behind {
		c.Interval.NoRate = beginsBehind
	}
	if s.firstLaunches > start.firstLaunches {
		c.Interval.Caveat = firstLaunch
	}
	s.apply(&s.batch, c)
}

func (s *step) emitOverlapTime(start spanStart, end *command.Instant, ops []*command.Op) {
	c := command.Command{Step: s.origin, Row: command.Row{Call: "overlap"}, Action: command.Elapsed{From: start.instant, To: end, Overlap: true, Ops: ops}}
	if start.behind {
		c.Interval.Caveat = beginsBehind
	} else if s.firstLaunches > start.firstLaunches {
		c.Interval.Caveat = firstLaunch
	}
	s.timed = true
	s.apply(&s.batch, c)
}

// isInPlace reports whether a transfer's two sides start at the same byte of the host's memory.
func isInPlace(t command.Transfer) bool {
	from, fromOffset := hostAddress(t.From)
	to, toOffset := hostAddress(t.To)
	return from == to && fromOffset == toOffset
}

// hostAddress follows views, mappings and USE_HOST_PTR to the memory in which a place starts.
func hostAddress(at command.Place) (*command.Object, int64) {
	root, span := at.Stored()
	if root.Backing == nil || !root.Flags.Any(device.UseHostPtr) {
		return root, span.Offset
	}
	memory, offset := hostAddress(root.Backing.Whole())
	return memory, offset + span.Offset
}
