package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/command"
)

// maxPending bounds the commands in flight, each of which holds an event and perhaps memory.
const maxPending = 10_000

// schedule decides when commands are carried out. What a step leaves to do,
// such as a check, follows once the host knows that its op is complete.
type schedule struct {
	batch []command.Command
	// heldRuns counts the pieces of the shadow that the batch keeps in memory.
	heldRuns int
	// deferred are to be looked at in the next settle. The blocked ones are not, until their op is complete.
	deferred  []deferral
	blocked   map[*command.Op][]deferral
	deferrals int64
	// inFlight has every pending op, and some that have become complete.
	inFlight []*command.Op
	// heldUnmaps are the mappings whose unmap a user event is holding back.
	heldUnmaps []*Definition
	// mappedOn has the queues on which a named mapping was made.
	mappedOn map[*command.Queue]bool
	// spent ops have no name, so their events can go once they are complete.
	spent     []*command.Op
	ownQueues []*command.Queue
	// printers has the pending launches that may print, and some that have become complete.
	printers []printer
	// overlapping is set while the steps of an overlap are lowered.
	overlapping *overlapSpan
}

// overlapSpan keeps clplan's own work out of an overlap's time.
type overlapSpan struct {
	preparations []command.Command
	ops          []*command.Op
}

// deferral is a command that has to wait for ops.
type deferral struct {
	number int64
	// blocker gives one of the pending ops that it waits for, or nil once it is ready.
	blocker func() *command.Op
	command command.Command
	// after is the op of EmitAfter.
	after *command.Op
}

// apply passes a command through the model and adds it to a list.
func (s *Step) apply(list *[]command.Command, c command.Command) {
	if s.failed {
		return
	}
	err := s.Model.Judge(c.Action)
	if err == nil && s.OnThread() {
		err = s.Model.JudgeOnThread(c)
	}
	if err == nil {
		s.noteUnclear(c)
		err = s.Model.Apply(c)
	}
	if err != nil {
		s.RefuseState(err)
		return
	}
	*list = append(*list, c)
}

// Emit adds a command. A row with a Call shows in the results, and is what expect applies to.
// If the host is to carry it out, the host first waits for the step's wait list.
func (s *Step) Emit(row command.Row, action command.Action) {
	if ops := s.takeWaitList(); ops != nil {
		s.Emit(command.Row{}, command.Wait{Ops: ops})
	}
	if row.Call == command.HostCopy || row.Call == command.HostWrite || row.Call == command.HostRead && !row.Untimed {
		row = s.markCached(row, action)
	}
	c := command.Command{Step: s.Origin, Row: row, Action: action}
	s.describeInterval(&c)
	s.timed = s.timed || row.Call != "" && !row.Untimed
	s.Origin.Bytes = max(s.Origin.Bytes, row.Bytes)
	if s.ExpectsStatus() && strings.HasPrefix(row.Call, "cl") && !row.Untimed {
		s.attempt(c)
	} else if row.Call == "" || s.failed || s.NoError(s.invalidity) {
		s.apply(&s.batch, c)
	}
}

// Prepare adds a command that touches only clplan's own objects, and so may be moved ahead of an overlap.
func (s *Step) Prepare(action command.Action) {
	if s.OnThread() && s.prepareForAllThreads(action) {
		return
	}
	list := &s.batch
	if s.overlapping != nil {
		list = &s.overlapping.preparations
	}
	s.apply(list, command.Command{Step: s.Origin, Action: action, Interval: command.Interval{MayBuild: s.mayBuild(action)}})
}

// PrepareScratch prepares an object of clplan's own.
func (s *Step) PrepareScratch(object *command.Object) *command.Object {
	if object.Kind == command.Host && !object.Untouched {
		if shortage := s.HostShortage(object); shortage != "" {
			s.SkipCase(shortage)
		}
	}
	s.Prepare(command.Allocate{Object: object})
	s.AddScratch(object)
	return object
}

func (s *Step) markInstant(starts bool) *command.Instant {
	instant := &command.Instant{Starts: starts}
	s.Emit(command.Row{}, command.Mark{Instant: instant})
	return instant
}

// Submit adds an enqueue from NewOp, with its wait if it is awaited. It returns the row that the op feeds.
func (s *Step) Submit(row command.Row, op *command.Op, action command.Action) command.Row {
	if !op.Awaited {
		row.NoRate = "only the enqueue is timed, since the step does not wait"
	}
	row = s.markCached(row, action)
	if s.Model.Pending() >= maxPending {
		s.RefuseStep("more than %d commands would be pending; add a wait or a finish", maxPending)
	}
	s.Emit(row, action)
	if s.failed {
		return row
	}
	op.Call = row.Call
	s.LastOp = op
	s.inFlight = append(s.inFlight, op)
	s.spent = append(s.spent, op)
	if s.overlapping != nil {
		s.overlapping.ops = append(s.overlapping.ops, op)
	}
	if op.Awaited && !op.Blocking {
		s.Emit(command.Row{}, command.Wait{Ops: []*command.Op{op}, Own: true})
	}
	s.EmitAfter(op, command.Row{}, command.Retire{Op: op})
	return row
}

