package verbs

import (
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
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
func proveKernel(s *lower.Step, memory *kernelMemory, l command.Launch) {
	inputs := statedInputs(s, l)
	if !provesWrites(s) {
		return
	}
	for _, effect := range l.Writes {
		object := effect.At.Object
		verifyUnread(s, effect.At)
		if slices.Contains(inputs, object) || !isOnlyOutput(s, memory, l, object) {
			continue
		}
		if other := contentToProveOver(s, memory, object, l.Range); other != nil {
			scramble(s, effect.At, other)
		}
	}
}

func statedInputs(s *lower.Step, l command.Launch) []*command.Object {
	var inputs []*command.Object
	for _, v := range lower.Flatten(s.Arg("reads")) {
		object := s.Object(v)
		if object != nil && !slices.Contains(l.Reads, object.Whole()) {
			s.Refuse(v, "%s is not among the args", object.Name)
		}
		inputs = append(inputs, object)
	}
	return inputs
}

// isOnlyOutput reports whether the kernel is known to take no input from the object.
func isOnlyOutput(s *lower.Step, memory *kernelMemory, l command.Launch, object *command.Object) bool {
	// A kernel that is told the loop may write another part in each, unless the plan says what it writes.
	if !s.Has("writes") && s.ArgsUse("loop") {
		return false
	}
	if object.Flags.Any(device.WriteOnly) {
		return true
	}
	onlyStores := memory.onlyStores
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
func contentToProveOver(s *lower.Step, memory *kernelMemory, object *command.Object, items device.Range) shadow.Content {
	whole := object.Whole()
	last := s.Model.LastWrite(whole)
	earlier := memory.outputs[object.Name]
	now := output{object: object, launch: s.Origin, items: items}
	replace := false
	if earlier.object == object && last != nil && last.Step == earlier.launch {
		if earlier.items == items {
			now.before = earlier.before
			now.wasEmpty = earlier.wasEmpty
		}
		// Launches with no look at the results between them may each be writing a part.
		replace = !s.Model.Unread(whole)
	} else {
		content := s.Content(whole)
		root, _ := object.Root()
		if _, unknown := content.FirstUnknown(); !unknown {
			now.before = content
		} else {
			now.wasEmpty = root.Backing == nil && (last == nil || last.Kind == command.Scrambled)
		}
		replace = now.wasEmpty
	}
	memory.outputs[object.Name] = now
	switch {
	case !replace:
		return nil
	case now.wasEmpty:
		return shadow.Of(s.FreshPattern(), object.Size())
	}
	return now.before
}
