package lower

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
	primed   map[priming]bool
	// firstLaunches counts the launches in which a driver may finish compiling the plan's own kernel.
	firstLaunches int
	// uncounted counts the commands that move bytes which no row shows.
	uncounted int
	// keptKernels is the size of built and launched together, as the last loop ended.
	keptKernels int
	// forks counts the executions of threads steps.
	forks int
}

// launchShape is what a driver may compile a kernel anew for.
type launchShape struct {
	kernel        command.Kernel
	global, local [3]int64
	device        int
}

// describeInterval notes what else the command's time may hold. It must be called before the model sees the command.
func (s *Step) describeInterval(c *command.Command) {
	if s.failed {
		return
	}
	if c.Row.Bytes > 0 && !c.Row.Untimed && c.Row.NoRate == "" {
		op := command.OpOf(c.Action)
		switch {
		case s.OnThread():
			c.Interval.NoRate = onThread
		case op != nil && s.Model.WouldWait(op):
			c.Interval.NoRate = queuedBehind
		case s.Model.Pending() > 0:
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

func (s *Step) describeLaunch(c *command.Command, l command.Launch) {
	shape := launchShape{kernel: l.Kernel, local: l.Range.Local, device: l.Op.Queue.Device}
	if shape.local == [3]int64{} {
		shape.global = l.Range.Global // from which the driver picks the work-group
	}
	first := !s.launched[shape]
	s.launched[shape] = true
	// A step that expects a status builds in its launch, and a build that fails is not kept.
	c.Interval.MayBuild = first || s.ExpectsStatus()
	// The other bundled kernels have been launched over no data already, and a call that is to be refused runs nothing.
	if l.Bundled && !l.IsCopy() || s.ExpectedToFail() {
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
func (s *Step) mayBuild(action command.Action) bool {
	switch a := action.(type) {
	case command.Build:
		first := !s.built[a.Kernel]
		s.built[a.Kernel] = true
		return first || len(s.built) > programsSureToBeCached
	case command.Launch, command.Wait:
		return true // These are prepared only for a first launch over no data.
	}
	return false
}

// programsSureToBeCached is no more than the driver's cache holds.
const programsSureToBeCached = 32

// spanStart is how things stand as a loop or an overlap begins.
type spanStart struct {
	instant                         *command.Instant
	behind                          bool
	firstLaunches, uncounted, forks int
}

func (s *Step) startSpan() spanStart {
	return spanStart{instant: s.markInstant(true), behind: s.Model.Pending() > 0, firstLaunches: s.firstLaunches, uncounted: s.uncounted, forks: s.forks}
}

// emitLoopTime ends a loop's time. Only a loop that holds all its own work, and no other, has a rate.
func (s *Step) emitLoopTime(start spanStart) {
	elapsed := command.Elapsed{From: start.instant, To: s.markInstant(false), FirstOfMany: s.loop == s.Warmup && s.Loops >= 3}
	if s.uncounted == start.uncounted {
		elapsed.Delivers = s.RankBytes
	}
	c := command.Command{Step: s.Origin, Row: command.Row{Call: "loop"}, Action: elapsed}
	switch {
	case s.forks > start.forks:
		c.Interval.NoRate = holdsThreads
	case s.Model.Pending() > 0:
		c.Interval.NoRate = endsAhead
	case start.behind:
		c.Interval.NoRate = beginsBehind
	}
	if s.firstLaunches > start.firstLaunches {
		c.Interval.Caveat = firstLaunch
	}
	s.apply(&s.batch, c)
}

func (s *Step) emitOverlapTime(start spanStart, end *command.Instant, ops []*command.Op) {
	c := command.Command{Step: s.Origin, Row: command.Row{Call: "overlap"}, Action: command.Elapsed{From: start.instant, To: end, Overlap: true, Ops: ops}}
	if start.behind {
		c.Interval.Caveat = beginsBehind
	} else if s.firstLaunches > start.firstLaunches {
		c.Interval.Caveat = firstLaunch
	}
	s.timed = true
	s.apply(&s.batch, c)
}

// priming is a way of launching a kernel that a driver may compile for on first use.
type priming struct {
	kernel        command.Kernel
	local, extent [3]int64
	device        int
}

// FirstPriming reports whether the case has yet to ask about this way of launching a kernel on the step's device,
// on an object with this extent.
func (s *Step) FirstPriming(kernel command.Kernel, local, extent [3]int64) bool {
	key := priming{kernel, local, extent, s.Queue().Device}
	first := !s.primed[key]
	s.primed[key] = true
	return first
}
