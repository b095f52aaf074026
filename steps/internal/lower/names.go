package lower

import (
	"cmp"
	"maps"
	"slices"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
)

// NameKind says what sort of thing a name is for. Names of different kinds do not clash.
type NameKind string

// The kinds of names, as messages call them.
const (
	ObjectName  NameKind = "object name"
	QueueName   NameKind = "queue name"
	EventName   NameKind = "event name"
	ProgramName NameKind = "program name"
)

type name struct {
	kind NameKind
	text string
}

// Definition is what a name stands for. Only a mapping has both an Object and a Queue.
type Definition struct {
	name
	Object  *command.Object
	Queue   *command.Queue
	Op      *command.Op
	Program *command.Program
	// supplied are the scratch objects that the object lies in.
	supplied []*command.Object
	// references are those that retain has added, the newest last.
	references []reference
	// unmap is set on a mapping whose unmap a user event is holding back.
	unmap *command.Op
	line  int
	order int
}

type names struct {
	defined map[name]*Definition
	// unknown names were to be made or written by a mistaken step.
	unknown map[string]bool
	// absent names were not made, because the driver refused a call, as the plan allowed.
	absent map[string]bool
	// made counts the definitions so far.
	made int
	// ofLoop has the definitions that this loop, or the innermost group or thread, has made, in order. Some may have ended already.
	ofLoop []*Definition
}

func newNames() names {
	return names{defined: map[name]*Definition{}, unknown: map[string]bool{}, absent: map[string]bool{}}
}

// NewName reads a name that is not in use.
func (s *Step) NewName(kind NameKind, v plan.Value) string {
	text := s.Text(v)
	if earlier := s.defined[name{kind, text}]; earlier != nil {
		s.Refuse(v, "%q is already in use, since line %d", text, earlier.line)
	} else if text == "" && !s.failed {
		s.Refuse(v, "a name may not be empty")
	}
	return text
}

func (s *Step) define(d Definition) {
	if !s.failed {
		s.made++
		d.line = s.Origin.Pos.Line
		d.order = s.made
		s.defined[d.name] = &d
		s.ofLoop = append(s.ofLoop, &d)
	}
}

// lookUp returns an empty definition for a name that has none.
func (s *Step) lookUp(kind NameKind, v plan.Value) *Definition {
	text, err := v.Text()
	s.usesUnknown = s.usesUnknown || s.unknown[text]
	if d := s.defined[name{kind, text}]; d != nil {
		return d
	}
	if s.absent[text] && !s.options.Rehearsal {
		s.SkipCase("the driver refused to make " + text + ", as the plan allows, and later steps need it")
		return &Definition{}
	}
	if s.absent[text] && !s.unknown[text] {
		s.Refuse(v, "%q comes from an invalid call, so no later step may use it", text)
		return &Definition{}
	}
	s.failed = true
	if s.NoError(err) && !s.unknown[text] {
		var choices []string
		for other := range s.defined {
			if other.kind == kind {
				choices = append(choices, other.text)
			}
		}
		s.Refuse(v, "%s", plan.Unknown(string(kind), text, choices))
	}
	return &Definition{}
}

// Object finds a named object of one of the given kinds, or of any. It is nil after a mistake.
func (s *Step) Object(v plan.Value, kinds ...command.Kind) *command.Object {
	object := s.lookUp(ObjectName, v).Object
	if object == nil || len(kinds) == 0 || slices.Contains(kinds, object.Kind) {
		return object
	}
	wanted := kinds[0].String()
	for _, kind := range kinds[1:] {
		wanted += ", or " + kind.String()
	}
	s.Refuse(v, "%s is %s, and this needs %s", object.Name, object.Kind, wanted)
	return nil
}

// setRemainingEvents sets the user events whose names are about to be released, so that nothing waits for ever.
func (s *Step) setRemainingEvents(onlyLoop bool) {
	for _, d := range s.namesToRelease(onlyLoop) {
		if d.Op != nil && s.Model.NeedsSetting(d.Op) {
			s.SetEvent(command.Row{}, d.Op, command.Complete)
		}
	}
}

// releaseNames releases what the loop's names, or all names, stand for.
func (s *Step) releaseNames(onlyLoop bool) {
	for _, d := range s.namesToRelease(onlyLoop) {
		delete(s.defined, d.name)
		s.releaseReferences(d)
		switch {
		case d.unmap != nil:
		case d.Op != nil:
			s.spent = append(s.spent, d.Op)
		case d.Program != nil:
			s.ReleaseProgram(command.Row{}, d.Program)
		case d.Object == nil:
			s.releaseQueue(d.Queue)
		case d.Object.Kind == command.Mapping:
			// Pending commands may be using it, and no check should rest on a call that the plan never made.
			s.awaitAll()
			op := &command.Op{Queue: d.Queue, Awaited: true}
			s.Submit(command.Row{}, op, command.Unmap{Op: op, Mapping: d.Object})
		default:
			s.ReleaseWhenIdle(d.Object)
			for _, own := range slices.Backward(d.supplied) {
				s.ReleaseWhenIdle(own)
			}
		}
	}
	s.ofLoop = nil
	if !onlyLoop {
		for _, queue := range s.ownQueues {
			s.releaseQueue(queue)
		}
	}
}

