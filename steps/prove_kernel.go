package steps

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// output is what a kernel step remembers of an object that it writes.
type output struct {
	object *command.Object
	// before is what other steps had left in the object, or nil if that is not known.
	before shadow.Content
	// wasEmpty is set if they had left nothing in it, so that any data will do.
	wasEmpty bool
	// launch is the step's latest execution, which went over items.
	launch *command.Step
	items  device.Range
}

// proveKernel is proveWrite for a plan's own kernel. Such a kernel may write only a part of an object
// and count on the rest, so no other step's data is taken away: only its own last results are.
func (s *step) proveKernel(l command.Launch) {
	inputs := s.statedInputs(l)
	if !s.provesWrites() {
		return
	}
	for _, effect := range l.Writes {
		object := effect.At.Object
		s.verifyUnread(effect.At)
		if slices.Contains(inputs, object) || !s.isOnlyOutput(l, object) {
			continue
		}
		if other := s.contentToProveOver(object, l.Range); other != nil {
			s.scramble(effect.At, other)
		}
	}
}

func (s *step) statedInputs(l command.Launch) []*command.Object {
	var inputs []*command.Object
	for _, v := range flattened(s.arg("reads")) {
		object := s.object(v)
		if object != nil && !slices.Contains(l.Reads, object.Whole()) {
			s.refuse(v, "%s is not among the args", object.Name)
		}
		inputs = append(inputs, object)
	}
	return inputs
}

// isOnlyOutput reports whether the kernel is known to take no input from the object.
func (s *step) isOnlyOutput(l command.Launch, object *command.Object) bool {
	// A kernel that is told the loop may write another part in each, unless the plan says what it writes.
	if !s.has("writes") && s.node.args.Uses("loop") {
		return false
	}
	if object.Flags.Any(device.WriteOnly) {
		return true
	}
	onlyStores := s.node.kernel.onlyStores
	if len(onlyStores) != len(l.Args) {
		return false
	}
	for i, a := range l.Args {
		if a.Object == object && !onlyStores[i] {
			return false
		}
	}
	return true
}

// contentToProveOver is what to put in an object before the launch, or nil to leave it as it is.
func (s *step) contentToProveOver(object *command.Object, items device.Range) shadow.Content {
	whole := object.Whole()
	last := s.model.LastWrite(whole)
	earlier := s.node.kernel.outputs[object.Name]
	now := output{object: object, launch: s.origin, items: items}
	replace := false
	if earlier.object == object && last != nil && last.Step == earlier.launch {
		if earlier.items == items {
			now.before = earlier.before
			now.wasEmpty = earlier.wasEmpty
		}
		// Launches with no look at the results between them may each be writing a part.
		replace = !s.model.Unread(whole)
	} else {
		content := s.content(whole)
		root, _ := object.Root()
		if _, unknown := content.FirstUnknown(); !unknown {
			now.before = content
		} else {
			now.wasEmpty = root.Backing == nil && (last == nil || last.Kind == command.Scrambled)
		}
		replace = now.wasEmpty
	}
	s.node.kernel.outputs[object.Name] = now
	switch {
	case !replace:
		return nil
	case now.wasEmpty:
		return shadow.Of(s.freshPattern(), object.Size())
	}
	return now.before
}
