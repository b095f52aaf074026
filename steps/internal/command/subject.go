package command

// Subject is something that OpenCL counts references to, and answers queries about. One of its fields is set.
type Subject struct {
	Object  *Object
	Queue   *Queue
	Op      *Op
	Program *Program
}

// noun is what OpenCL's function names call the subject.
func (s Subject) noun() string {
	switch {
	case s.Object != nil:
		return "MemObject"
	case s.Queue != nil:
		return "CommandQueue"
	case s.Op != nil:
		return "Event"
	}
	return "Program"
}

// Reference is a reference to a subject beyond the one that it was made with.
type Reference struct{ To Subject }

type (
	// Retain takes a reference.
	Retain struct{ Reference *Reference }
	// ReleaseReference gives a reference back. Its subject lives on.
	ReleaseReference struct{ Reference *Reference }
)

// Call names the OpenCL function.
func (r Retain) Call() string { return "clRetain" + r.Reference.To.noun() }

// Call names the OpenCL function.
func (r ReleaseReference) Call() string { return "clRelease" + r.Reference.To.noun() }

func (Retain) action()           {}
func (ReleaseReference) action() {}
