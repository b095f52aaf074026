package steps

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
	heldUnmaps []*definition
	// mappedOn has the queues on which a named mapping was made.
	mappedOn map[*command.Queue]bool
	// spent ops have no name, so their events can go once they are complete.
	spent     []*command.Op
	ownQueues []*command.Queue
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
}

// apply passes a command through the model and adds it to a list.
func (s *step) apply(list *[]command.Command, c command.Command) {
	if s.failed {
		return
	}
	err := s.model.Judge(c.Action)
	if err == nil {
		s.noteUnclear(c)
		err = s.model.Apply(c)
	}
	if err != nil {
		s.refuseState(err)
		return
	}
	*list = append(*list, c)
}

// emit adds a command. If the host is to carry it out, the host first waits for the step's wait list.
func (s *step) emit(row command.Row, action command.Action) {
	if ops := s.takeWaitList(); ops != nil {
		s.emit(command.Row{}, command.Wait{Ops: ops})
	}
	if row.Call == command.HostCopy || row.Call == command.HostWrite || row.Call == command.HostRead && !row.Untimed {
		row = s.markCached(row, action)
	}
	c := command.Command{Step: s.origin, Row: row, Action: action}
	s.describeInterval(&c)
	s.timed, s.origin.Bytes = s.timed || row.Call != "" && !row.Untimed, max(s.origin.Bytes, row.Bytes)
	if s.lenient() && strings.HasPrefix(row.Call, "cl") && !row.Untimed {
		s.attempt(c)
	} else if row.Call == "" || s.failed || s.ok(s.fault) {
		s.apply(&s.batch, c)
	}
}

// prepare adds a command that touches only clplan's own objects, and so may be moved ahead of an overlap.
func (s *step) prepare(action command.Action) {
	list := &s.batch
	if s.overlapping != nil {
		list = &s.overlapping.preparations
	}
	s.apply(list, command.Command{Step: s.origin, Action: action, Interval: command.Interval{MayBuild: s.mayBuild(action)}})
}

// prepareScratch prepares an object of clplan's own.
func (s *step) prepareScratch(object *command.Object) *command.Object {
	if object.Kind == command.Host && !object.Untouched {
		s.requireHostRoom(object)
	}
	s.prepare(command.Allocate{Object: object})
	s.scratches = append(s.scratches, object)
	return object
}

func (s *step) mark(starts bool) *command.Instant {
	instant := &command.Instant{Starts: starts}
	s.emit(command.Row{}, command.Mark{Instant: instant})
	return instant
}

// submit adds an enqueue, with its wait if it is awaited. It returns the row that the op feeds.
func (s *step) submit(row command.Row, op *command.Op, action command.Action) command.Row {
	if !op.Awaited {
		row.NoRate = "only the enqueue is timed, since the step does not wait"
	}
	row = s.markCached(row, action)
	if s.model.Pending() >= maxPending {
		s.refuseStep("more than %d commands would be pending; add a wait or a finish", maxPending)
	}
	if s.emit(row, action); s.failed {
		return row
	}
	s.lastOp, s.inFlight, s.spent = op, append(s.inFlight, op), append(s.spent, op)
	if s.overlapping != nil {
		s.overlapping.ops = append(s.overlapping.ops, op)
	}
	if op.Awaited && !op.Blocking {
		s.emit(command.Row{}, command.Wait{Ops: []*command.Op{op}, Own: true})
	}
	s.afterwards(op, command.Row{}, command.Retire{Op: op})
	return row
}

// afterwards adds a command once the op is known to be complete.
func (s *step) afterwards(op *command.Op, row command.Row, action command.Action) {
	blocker := func() *command.Op {
		if s.model.Complete(op) {
			return nil
		}
		return op
	}
	s.when(blocker, row, action)
}

// when adds a command once blocker gives nil.
func (s *step) when(blocker func() *command.Op, row command.Row, action command.Action) {
	if !s.failed {
		s.deferrals++
		s.deferred = append(s.deferred, deferral{s.deferrals, blocker, command.Command{Step: s.origin, Row: row, Action: action}})
	}
}

func (s *step) release(object *command.Object) {
	s.when(func() *command.Op { return s.model.PendingUser(object) }, command.Row{}, command.Release{Object: object})
}

func (s *step) releaseQueue(queue *command.Queue) {
	s.when(func() *command.Op { return s.model.PendingOn(queue) }, command.Row{}, command.ReleaseQueue{Queue: queue})
}

// pending lists the ops that the host does not know to be complete.
func (in *interpreter) pending() []*command.Op {
	in.inFlight = slices.DeleteFunc(in.inFlight, in.model.Complete)
	return slices.Clone(in.inFlight)
}

func (s *step) awaitAll() { s.await(s.pending()) }

func (s *step) await(ops []*command.Op) {
	if ops = slices.DeleteFunc(slices.Clone(ops), s.model.Complete); len(ops) > 0 {
		s.emit(command.Row{}, command.Wait{Ops: ops})
	}
}

// settle adds the deferred commands that have become ready, in the order they were deferred.
func (s *step) settle() {
	if s.overlapping != nil {
		return
	}
	if len(s.inFlight) > 2*s.model.Pending() {
		s.inFlight = slices.DeleteFunc(s.inFlight, s.model.Complete)
	}
	for _, op := range s.model.TakeCompleted() {
		s.deferred = append(s.deferred, s.blocked[op]...)
		delete(s.blocked, op)
	}
	slices.SortFunc(s.deferred, func(a, b deferral) int { return cmp.Compare(a.number, b.number) })
	for _, d := range s.deferred {
		if op := d.blocker(); op != nil {
			s.blocked[op] = append(s.blocked[op], d)
		} else {
			d.command.Interval.NothingPending = s.model.Pending() == 0
			s.apply(&s.batch, d.command)
		}
	}
	clear(s.deferred)
	s.deferred = s.deferred[:0]
}

// conclude ends a step that is not inside another.
func (s *step) conclude() {
	if s.failed {
		return
	}
	for _, op := range s.spent {
		s.afterwards(op, command.Row{}, command.Forget{Op: op})
	}
	s.spent = s.spent[:0]
	s.settle()
}
