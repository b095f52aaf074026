package shadow

import "slices"

// Terminated stands for a command that a failed user event has terminated, or may have.
var Terminated = &Maker{}

// IsTerminatedAt reports whether a terminated command was to write the byte at an offset.
func (c Content) IsTerminatedAt(offset int64) bool {
	return slices.ContainsFunc(c, func(r Run) bool { return r.Maker == Terminated && r.Offset <= offset && offset < r.end() })
}