// endHeldUnmaps ends the mappings whose unmap may now start.
func (s *Step) endHeldUnmaps() {
	s.heldUnmaps = slices.DeleteFunc(s.heldUnmaps, func(d *Definition) bool {
		if s.Model.BlockedByUserEvent(d.unmap) {
			return false
		}
		// The name may have ended with its loop, and been given again.
		if s.defined[d.name] == d {
			delete(s.defined, d.name)
		}
		return true
	})
}

// namesToRelease lists the loop's names, or all of them, the newest first.
func (n *names) namesToRelease(onlyLoop bool) []*Definition {
	var live []*Definition
	if onlyLoop {
		live = slices.DeleteFunc(slices.Clone(n.ofLoop), func(d *Definition) bool { return n.defined[d.name] != d })
	} else {
		live = slices.Collect(maps.Values(n.defined))
	}
	slices.SortFunc(live, func(a, b *Definition) int { return cmp.Compare(b.order, a.order) })
	return live
}

// Event finds the op that has an id, or a user event. It is nil after a mistake.
func (s *Step) Event(v plan.Value) *command.Op { return s.lookUp(EventName, v).Op }

// LookUpAny finds an object, or else a queue, or else an event, or else a program. The result is empty after a mistake.
func (s *Step) LookUpAny(v plan.Value) *Definition {
	for _, kind := range []NameKind{ObjectName, QueueName, EventName, ProgramName} {
		if s.defined[name{kind, v.String()}] != nil {
			return s.lookUp(kind, v)
		}
	}
	return s.lookUp(ObjectName, v)
}

// DefineObject names an object. The step's scratch objects are what it lies in, and are released with it.
func (s *Step) DefineObject(object *command.Object) {
	s.define(Definition{name: name{ObjectName, object.Name}, Object: object, supplied: s.scratches})
}

// DefineMapping names a mapping that was made on the step's queue.
func (s *Step) DefineMapping(mapping *command.Object) {
	s.define(Definition{name: name{ObjectName, mapping.Name}, Object: mapping, Queue: s.Queue()})
	s.mappedOn[s.Queue()] = true
}

// DefineQueue names a queue.
func (s *Step) DefineQueue(queue *command.Queue) {
	s.define(Definition{name: name{QueueName, queue.Name}, Queue: queue})
}

// DefineEvent names a user event.
func (s *Step) DefineEvent(text string, op *command.Op) {
	s.define(Definition{name: name{EventName, text}, Op: op})
}

// Undefine ends the name of something that the step has released, and releases what clplan kept for it.
func (s *Step) Undefine(d *Definition) {
	if s.failed {
		return
	}
	delete(s.defined, d.name)
	if d.Op != nil {
		s.spent = append(s.spent, d.Op)
	}
	for _, own := range slices.Backward(d.supplied) {
		s.ReleaseWhenIdle(own)
	}
	if d.kind != QueueName || !s.mappedOn[d.Queue] {
		return
	}
	// The mappings that the queue made will be unmapped on the default one.
	s.named = nil
	for _, mapping := range s.defined {
		if mapping.Object != nil && mapping.Queue == d.Queue {
			mapping.Queue = s.Queue()
			s.mappedOn[mapping.Queue] = true
		}
	}
}

// UndefineMapping ends the name of a mapping that the step has unmapped. If a user event holds the unmap
// back, the name lasts until that is set.
func (s *Step) UndefineMapping(mapping *command.Object) {
	d := s.defined[name{ObjectName, mapping.Name}]
	switch {
	case s.CallRefused:
	case s.failed:
		s.MarkUnknown(mapping.Of.Object.Name)
		delete(s.defined, d.name)
	case s.Model.BlockedByUserEvent(s.LastOp):
		d.unmap = s.LastOp
		s.heldUnmaps = append(s.heldUnmaps, d)
	default:
		delete(s.defined, d.name)
	}
}

// MarkUnknown notes that a mistaken step was to make or change what a name stands for. That keeps one
// mistake from bringing a false one at each later use of the name.
func (s *Step) MarkUnknown(text string) { s.unknown[text] = true }