// EmitAfter adds a command once the op is known to be complete.
func (s *Step) EmitAfter(op *command.Op, row command.Row, action command.Action) {
	blocker := func() *command.Op {
		if s.Model.Complete(op) {
			return nil
		}
		return op
	}
	s.emitWhenUnblocked(blocker, row, action)
	if !s.failed {
		s.deferred[len(s.deferred)-1].after = op
	}
	switch action.(type) {
	case command.Check, command.CheckKernelResult:
		if !s.failed && !op.Awaited {
			op.Checks = append(op.Checks, command.Command{Step: s.Origin, Row: row, Action: action})
		}
	}
}

// emitWhenUnblocked adds a command once blocker gives nil.
func (s *Step) emitWhenUnblocked(blocker func() *command.Op, row command.Row, action command.Action) {
	if !s.failed {
		s.deferrals++
		s.deferred = append(s.deferred, deferral{number: s.deferrals, blocker: blocker, command: command.Command{Step: s.Origin, Row: row, Action: action}})
	}
}

// ReleaseWhenIdle releases an object once no pending command uses it.
func (s *Step) ReleaseWhenIdle(object *command.Object) {
	s.emitWhenUnblocked(func() *command.Op { return s.Model.PendingUser(object) }, command.Row{}, command.Release{Object: object})
}

func (s *Step) releaseQueue(queue *command.Queue) {
	s.emitWhenUnblocked(func() *command.Op { return s.Model.PendingOn(queue) }, command.Row{}, command.ReleaseQueue{Queue: queue})
}

// pending lists the ops that the host does not know to be complete.
func (in *interpreter) pending() []*command.Op {
	in.inFlight = slices.DeleteFunc(in.inFlight, in.Model.Complete)
	return slices.Clone(in.inFlight)
}

func (s *Step) awaitAll() { s.await(s.pending()) }

func (s *Step) await(ops []*command.Op) {
	ops = slices.DeleteFunc(slices.Clone(ops), s.Model.Complete)
	if len(ops) > 0 {
		s.Emit(command.Row{}, command.Wait{Ops: ops})
	}
}

// EmitReady adds the deferred commands that have become ready, in the order they were deferred.
func (s *Step) EmitReady() {
	if s.overlapping != nil {
		return
	}
	if len(s.inFlight) > 2*s.Model.Pending() {
		s.inFlight = slices.DeleteFunc(s.inFlight, s.Model.Complete)
	}
	for _, op := range s.Model.TakeCompleted() {
		s.deferred = append(s.deferred, s.blocked[op]...)
		delete(s.blocked, op)
	}
	slices.SortFunc(s.deferred, func(a, b deferral) int { return cmp.Compare(a.number, b.number) })
	awaitedCallback := false
	for _, d := range s.deferred {
		if op := d.blocker(); op != nil {
			s.blocked[op] = append(s.blocked[op], d)
		} else if !d.checksTerminatedOp() {
			_, isCallback := d.command.Action.(command.AwaitCallback)
			awaitedCallback = awaitedCallback || isCallback
			d.command.Interval.NothingPending = s.Model.Pending() == 0
			s.apply(&s.batch, d.command)
		}
	}
	clear(s.deferred)
	s.deferred = s.deferred[:0]
	if awaitedCallback {
		s.EmitReady() // for the user events that it has set
	}
}

// finish ends a step that is not inside another.
func (s *Step) finish() {
	if s.failed {
		return
	}
	for _, op := range s.spent {
		s.EmitAfter(op, command.Row{}, command.ReleaseEvent{Op: op})
	}
	s.spent = s.spent[:0]
	s.EmitReady()
}

// AddScratch notes that the step has made an object of clplan's own. It is released if the step's call is refused.
func (s *Step) AddScratch(object *command.Object) { s.scratches = append(s.scratches, object) }

// ReleaseScratch is ReleaseWhenIdle for a scratch object that DefineObject would otherwise keep.
func (s *Step) ReleaseScratch(object *command.Object) {
	s.ReleaseWhenIdle(object)
	s.scratches = slices.DeleteFunc(s.scratches, func(o *command.Object) bool { return o == object })
}
