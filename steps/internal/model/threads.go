package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// fork follows the threads of one step. The model sees one thread after another, each with nothing pending at
// its start and its end. That is true to every order in which they may run, so long as they share nothing that changes.
type fork struct {
	// earlier has the uses that the earlier threads have made of each allocation, and current those of this thread.
	earlier map[*state][]use
	current []sharedUse
	seen    map[useKey]bool
	// unsetEvent is a user event that was unset as the threads started, or nil.
	unsetEvent *node
	// queueUsers has the first step of a thread to use each queue.
	queueUsers map[*command.Queue]*command.Step
	// history is what every thread starts with, and added what the earlier threads have added to it.
	history, added []*command.Event
}

type sharedUse struct {
	of *state
	use
}

// useKey is the same for uses that conflict with the same others.
type useKey struct {
	at     command.Place
	queue  *command.Queue
	writes bool
}

// Fork comes before the first thread, with nothing pending.
func (m *Model) Fork() {
	m.fork = &fork{earlier: map[*state][]use{}, queueUsers: map[*command.Queue]*command.Step{}, history: slices.Clip(m.history)}
	for _, n := range m.order.ops {
		if !n.done && (m.fork.unsetEvent == nil || n.number < m.fork.unsetEvent.number) {
			m.fork.unsetEvent = n
		}
	}
}

// StartThread comes before each thread. A failure on one is explained without what the others may not have done yet.
func (m *Model) StartThread() {
	m.fork.seen = map[useKey]bool{}
	m.history = m.fork.history
}

// EndThread follows each thread, with nothing pending.
func (m *Model) EndThread() {
	f := m.fork
	for _, u := range f.current {
		f.earlier[u.of] = append(f.earlier[u.of], u.use)
	}
	f.current = nil
	// A long thread has pushed all but the start of the shared history out of its own.
	shared := 0
	for shared < min(len(f.history), len(m.history)) && f.history[shared] == m.history[shared] {
		shared++
	}
	isOthers := func(e *command.Event) bool { return slices.Contains(f.history[shared:], e) }
	f.added = append(f.added, slices.DeleteFunc(slices.Clone(m.history[shared:]), isOthers)...)
}

// Join follows the last thread.
func (m *Model) Join() {
	m.history = m.fork.history
	for _, e := range m.fork.added {
		m.remember(e)
	}
	m.fork = nil
}

// share refuses a thread's use of an allocation if it conflicts with another thread's, and records it.
func (f *fork) share(of *state, own use) error {
	key := useKey{at: own.at, writes: own.writes}
	if own.node != nil {
		key.queue = own.node.queue
	}
	if f.seen[key] {
		return nil
	}
	for _, other := range f.earlier[of] {
		if other.conflictsWith(own) {
			return sharingMistake(own, other)
		}
	}
	f.seen[key] = true
	f.current = append(f.current, sharedUse{of, own})
	return nil
}

func sharingMistake(own, other use) error {
	advice := "threads may share only memory that none of them writes"
	if !own.at.Overlaps(other.at) {
		advice = "OpenCL keeps it consistent only as a whole here, so give each thread its own object or sub-buffer"
	}
	return fmt.Errorf("%s is also used by the %s on line %d, on thread %d; %s",
		own.at.Underlying().Object.Name, other.step.Verb, other.step.Pos.Line, other.step.Thread, advice)
}

// JudgeOnThread refuses a command that other threads could make undefined, or could hold up for ever.
// A new type of command is refused until it has a case here.
func (m *Model) JudgeOnThread(c command.Command) error {
	f := m.fork
	switch a := c.Action.(type) {
	case command.Map:
		// No other part of a mapped object may be written, and OpenCL does not say that mappings of SVM are counted.
		of := a.Mapping.Of.Object
		whole := use{actor{step: c.Step}, of.Whole(), a.Mapping.Access.Writes() || of.Kind == command.SVM}
		if err := f.share(m.objects[of], whole); err != nil {
			return err
		}
	case command.Release, command.ReleaseQueue, command.ReleaseProgram:
		// clplan puts off its own releases, which have no row.
		if f.unsetEvent != nil && c.Row.Call != "" {
			return fmt.Errorf("a release is undefined while another thread may wait for the user event from line %d", f.unsetEvent.step.Pos.Line)
		}
	case command.ReleaseReference:
		if a.Reference.To.Op == nil {
			return m.JudgeOnThread(command.Command{Step: c.Step, Row: c.Row, Action: command.Release{}})
		}
	case command.StartPrinting:
		return errors.New("all threads print to one stream, so prints cannot be checked on a thread")
	case command.RegisterCallback, command.CheckUncalled, command.AwaitCallback:
		return errors.New("a thread can neither register a callback nor set a user event that one waits for")
	case command.CreateEvent:
		return errors.New("a thread cannot create a user event; create it before the threads start")
	case command.CreateQueue:
		if a.Queue.OnDevice {
			return errors.New("all threads share the device-side queue; create it before the threads start")
		}
	case command.Mark:
		return errors.New("a thread cannot hold an overlap; use sync: none and wait")
	case command.Allocate, command.TakeAddresses, command.Build, command.MakeProgram,
		command.Retain, command.Query, command.CheckTimestamps, command.EndPrinting,
		command.Store, command.Poison, command.Check, command.CheckKernelResult,
		command.Transfer, command.Fill, command.Unmap, command.Launch, command.Enqueue,
		command.SetEvent, command.Wait, command.Flush, command.Finish, command.Retire, command.ReleaseEvent:
	default:
		return fmt.Errorf("clplan cannot run this %s on a thread; put it before or after the threads", c.Step.Verb)
	}
	return f.shareQueue(queueOf(c.Action), c.Step)
}

// shareQueue refuses a shared queue in which the thread that is to set a user event might get stuck behind that event.
func (f *fork) shareQueue(queue *command.Queue, step *command.Step) error {
	first := f.queueUsers[queue]
	switch {
	case queue == nil || f.unsetEvent == nil:
	case first == nil:
		f.queueUsers[queue] = step
	case first.Thread != step.Thread:
		return fmt.Errorf("the queue %s is also used by the %s on line %d, on thread %d; while the user event from line %d is unset, each thread needs its own",
			queue.Name, first.Verb, first.Pos.Line, first.Thread, f.unsetEvent.step.Pos.Line)
	}
	return nil
}

// queueOf is the queue that an action uses, or nil.
func queueOf(action command.Action) *command.Queue {
	switch a := action.(type) {
	case command.Store:
		return a.Queue
	case command.Check:
		return a.Queue
	case command.Flush:
		return a.Queue
	case command.Finish:
		return a.Queue
	}
	if op := command.OpOf(action); op != nil {
		return op.Queue
	}
	return nil
}
