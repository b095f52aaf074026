package call

import "github.com/clplan/clplan/steps/internal/command"

// Hold notes that a Reference has been taken, so that a case which stops early gives it back.
type Hold struct {
	isAction
	Reference *Handle
}

// handleOf is nil for a subject that has been released.
func (l *Lowerer) handleOf(s command.Subject) *Handle {
	switch {
	case s.Object != nil:
		return l.objects[s.Object]
	case s.Queue != nil:
		return l.queues[s.Queue]
	case s.Op != nil:
		return l.ops[s.Op].event
	}
	return l.programs[s.Program]
}

func (l *Lowerer) retain(r command.Retain) {
	reference := l.newHandle(Reference, "")
	reference.Parent = l.handleOf(r.Reference.To)
	if !l.invoke(newCall(r.Call(), reference.Parent)) {
		l.releaseNow(reference)
		return
	}
	l.add(Hold{Reference: reference})
	l.references[r.Reference] = reference
}

func (l *Lowerer) releaseReference(r *command.Reference) {
	reference := l.references[r]
	// An event may be released while a user event is unset, and its slot does not outlast its name.
	if r.To.Op != nil && l.current.Row.Call == "" {
		l.releaseNow(reference)
	} else if !l.releaseHandle(reference) {
		return
	}
	delete(l.references, r)
}
