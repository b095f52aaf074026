package lower

import (
	"slices"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
)

// callbacks is what the interpreter keeps of a case's callbacks.
type callbacks struct {
	registered int
	// heldBack are the callbacks that a user event keeps from being called.
	heldBack []*command.Callback
	// handedOver are the user events that their own callback releases. Their names last while it is held back.
	handedOver []*Definition
}

// EachInnerStep gives read the steps of an argument, for a verb that lowers them itself. They take no modifiers.
func (s *Step) EachInnerStep(key string, read func(verb string, inner *Step)) {
	for _, n := range s.node.nested[key] {
		if !s.NoError(n.mistake) {
			continue
		}
		inner := &Step{interpreter: s.interpreter, node: n, Origin: s.newOrigin(n.section, n.number, "")}
		inner.Origin.Pos = n.pos
		for written := range n.written.Fields() {
			if written.String() != n.verb.Name {
				inner.Refuse(written, "a step in %s takes no %s", key, written)
			}
		}
		inner.readModifiers(nil)
		if !inner.failed {
			read(n.verb.Name, inner)
		}
		s.failed = s.failed || inner.failed
	}
}

// ExtendLabel adds to the step's label, unless the plan has given it one.
func (s *Step) ExtendLabel(text string) {
	if s.node.written.Field("label").IsNull() {
		s.Origin.Label += " " + text
	}
}

// RegisterCallback adds a callback. released are the names of what its Do releases.
func (s *Step) RegisterCallback(callback *command.Callback, released []*Definition) {
	if s.SkipsCleanUp {
		s.RefuseStep("a callback is judged after the clean-up, and this plan has cleanup: false")
	}
	if s.registered >= command.MaxCallbacks {
		s.RefuseStep("a case may register at most %d callbacks; use fewer loops", command.MaxCallbacks)
	}
	s.Emit(command.Row{Call: callback.Call()}, command.RegisterCallback{Callback: callback})
	if s.failed {
		return
	}
	s.registered++
	s.checks++
	if callback.Op != nil && callback.Status != command.Submitted && s.isHeldBack(callback) {
		s.heldBack = append(s.heldBack, callback)
	}
	if len(callback.Do) == 0 {
		return
	}
	s.EmitAfter(callback.Op, command.Row{}, command.AwaitCallback{Callback: callback})
	for _, d := range released {
		if d.Op != nil && callback.TakesLastReference(d.Op) {
			s.handedOver = append(s.handedOver, d)
		} else {
			s.Undefine(d)
		}
	}
	s.followUserEvents()
}

// HandOverReference takes the newest of a name's spare references, for a callback to give back. The name lives on.
func (d *Definition) HandOverReference() command.ReleaseReference {
	last := len(d.references) - 1
	release := command.ReleaseReference{Reference: d.references[last].Reference}
	d.references = d.references[:last]
	return release
}

// IsHandedOver reports whether a name is that of a user event which its own callback releases.
func (s *Step) IsHandedOver(d *Definition) bool { return slices.Contains(s.handedOver, d) }

func (s *Step) isHeldBack(callback *command.Callback) bool {
	mayBeTerminated := callback.Op.Queue != nil && callback.Op.Fate != command.Completes
	return !mayBeTerminated && s.Model.BlockedByUserEvent(callback.Op)
}

// SetEvent sets a user event to a status. The callbacks that this lets go are first checked not to have been called.
func (s *Step) SetEvent(row command.Row, op *command.Op, status int32) {
	if s.HasWaitList() {
		s.AwaitWaitList()
	}
	// Only afterwards does the model know which they are. A step that expects a status may have been carried out by then.
	first := len(s.batch)
	canCheck := !s.ExpectsStatus() && !s.OnThread()
	s.Emit(row, command.SetEvent{Op: op, Status: status})
	if s.failed {
		return
	}
	for _, callback := range s.heldBack {
		if canCheck && !s.isHeldBack(callback) {
			s.batch = slices.Insert(s.batch, first, command.Command{Step: s.Origin, Action: command.CheckUncalled{Callback: callback}})
		}
	}
	s.followUserEvents()
}

// followUserEvents ends what lasted only while a user event was sure to be unset.
func (s *Step) followUserEvents() {
	s.heldBack = slices.DeleteFunc(s.heldBack, func(callback *command.Callback) bool { return !s.isHeldBack(callback) })
	s.handedOver = slices.DeleteFunc(s.handedOver, func(d *Definition) bool {
		if s.Model.BlockedByUserEvent(d.Op) {
			return false
		}
		if s.defined[d.name] == d {
			s.releaseReferences(d)
			s.Undefine(d)
		}
		return true
	})
	s.endHeldUnmaps()
}

// checkCallbacks follows the release of everything, when all callbacks are due.
func (s *Step) checkCallbacks() {
	if s.registered > 0 {
		s.Emit(command.Row{}, command.CheckCallbacks{})
	}
}

// EventStatus reads the status to set a user event to: COMPLETE, an error's name or a number.
func (s *Step) EventStatus(v plan.Value) int32 {
	const lowest, highest = -1 << 31, 1<<31 - 1
	if v.IsNull() || IsNumber(v) {
		return int32(s.Int(v, command.Complete, lowest, highest))
	}
	// The first name is that of success, which has the same number.
	names := slices.Concat([]string{"COMPLETE"}, statusNames[1:])
	return statusCodes[s.Choice(v, "status", names, "CL_")]
}

// FollowFailedWait follows a wait that returns an error, as the plan expects. Unlike other refused calls, it has done its work.
func (s *Step) FollowFailedWait(ops []*command.Op) {
	fails := func(op *command.Op) bool { return op.Fate == command.Fails }
	if !s.CallRefused || !slices.ContainsFunc(ops, fails) {
		return
	}
	if err := s.Model.Apply(command.Command{Step: s.Origin, Action: command.Wait{Ops: ops}}); err != nil {
		s.RefuseState(err)
	}
}

// AwaitOps has the host wait for those of the ops that may be pending, and adds the commands that are then ready.
func (s *Step) AwaitOps(ops []*command.Op) {
	s.await(ops)
	s.EmitReady()
}

// checksTerminatedOp reports whether a deferred command checks the data of an op that may never have run.
func (d deferral) checksTerminatedOp() bool {
	switch d.command.Action.(type) {
	case command.Check, command.CheckKernelResult:
		return d.after != nil && d.after.Fate != command.Completes
	}
	return false
}
